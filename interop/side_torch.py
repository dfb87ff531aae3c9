"""PyTorch's side of the race's training steps."""

import json
from dataclasses import replace
from pathlib import Path

import torch

import reference
import side_adapt
from hardware import DEVICE, ON_GPU, OPERANDS, TYPES, now
from packed import LAYOUTS, Packed, fastest_layout
from packing import Run, pack
from reference import Dialogue, Network, Segment, Shape
from workers import Answer, Side


def segment(saved: Answer) -> Segment:
    return Segment(saved["Speaker"], saved["Tokens"], float(saved["Weight"]), saved["Rivals"] or [])


class Plan:
    """The batches and settings that the Go driver saved."""

    def __init__(self, path: str) -> None:
        saved = json.loads(Path(path).read_bytes())
        self.loss, self.schedule, self.steps = saved["loss"], saved["schedule"], saved["steps"]
        self.batches: list[list[list[Dialogue]]] = [
            [[list(map(segment, tree)) for tree in episode] for episode in batch]
            for batch in saved["batches"]
        ]

    def runs(self, step: int, shape: Shape) -> list[Run]:
        return pack(self.batches[step], shape.context, self.loss["token_budget"])

    def rate(self, step: int) -> float:
        warmup = min(self.schedule["Warmup"], self.steps // 2)
        share = (
            (step + 1) / warmup if step < warmup else (self.steps - step) / (self.steps - warmup)
        )
        return float(self.schedule["Rate"] * share)


class Torch(Side):
    def choose(self, plan: str, model: str) -> Answer:
        """Find the index of attention's fastest layout, on the first two batches."""
        saved, shape = Plan(plan), Shape.of(Path(model))
        runs = [run for step in range(2) for run in saved.runs(step, shape)]
        return {"layout": LAYOUTS.index(fastest_layout(shape, runs))}

    def prepare(self, plan: str, model: str, layout: int, compiled: bool) -> None:
        """Compile, if asked to, and warm a GPU, on two layers of a model that is then dropped."""
        torch.set_flush_denormal(True)
        self.plan, self.shape = Plan(plan), Shape.of(Path(model))
        self.packed = Packed(self.plan.loss["lm_share"], self.plan.loss["choice"], LAYOUTS[layout])
        # A first optimiser imports much of PyTorch, which must not count as a step's memory.
        reference.adamw(torch.nn.Linear(1, 1), betas=(0.0, 0.0), decay=0.0)
        if compiled:
            self.packed.compile()
        if compiled or ON_GPU:
            network = Network(replace(self.shape, layers=2)).to(DEVICE)
            for step in range(len(self.plan.batches)):
                self.packed.gradient(network, self.plan.runs(step, self.shape))
        if compiled:
            torch.compiler.set_stance("fail_on_recompile")  # so that no compilation is ever timed

    def load(self, path: str) -> None:
        s = self.plan.schedule
        self.network, self.done = reference.load(Path(path)).to(DEVICE), 0
        self.optimizer = reference.adamw(
            self.network, (s["Beta1"], s["Beta2"]), s["WeightDecay"], fused=True
        )

    def step(self) -> Answer:
        """Take the next step. Packing is not timed, as if a data loader did it for free."""
        runs, rate = self.plan.runs(self.done, self.shape), self.plan.rate(self.done)
        started = now()
        losses = self.packed.gradient(self.network, runs)
        norm = reference.update(self.optimizer, rate, self.plan.schedule["Clip"])
        seconds = now() - started
        self.done += 1
        return {
            "seconds": seconds,
            "losses": losses,
            "norm": norm,
            "layout": self.packed.layout.__name__.replace("_", " "),
            "tokens": sum(len(run.tokens) for run in runs),
            "flops": sum(run.flops(self.shape) for run in runs),
        }

    def episode(self, model: str, support: str) -> Answer:
        """Adapt a fresh model. Loading and packing are not timed, and no memory is filled."""
        arguments = side_adapt.prepare(Path(model), Path(support))
        started = now()
        side_adapt.adapt(*arguments)
        return {"seconds": now() - started}

    def multiply(self, count: int, precision: str = "") -> Answer:
        """Time the best of three products of two square matrices."""
        kind = TYPES.get(precision, OPERANDS)
        a, b, c = (torch.rand(3, count, count, device=DEVICE) - 0.5).to(kind)
        tries = []
        for _ in range(3):
            started = now()
            torch.mm(a, b, out=c)
            tries.append(now() - started)
        return {"seconds": min(tries)}


if __name__ == "__main__":
    Torch().serve()
