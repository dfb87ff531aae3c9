"""metatrain's network and loss in plain PyTorch, written for reading rather than for speed.

It shares nothing with the Go code but the names of the weights. There are no trees and no packing
here: a dialogue is one causal sequence, and so is every rival reply together with its history.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F

SPEAKERS = ("user", "system")
GATE_WIDTH = 64


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    heads: int
    context: int
    vocabulary: int

    @classmethod
    def of(cls, checkpoint: Path) -> Self:
        saved = json.loads((checkpoint / "config.json").read_bytes())["model"]
        return cls(**{f.name: saved[f.name] for f in fields(cls)})


@dataclass
class Segment:
    """A turn. Its tokens, and those of each rival reply, are [speaker] text [end]."""

    speaker: str
    tokens: list[int]
    weight: float = 0.0
    rivals: list[list[int]] = field(default_factory=list)


Dialogue = list[Segment]


def encode(tokenizer: Tokenizer, speaker: str, text: str) -> list[int]:
    mark, end = tokenizer.token_to_id(f"<|{speaker}|>"), tokenizer.token_to_id("<|endoftext|>")
    assert mark is not None and end is not None, "the vocabulary is not one of metatrain's"
    return [mark, *tokenizer.encode(text).ids, end]


def causal(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    q, k, v = (x.transpose(0, 1) for x in (q, k, v))
    return F.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(0, 1)


class Block(nn.Module):
    """GPT-2's block, in the two halves that attention comes between."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.ln_1, self.ln_2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attn = nn.ModuleDict(
            {"c_attn": nn.Linear(width, 3 * width), "c_proj": nn.Linear(width, width)}
        )
        self.mlp = nn.ModuleDict(
            {"c_fc": nn.Linear(width, 4 * width), "c_proj": nn.Linear(4 * width, width)}
        )

    def ask(self, x: Tensor) -> Tensor:
        """Return queries, keys and values: [rows, 3, heads, size]."""
        qkv: Tensor = self.attn["c_attn"](self.ln_1(x))
        return qkv.view(x.shape[0], 3, self.heads, -1)

    def absorb(self, x: Tensor, heard: Tensor) -> Tensor:
        x = x + self.attn["c_proj"](heard.flatten(1))
        hidden = F.gelu(self.mlp["c_fc"](self.ln_2(x)), approximate="tanh")
        return torch.add(x, self.mlp["c_proj"](hidden))


