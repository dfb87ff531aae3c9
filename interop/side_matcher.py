"""PyTorch's side of the race with the matcher: matcher_golden.py, made fast.

Linear layers get the tokens end to end, with no padding. Attention gets pieces of like lengths
together, and no queries for the piece before. The frozen passes keep nothing for a gradient.
"""

import json
from itertools import accumulate
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

import reference
from hardware import mixed_precision, now
from matcher_golden import PROJECTIONS, SPEAKERS, Matcher, Step
from workers import Answer, Side

GROUP = 16  # pieces that are padded to one length
DROP_RATE = 0.1


class Layout:
    """Which rows attend to which. The queries are all rows, each once."""

    def __init__(self, queries: list[Tensor], keys: list[Tensor]) -> None:
        order, self.groups = sorted(range(len(keys)), key=lambda i: len(keys[i])), []
        for first in range(0, len(order), GROUP):
            group = order[first : first + GROUP]
            q, k = (pad_sequence([rows[i] for i in group], True, -1) for rows in (queries, keys))
            self.groups.append((q, k, (k >= 0)[:, None, None]))
        padded = [torch.cat([group[i].flatten() for group in self.groups]) for i in (0, 1)]
        self.queries, self.keys = (rows.clamp(min=0) for rows in padded)
        self.places = padded[0].argsort()[(padded[0] < 0).sum() :]

    def attend(self, queries: Tensor, keys_values: Tensor, heads: int) -> Tensor:
        # Each is gathered once, since the gradient of a gather is as large as its source.
        sizes = [[group[i].numel() for group in self.groups] for i in (0, 1)]
        qs = torch.split(queries.index_select(0, self.queries), sizes[0])
        kvs, heard = torch.split(keys_values.index_select(0, self.keys), sizes[1]), []
        for (q_rows, k_rows, mask), q, kv in zip(self.groups, qs, kvs, strict=True):
            k, v = kv.view(*k_rows.shape, 2, heads, -1).permute(2, 0, 3, 1, 4)
            q = q.view(*q_rows.shape, heads, -1).transpose(1, 2)
            out = F.scaled_dot_product_attention(q, k, v, mask)
            heard.append(out.transpose(1, 2).flatten(2).flatten(0, 1))
        return torch.cat(heard).index_select(0, self.places)


def rows_of(lengths: list[int]) -> list[Tensor]:
    return [torch.arange(end - n, end) for n, end in zip(lengths, accumulate(lengths), strict=True)]


class Packed(Step):
    """A step with its tokens end to end."""

    def __post_init__(self) -> None:
        super().__post_init__()
        pieces = [piece for dialogue in self.facts["dialogues"] for piece in dialogue]
        rows = rows_of([len(piece["tokens"]) for piece in pieces])
        self.tokens, self.shapes = (
            torch.tensor([n for piece in pieces for n in piece[key]])
            for key in ("tokens", "shapes")
        )
        self.roles = torch.tensor([piece["role"] for piece in pieces for _ in piece["tokens"]])
        self.positions = torch.cat([r - r[0] for r in rows])
        said = [r for r, piece in zip(rows, pieces, strict=True) if piece["role"] in SPEAKERS]
        self.said, renumbered = torch.cat(said), rows_of(list(map(len, said)))
        self.bags["said"] = torch.cat(renumbered), torch.stack([r[0] for r in renumbered])
        # As the piece before, a row has keys and values of its own, after those of all rows.
        firsts = {0, *accumulate(map(len, self.facts["dialogues"]))}
        pairs = [
            r if i in firsts else torch.cat([rows[i - 1] + len(self.tokens), r])
            for i, r in enumerate(rows)
        ]
        self.alone, self.pairs = Layout(rows, rows), Layout(rows, pairs)
        self.spoken = Layout(renumbered, renumbered)

    def drop(self, x: Tensor) -> Tensor:
        return F.dropout(x, DROP_RATE)


class Fast(Matcher):
    def __init__(self, encoder: Path, weights: dict[str, Tensor]) -> None:
        super().__init__(encoder, weights)
        self.joined = {
            (block, name): [
                torch.cat([self.bert.pop(f"encoder.layer.{block}.{n}.{part}") for n in layers])
                for part in ("weight", "bias")
            ]
            for block in range(self.layers)
            for name, layers in PROJECTIONS.items()
        }

    def project(self, x: Tensor, block: int, name: str, tuned: bool) -> Tensor:
        y = F.linear(x, *self.joined[block, name])
        if not tuned:
            return y
        down, up = (self.weights[f"h.{block}.{name}.lora_{half}"] for half in "ab")
        return torch.addmm(y, x @ down, up)

    def blocks(self, x: Tensor, blocks: range, layout: Layout, tuned: bool) -> Tensor:
        widths = [x.shape[1], 2 * x.shape[1]]
        for block in blocks:
            q, kv = torch.split(self.project(x, block, "attn.c_attn", tuned), widths, dim=1)
            if tuned:
                to_q, to_kv = torch.split(self.weights[f"earlier.{block}"], widths, dim=1)
                q, kv = q + to_q[0], (kv + to_kv[:, None]).flatten(0, 1)
            x = self.after_attention(x, layout.attend(q, kv, self.heads), block, tuned)
        return x

    def encode(self, step: Packed) -> tuple[Tensor, Tensor]:
        """Return the words' states, and the meanings, from which the scorer's features come."""
        upper = range(self.low, self.layers)
        with torch.no_grad():
            x = self.embed(step.tokens, step.positions)
            x = self.blocks(x, range(self.low), step.alone, False)
            meanings = x[:0]
            if step.facts["choices"]:
                top = self.blocks(x[step.said], upper, step.spoken, False)
                meanings = F.normalize(step.means(top, "said"))
        x = x + F.embedding(step.roles, self.weights["turn_roles"])
        x = x + F.embedding(step.shapes, self.weights["word_shapes"])
        return step.means(self.blocks(x, upper, step.pairs, True), "words"), meanings


class Trainer(Side):
    def load(self, plan: str, encoder: str) -> None:
        torch.set_flush_denormal(True)
        saved = json.loads(Path(plan).read_bytes())
        paths = [Path(plan).with_name(f"step{n}") for n in range(len(saved["batches"]))]
        self.steps, self.done = [Packed.load(path, torch.float32) for path in paths], 0
        self.network, s = Fast(Path(encoder), self.steps[0].group("weight/")), saved["schedule"]
        for step in self.steps:
            for name in [n for n in step.tensors if n.startswith(("weight/", "gradient/"))]:
                del step.tensors[name]
        self.schedule, self.optimizer = (
            s,
            torch.optim.AdamW(
                self.network.weights.values(),
                betas=(s["Beta1"], s["Beta2"]),
                weight_decay=s["WeightDecay"],
                fused=True,
            ),
        )

    def step(self) -> Answer:
        step, started = self.steps[self.done], now()
        with mixed_precision():
            states, _ = self.network.encode(step)
        reading = torch.stack(
            list(self.network.reading_losses(step, states.float()).values())
        ).sum()
        scorer = self.network.scorer_loss(step)
        torch.autograd.backward(reading + scorer)
        self.done += 1
        rate = self.schedule["Rate"] * min(1, self.done / self.schedule["Warmup"])
        norm = reference.update(self.optimizer, rate, self.schedule["Clip"])
        seconds, losses = (
            now() - started,
            [(reading + scorer).item(), reading.item(), scorer.item()],
        )
        return {"seconds": seconds, "losses": losses, "norm": norm, "tokens": len(step.tokens)}


if __name__ == "__main__":
    torch.manual_seed(1)
    Trainer().serve()
