"""Scores a bot that only retrieves on Banking77 (Casanueva et al., 2020).

    python interop/banking77.py BINARY FOLDER

FOLDER holds its train.csv and test.csv. The support set is the first questions of each intent.
"""

import argparse
import csv
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score  # type: ignore[import-untyped]

Rows = list[tuple[str, str]]  # question and intent


def read(path: Path) -> Rows:
    with path.open(newline="", encoding="utf-8") as file:
        return [(row["text"], row["category"]) for row in csv.DictReader(file)]


def score(binary: str, encoder: str, support: Rows, test: Rows) -> str:
    asked = "".join(json.dumps({"turns": [{"speaker": "user", "text": q}]}) + "\n" for q, _ in test)
    with tempfile.TemporaryDirectory() as scratch:
        table, bot = Path(scratch, "faq.csv"), Path(scratch, "bot")
        with table.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("question", "answer"), *support])
        start = time.monotonic()
        subprocess.check_output(
            [binary, "adapt", "--model", encoder, "--support", table, "--out", bot]
        )
        adapted = time.monotonic()
        lines = subprocess.check_output(
            [binary, "respond", "--model", bot, "--json"], input=asked.encode()
        )
        each = (time.monotonic() - adapted) / len(test)
    replies = [json.loads(line) for line in lines.splitlines()]
    taught = {intent for _, intent in support}
    in_scope = np.array([intent in taught for _, intent in test])
    right = np.array(
        [r["response"] == intent for r, (_, intent) in zip(replies, test, strict=True)]
    )
    confidence = np.array([r["confidence"] for r in replies])
    bins = np.minimum((10 * confidence).astype(int), 9)
    error = np.abs(np.bincount(bins, confidence - right)).sum() / len(test)
    auc = "" if in_scope.all() else f", out-of-scope AUC {roc_auc_score(in_scope, confidence):.3f}"
    return (
        f"accuracy {100 * right[in_scope].mean():.1f}{auc}, calibration error {error:.3f}; "
        f"adapting {adapted - start:.1f} s, an answer {1000 * each:.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    args = parser.parse_args()
    train, test = read(args.folder / "train.csv"), read(args.folder / "test.csv")
    intents = list(dict.fromkeys(intent for _, intent in train))
    most = [intent for i, intent in enumerate(intents) if i % 5 != 4]
    for size, taught in [(10, intents), (1, intents), (10, most)]:
        support = [row for one in taught for row in [r for r in train if r[1] == one][:size]]
        scores = score(args.binary, args.encoder, support, test)
        print(f"{size} for each of {len(taught)} intents: {scores}")


if __name__ == "__main__":
    main()