class Memory(nn.Module):
    """Attention over pairs of final state and next token, and the gate that weighs it.

    f(h) = normalise(h + W h + b)      c_i = f(h) · f(h_i)      a = softmax(τ c)
    g    = 0.98 · sigmoid(MLP([h, 8 (max c − 0.7), 8 (a·c − 0.7)]))
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.key = nn.Linear(width, width)
        self.gate = nn.ModuleDict(
            {
                "state": nn.Linear(width, GATE_WIDTH),
                "fit": nn.Linear(2, GATE_WIDTH, bias=False),
                "out": nn.Linear(GATE_WIDTH, 1),
            }
        )
        self.log_sharpness = nn.Parameter(torch.zeros(1))

    def f(self, h: Tensor) -> Tensor:
        return F.normalize(h + self.key(h), dim=-1)

    def g(self, h: Tensor, best: Tensor, mean: Tensor) -> Tensor:
        fit = 8 * (torch.stack([best, mean], dim=-1) - 0.7)
        hidden = F.gelu(self.gate["state"](h) + self.gate["fit"](fit), approximate="tanh")
        return 0.98 * torch.sigmoid(self.gate["out"](hidden))  # [rows, 1]


@dataclass
class Pairs:
    """Final states, and the tokens that follow them."""

    states: Tensor  # [rows, width]
    tokens: Tensor  # [rows]


class Network(nn.Module):
    """GPT-2 with speaker embeddings, a next-utterance head and a gated support memory."""

    def __init__(self, shape: Shape, copies: bool = False) -> None:
        super().__init__()
        self.shape, self.copies = shape, copies
        self.wte = nn.Embedding(shape.vocabulary, shape.width)
        self.wpe = nn.Embedding(shape.context, shape.width)
        self.speakers = nn.Embedding(len(SPEAKERS), shape.width)
        self.blocks = [Block(shape.width, shape.heads) for _ in range(shape.layers)]
        self.h = nn.ModuleList(self.blocks)
        self.ln_f = nn.LayerNorm(shape.width)
        self.choice = nn.Linear(shape.width, 1, bias=False)
        self.memory = Memory(shape.width)

    def swap_layout(self, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
        """Convert tensors to or from a checkpoint, whose linear weights are [in, out]."""
        linear = {f"{name}.weight" for name, m in self.named_modules() if isinstance(m, nn.Linear)}
        return {name: (t.T if name in linear else t).contiguous() for name, t in tensors.items()}

    def load(self, saved: dict[str, Tensor]) -> Self:
        """Take the tensors of a model.safetensors. Every name and shape must match."""
        self.load_state_dict(self.swap_layout(saved))
        return self

    def embed(self, tokens: Tensor, positions: Tensor, speakers: Tensor) -> Tensor:
        x: Tensor = self.wte(tokens) + self.wpe(positions) + self.speakers(speakers)
        return x

    def states(self, dialogue: Dialogue) -> Tensor:
        """Return the final state of every token: [rows, width]."""
        tokens = torch.tensor([token for s in dialogue for token in s.tokens])
        speakers = torch.tensor([SPEAKERS.index(s.speaker) for s in dialogue for _ in s.tokens])
        x = self.embed(tokens, torch.arange(len(tokens)), speakers)
        for block in self.blocks:
            x = block.absorb(x, causal(*block.ask(x).unbind(1)))
        h: Tensor = self.ln_f(x)
        return h

    def pairs(self, dialogue: Dialogue) -> list[Pairs]:
        """Return each turn's predictions. The speaker's mark is given, not predicted."""
        turns = torch.split(self.states(dialogue), [len(s.tokens) for s in dialogue])
        return [
            Pairs(h[:-1], torch.tensor(s.tokens[1:])) for h, s in zip(turns, dialogue, strict=True)
        ]

    def remember(self, support: Sequence[Dialogue], speaker: str) -> list[Pairs]:
        turns = (turn for d in support for turn in zip(d, self.pairs(d), strict=True))
        return [pairs for s, pairs in turns if self.copies or s.speaker == speaker]

    def predict(self, h: Tensor, memory: list[Pairs]) -> tuple[Tensor, Tensor]:
        """Return p = (1 − g) p_LM + g Σ a_i [y_i = y], and p_LM: each [rows, vocabulary]."""
        p_lm = F.linear(h, self.wte.weight).softmax(-1)
        if not memory:
            return p_lm, p_lm
        c = self.memory.f(h) @ self.memory.f(torch.cat([m.states for m in memory])).T
        a = (self.memory.log_sharpness.exp() * c).softmax(-1)
        g = self.memory.g(h, c.max(-1).values, (a * c).sum(-1))
        found = F.one_hot(torch.cat([m.tokens for m in memory]), self.shape.vocabulary)
        return (1 - g) * p_lm + g * (a @ found.to(a.dtype)), p_lm

    def surprise(self, turn: Pairs, memory: list[Pairs]) -> Tensor:
        """Return the turn's total −log p and −log p_LM."""
        both = self.predict(turn.states, memory)
        return torch.stack([F.nll_loss(p.log(), turn.tokens, reduction="sum") for p in both])

    def rank(self, history: Dialogue, speaker: str, replies: list[list[int]]) -> Tensor:
        """Return the next-utterance head's score for each reply, read at its end mark."""
        ends = [self.states([*history, Segment(speaker, reply)])[-1] for reply in replies]
        scores: Tensor = self.choice(torch.stack(ends))
        return scores[:, 0]

    def losses(self, batch: Sequence[list[Dialogue]]) -> Tensor:
        """Return the mean −log p, −log p_LM and next-utterance loss of a batch of episodes."""
        surprises, choices, weight = [], [], 0.0
        for episode in batch:
            for i, query in enumerate(episode):
                support = episode[:i] + episode[i + 1 :]
                memory = {speaker: self.remember(support, speaker) for speaker in SPEAKERS}
                own = self.pairs(query)
                for j, (s, turn) in enumerate(zip(query, own, strict=True)):
                    earlier = own[:j] if self.copies else []
                    surprises.append(s.weight * self.surprise(turn, memory[s.speaker] + earlier))
                    weight += s.weight * len(turn.tokens)
                    if s.rivals:
                        scores = self.rank(query[:j], s.speaker, [s.tokens, *s.rivals])
                        choices.append(-scores.log_softmax(0)[0])
        choice = torch.stack(choices).mean() if choices else torch.zeros(())
        return torch.cat([torch.stack(surprises).sum(0) / weight, choice[None]])


def load(checkpoint: Path) -> Network:
    """Return the network that a metatrain checkpoint holds."""
    return Network(Shape.of(checkpoint)).load(load_file(checkpoint / "model.safetensors"))


def total(losses: Tensor, lm_share: float, choice: float) -> Tensor:
    return (1 - lm_share) * losses[0] + lm_share * losses[1] + choice * losses[2]


def adamw(
    network: nn.Module, betas: tuple[float, float], decay: float, fused: bool = False
) -> torch.optim.AdamW:
    """Return an AdamW that decays only matrices."""
    groups = [
        {"params": [p for p in network.parameters() if p.dim() == 2], "weight_decay": decay},
        {"params": [p for p in network.parameters() if p.dim() != 2], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, betas=betas, fused=fused)


def update(
    optimizer: torch.optim.Optimizer, rate: float, clip: float, last_factor: float = 1
) -> float:
    """Clip the gradients, apply them and drop them. Return their norm from before clipping."""
    parameters = [p for group in optimizer.param_groups for p in group["params"]]
    norm = nn.utils.clip_grad_norm_(parameters, clip, foreach=True)
    for group in optimizer.param_groups:
        group["lr"] = rate
    optimizer.param_groups[-1]["lr"] *= last_factor
    optimizer.step()
    optimizer.zero_grad()
    return float(norm)
