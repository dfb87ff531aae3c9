"""Our tokenizer and Hugging Face's give the same ids from the same tokenizer.json."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers

Driver = Callable[..., Any]
CORPORA = [
    "metalwoz-v1.zip",
    "metalwoz-test-v1.zip",
    "star.zip",
    "crosswoz/val.json.zip",
    "crosswoz/test.json.zip",
]


def our_ids(ours: Driver, path: str | Path, texts: list[str]) -> list[list[int]]:
    """Encode the texts with a tokenizer.json, or with a pretrained model's tokenizer."""
    answer = ours({"do": "tokenizer", "path": path}, {"do": "ids", "texts": texts})
    ids: list[list[int]] = answer["ids"]
    return ids


def assert_same_ids(ours, texts, folder, size):
    """Learn a vocabulary from the texts themselves, so that merges reach all their scripts."""
    path = str(folder / "tokenizer.json")
    ours({"do": "learn", "path": path, "texts": texts, "count": size})
    ids = our_ids(ours, path, texts)
    theirs = Tokenizer.from_file(path)
    assert theirs.get_vocab_size() == size
    assert len(ids) == len(texts)
    for first in range(0, len(texts), 10_000):
        batch = texts[first : first + 10_000]
        for i, encoding in enumerate(theirs.encode_batch_fast(batch), first):
            assert ids[i] == encoding.ids, repr(texts[i])


def awkward_texts(count: int) -> list[str]:
    rng = random.Random(1)
    pieces = [*"aaamm   \t\n\r''sdtS12.!<|>é\u0301船票½👍\u00a0\u3000\u0085\x00\x1c"]
    pieces += [
        "'ll",
        "'LL",
        "'ſ",
        "\x04",
        "'re",
        "'ve",
        "<|endoftext|>",
        "<|user|>",
        "<|system|>",
        "#version",
    ]
    return ["".join(rng.choices(pieces, k=rng.randrange(40))) for _ in range(count)]


def test_awkward_texts(ours, tmp_path):
    assert_same_ids(ours, awkward_texts(20_000), tmp_path, 2000)


@pytest.mark.parametrize("family", ["qwen2", "llama3"])
def test_the_llama_familys_patterns(ours: Driver, tmp_path: Path, family: str) -> None:
    """Their own vocabularies are large or gated, so Hugging Face learns one with their settings."""
    digits = r"\p{N}" if family == "qwen2" else r"\p{N}{1,3}"
    pattern = rf"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|{digits}|"
    pattern += r" ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    theirs = Tokenizer(models.BPE(ignore_merges=family == "llama3"))
    if family == "qwen2":
        theirs.normalizer = normalizers.NFC()
    theirs.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(pattern), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    texts = awkward_texts(20_000)
    theirs.train_from_iterator(texts, trainers.BpeTrainer(vocab_size=3000, show_progress=False))
    file = json.loads(theirs.to_str())
    del file["model"]["merges"][2000:]  # so that some tokens are reached only as whole words
    path = tmp_path / "tokenizer.json"
    path.write_text(json.dumps(file))
    encodings = Tokenizer.from_file(str(path)).encode_batch_fast(texts)
    for text, ids, encoding in zip(texts, our_ids(ours, path, texts), encodings, strict=True):
        assert ids == encoding.ids, repr(text)


def test_every_character_beside_a_letter_a_digit_and_a_space(ours, tmp_path):
    points = [c for c in range(sys.maxunicode + 1) if not 0xD800 <= c < 0xE000]
    # Planes 4 to 13 are unassigned and 15 and 16 private, so a sample of them will do.
    points = [c for c in points if c >> 16 in (0, 1, 2, 3, 14) or c % 101 == 0]
    texts = [f"a{chr(c)}1{chr(c)} {chr(c)}" for c in points]
    assert_same_ids(ours, texts, tmp_path, 2000)


def test_every_turn_of_the_real_corpora(ours, tmp_path):
    data, binary = os.environ.get("METATRAIN_DATA"), os.environ.get("METATRAIN_BIN")
    if not data or not binary:
        pytest.skip("set METATRAIN_DATA to the real corpora and METATRAIN_BIN to the binary")
    texts = []
    for name in CORPORA:
        lines = subprocess.check_output([binary, "data", "show", Path(data) / name]).splitlines()
        texts += [turn["text"] for line in lines for turn in json.loads(line)["turns"]]
    assert len(texts) > 550_000
    assert_same_ids(ours, texts, tmp_path, 8192)
