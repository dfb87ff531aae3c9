"""The race's events that time training steps."""

import subprocess
import sys
from pathlib import Path
from statistics import mean, median

from results import MEGABYTE, Row
from venue import Venue, alternate, asking, column, per_second
from workers import Answer, RaceError, Worker, peaks

NAMES = {"small": ("step", "`small`"), "gpt2": ("gpt2", "GPT-2 small")}
TARGETS = {"eager": "≥ 1.5", "compiled": "≥ 1.2"}

# Both sides train on from the same weights, so their rounding errors grow from step to step.
LOSS_GAP, NORM_GAP = 1e-3, 1e-2
ROUNDED_GAPS = 0.05, 0.2  # where the sides round different things to bfloat16


class Trainee:
    """A worker with a model to train, and the account of its memory."""

    def __init__(self, worker: Worker, model: Path) -> None:
        self.worker = worker
        worker.settle()
        self.baseline = worker.memory("RssAnon")  # its libraries are loaded, and its data read
        self.loaded = worker.ask("load", path=model)
        worker.settle()

    def step(self, _: int) -> Answer:
        return self.worker.ask("step")

    def working_memory(self, parameters: int) -> float:
        """Return the peak megabytes beyond the baseline, code, weights, gradients and moments."""
        held = self.baseline + self.worker.memory("RssFile") + 4 * 4 * parameters
        return (self.worker.peak() - held) / MEGABYTE


def our_trainee(venue: Venue, size: str, threads: int = 0, precision: str = "") -> Trainee:
    model, worker = venue.model(size), venue.ours(threads, precision)
    venue.read(worker, size)
    trainee = Trainee(worker, model)
    worker.ask("start")
    return trainee


def their_trainee(
    venue: Venue, size: str, plan: Path, layout: int, mode: str, precision: str = ""
) -> Trainee:
    model, worker = venue.model(size), venue.theirs("side_torch.py", precision)
    worker.ask("prepare", plan=plan, model=model, layout=layout, compiled=mode == "compiled")
    return Trainee(worker, model)


def save_plan(venue: Venue, ours: Trainee, rounds: int) -> Path:
    path = venue.folder / "plan.json"
    ours.worker.ask("batches", path=path, count=1 + rounds)
    return path


def disagreement(
    ours: list[Answer], theirs: list[Answer], loss_gap: float = LOSS_GAP, norm_gap: float = NORM_GAP
) -> float:
    """Return the largest difference in a loss, having checked that the sides did the same work."""
    worst = 0.0
    for a, b in zip(ours, theirs, strict=True):
        gaps = [abs(x - y) for x, y in zip(a["losses"], b["losses"], strict=True)]
        close = all(gap <= loss_gap for gap in gaps) and abs(a["norm"] / b["norm"] - 1) <= norm_gap
        if a["tokens"] != b["tokens"] or not close:
            raise RaceError(f"the sides took different steps: metatrain {a}, PyTorch {b}")
        worst = max(worst, *gaps)
    return worst


def step(venue: Venue, size: str, compiled: bool) -> list[Row]:
    """Race a training step against PyTorch's, eager and perhaps compiled, and against the limit."""
    rounds = venue.rounds if size == "small" else venue.few_rounds
    ours = our_trainee(venue, size)
    plan = save_plan(venue, ours, rounds)
    # The products have processes of their own, to stay out of the steps' memory.
    multipliers = venue.ours(), venue.theirs("side_torch.py")
    layout = multipliers[1].ask("choose", plan=plan, model=venue.model(size))["layout"]
    modes = ["eager", "compiled"] if compiled else ["eager"]
    rivals = [their_trainee(venue, size, plan, layout, mode) for mode in modes]
    sides = [asking(worker, "multiply", count=venue.course.product) for worker in multipliers]
    answers = alternate([*sides, ours.step, *(rival.step for rival in rivals)], rounds)
    products, our_steps, their_steps = answers[:2], answers[2], answers[3:]

    (name, title), parameters, rows = NAMES[size], ours.loaded["parameters"], []
    for mode, rival, steps in zip(modes, rivals, their_steps, strict=True):
        venue.notes.append(
            f"{title}, {mode}: {parameters / 1e6:.1f}M parameters, "
            f"{mean(column(steps, 'tokens')):,.0f} tokens a step, "
            f"losses within {disagreement(our_steps, steps):.0e}. PyTorch's attention ran "
            f"{steps[0]['layout']}, and its step at {mean(per_second(steps, 'flops')) / 1e9:.0f} "
            "useful GFLOP/s."
        )
        work = f"Training step, {title}, against PyTorch {mode}"
        speeds = per_second(our_steps, "tokens"), per_second(steps, "tokens")
        rows.append(
            Row(
                f"{name}/{mode}",
                work,
                "tokens/s",
                *speeds,
                TARGETS[mode],
                peaks(ours.worker, rival.worker),
            )
        )
        work = "Its memory beyond weights, gradients and optimiser state"
        memories = [ours.working_memory(parameters)], [rival.working_memory(parameters)]
        rows.append(Row(f"{name}/{mode}/memory", work, "MB", *memories, "≤ 0.5"))

    flops = column(their_steps[0], "flops")
    useful = [n / seconds / 1e9 for n, seconds in zip(flops, column(our_steps), strict=True)]
    work = f"Training step, {title}, against the best large matrix product"
    limits = best_products(venue, title, products)
    return [*rows, Row(f"{name}/limit", work, "GFLOP/s", useful, limits, "≥ 0.7")]


