"""What `metatrain adapt` does, as a PyTorch script. The race times both as whole processes.

    python interop/side_adapt.py --model DIR --support FILE.jsonl --out DIR

It runs eagerly, since compiling would take far longer than its few steps. Unlike metatrain, it
neither checks nor writes checksums, and does not wait for the disk.
"""

import argparse
import json
import random
import shutil
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer

import reference
from packed import Packed
from packing import pack
from reference import Dialogue, Network, Segment


def read(path: Path, tokenizer: Tokenizer) -> list[Dialogue]:
    dialogues = [json.loads(line)["turns"] for line in path.read_bytes().splitlines()]
    return [
        [Segment(t["speaker"], reference.encode(tokenizer, t["speaker"], t["text"])) for t in turns]
        for turns in dialogues
    ]


def adapt(network: Network, support: list[Dialogue], settings: dict[str, Any]) -> None:
    loss, plan, rng = settings["loss"], settings["adapt"], random.Random(settings["seed"])
    turns = [s for dialogue in support for s in dialogue]

    def weighted(s: Segment) -> Segment:
        if settings["speaker"] not in (s.speaker, "both"):
            return Segment(s.speaker, s.tokens, float(loss["other_speaker"]))
        others = [t.tokens for t in turns if t.speaker == s.speaker and t.tokens != s.tokens]
        return Segment(s.speaker, s.tokens, 1.0, rng.choices(others, k=loss["distractors"]))

    packed = Packed(loss["lm_share"], loss["choice"])
    optimizer = reference.adamw(network, betas=(0.0, 0.98), decay=0.0, fused=True)
    for _ in range(plan["steps"]):
        drawn = rng.sample(support, min(plan["dialogues"], len(support)))
        episode = [[weighted(s) for s in dialogue] for dialogue in drawn]
        packed.gradient(network, pack([episode], network.shape.context, loss["token_budget"]))
        reference.update(optimizer, plan["rate"], clip=1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fine-tune a metatrain checkpoint in PyTorch.")
    for flag in ("--model", "--support", "--out"):
        parser.add_argument(flag, type=Path, required=True)
    args = parser.parse_args()

    torch.set_flush_denormal(True)
    network = reference.load(args.model)
    support = read(args.support, Tokenizer.from_file(str(args.model / "tokenizer.json")))
    adapt(network, support, json.loads((args.model / "config.json").read_bytes())["settings"])

    args.out.mkdir()
    save_file(network.swap_layout(network.state_dict()), args.out / "model.safetensors")
    for source in (args.model / "config.json", args.model / "tokenizer.json", args.support):
        shutil.copy(source, args.out)


if __name__ == "__main__":
    main()