def rounded_step(venue: Venue) -> list[Row]:
    """Race a step of small in bfloat16 against PyTorch's faster one, with or without autocast."""
    ours = our_trainee(venue, "small", precision="bf16")
    plan, chooser = save_plan(venue, ours, venue.rounds), venue.theirs("side_torch.py", "bf16")
    layout = chooser.ask("choose", plan=plan, model=venue.model())["layout"]
    rivals = {p: their_trainee(venue, "small", plan, layout, "eager", p) for p in ("fp32", "bf16")}
    our_steps, *theirs = alternate([ours.step, *(r.step for r in rivals.values())], venue.rounds)
    speeds = {p: per_second(steps, "tokens") for p, steps in zip(rivals, theirs, strict=True)}
    gap = max(disagreement(our_steps, steps, *ROUNDED_GAPS) for steps in theirs)
    venue.notes.append(
        f"`small` on {ours.loaded['device']}: losses within {gap:.0e}. PyTorch made "
        + " and ".join(f"{median(speeds[p]):,.0f} tokens a second in {p}" for p in speeds)
        + "."
    )
    best = max(speeds, key=lambda p: median(speeds[p]))
    work = f"Training step, `small` in bf16, against PyTorch in {best}"
    sides, held = (
        (per_second(our_steps, "tokens"), speeds[best]),
        peaks(ours.worker, rivals[best].worker),
    )
    return [Row("step/bf16", work, "tokens/s", *sides, TARGETS["eager"], held)]


def best_products(venue: Venue, title: str, products: list[list[Answer]]) -> list[float]:
    """Return the GFLOP/s of each round's faster product, ours or PyTorch's."""
    n = venue.course.product
    ours, theirs = ([2 * n**3 / seconds / 1e9 for seconds in column(side)] for side in products)
    venue.notes.append(
        f"{title}: beside its steps, the fastest product of {n} by {n} matrices ran at "
        f"{max(ours):.0f} GFLOP/s in metatrain and at {max(theirs):.0f} in PyTorch."
    )
    return list(map(max, ours, theirs))


def recipe(venue: Venue) -> list[Row]:
    ours, theirs = our_trainee(venue, "small"), venue.theirs("side_transformers.py")
    theirs.ask("recipe", plan=save_plan(venue, ours, venue.rounds), model=venue.model())
    theirs.settle()
    a, b = alternate([ours.step, asking(theirs, "step")], venue.rounds)
    costs = (sum(column(side, "tokens")) / sum(column(side, "replies")) for side in (a, b))
    venue.notes.append("A user reply costs us {:.0f} tokens, and the recipe {:.0f}.".format(*costs))
    work = "User replies trained, against the published recipe in `transformers`"
    speeds = per_second(a, "replies"), per_second(b, "replies")
    return [Row("recipe", work, "a second", *speeds, "≥ 12", peaks(ours.worker, theirs))]


def threads(venue: Venue) -> list[Row]:
    two, one = our_trainee(venue, "small", threads=2), our_trainee(venue, "small", threads=1)
    a, b = alternate([two.step, one.step], venue.rounds)
    if column(a, "losses") != column(b, "losses"):
        raise RaceError("two threads and one give different losses")
    work = "Training step, `small`, two threads against one"
    speeds = per_second(a, "tokens"), per_second(b, "tokens")
    return [Row("threads", work, "tokens/s", *speeds, "≥ 1.8", peaks(two.worker, one.worker))]


def busy(venue: Venue) -> list[Row]:
    every, one = our_trainee(venue, "small"), our_trainee(venue, "small", threads=1)
    for _ in range(2):
        process = subprocess.Popen([sys.executable, "-c", "while True: pass"])
        venue.stack.enter_context(process)
        venue.stack.callback(process.kill)
    a, b = alternate([every.step, one.step], (venue.rounds + 1) // 2)
    work = "Training step, `small`, beside two busy processes: all threads against one"
    speeds = per_second(a, "tokens"), per_second(b, "tokens")
    return [Row("busy", work, "tokens/s", *speeds, "≥ 0.9", peaks(every.worker, one.worker))]
