"""We compute what transformers does, from its files and in our exports.

METATRAIN_PRETRAINED names the real model, distilbert/distilgpt2 unless set. It is downloaded.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, AutoTokenizer, GPT2Config, GPT2LMHeadModel

from test_tokenizer import CORPORA, our_ids

ROOT = Path(__file__).resolve().parents[2]
MODEL = os.environ.get("METATRAIN_PRETRAINED", "distilbert/distilgpt2")
PROMPTS = ["The ferry to the island leaves at", "Q: How much is a café in 北京?\nA: It's"]
DIALOGUE = [
    {"speaker": "system", "text": "Harbour desk, how can I help?"},
    {"speaker": "user", "text": "I'd like 2 tickets for the café boat ."},
    {"speaker": "system", "text": "For which day?"},
]


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(MODEL)


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def our_logits(ours, model, folder, **dialogue):
    """Return the driver's answer for a history or a tree, with its logits."""
    path = folder / "logits.bin"
    answer = ours({"do": "load", "path": model}, {"do": "logits", "path": path, **dialogue})
    logits = torch.from_numpy(np.fromfile(path, "<f4")).view(len(answer["ids"]), -1)
    return answer | {"logits": logits}


def tree(ids, speaker="user"):
    """Return one turn of just those tokens, with no marks added."""
    return [{"speaker": speaker, "tokens": ids, "weight": 1}]


def assert_close(a, b):
    """Compare the logits of the tokens that both have."""
    shared = min(a.shape[1], b.shape[1])
    worst = (a[:, :shared] - b[:, :shared]).abs().max().item()
    print(f"the logits differ by at most {worst:.1e}")
    assert worst < 1e-3


def test_logits_and_greedy_continuations(ours, tokenizer, tmp_path):
    theirs = AutoModelForCausalLM.from_pretrained(MODEL)
    prompts = [tokenizer(text, return_tensors="pt") for text in PROMPTS]
    continued = [theirs.generate(**p, max_new_tokens=20, do_sample=False)[0] for p in prompts]
    answers = [our_logits(ours, MODEL, tmp_path, tree=tree(ids.tolist())) for ids in continued]
    for prompt, ids, answer in zip(prompts, continued, answers, strict=True):
        assert_close(answer["logits"], theirs(ids[None]).logits[0])
        # If each of their tokens is our best after those before it, the continuations are equal.
        start = prompt.input_ids.shape[1]
        best = answer["logits"][start - 1 : -1, : len(tokenizer)].argmax(-1)
        assert best.tolist() == ids[start:].tolist()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_sharded_half_precision_folders(ours, tokenizer, tmp_path, dtype):
    torch.manual_seed(1)
    shape = GPT2Config(n_layer=2, n_embd=16, n_head=2, n_positions=32, initializer_range=0.3)
    theirs = GPT2LMHeadModel(shape).to(dtype).eval()
    theirs.save_pretrained(tmp_path, max_shard_size="5KB")
    if dtype == torch.float16:
        tokenizer.save_pretrained(tmp_path)
    else:  # as vocab.json and merges.txt
        tokenizer.backend_tokenizer.model.save(str(tmp_path))
    assert len(list(tmp_path.glob("*.safetensors"))) > 1
    (ids,) = our_ids(ours, tmp_path, PROMPTS[1:])
    assert ids == tokenizer(PROMPTS[1]).input_ids
    answer = our_logits(ours, tmp_path, tmp_path, tree=tree(ids, "system"))
    assert_close(answer["logits"], theirs.float()(torch.tensor([ids])).logits[0])


def turns_of(metatrain, names):
    data = os.environ.get("METATRAIN_DATA")
    if not data:
        pytest.skip("set METATRAIN_DATA to the real corpora")
    texts = set()
    for name in names:
        lines = subprocess.check_output([metatrain, "data", "show", Path(data) / name])
        texts |= {turn["text"] for line in lines.splitlines() for turn in json.loads(line)["turns"]}
    return sorted(texts)


def assert_same_ids(texts, ids, theirs):
    assert len(ids) == len(texts)
    for first in range(0, len(texts), 10_000):
        for i, encoding in enumerate(theirs.encode_batch_fast(texts[first:][:10_000]), first):
            assert ids[i] == encoding.ids, repr(texts[i])


def test_ids_of_every_turn_of_the_real_corpora(metatrain, ours, tokenizer):
    texts = turns_of(metatrain, CORPORA)
    print(f"{len(texts)} distinct turns")
    assert len(texts) > 300_000
    assert_same_ids(texts, our_ids(ours, MODEL, texts), tokenizer.backend_tokenizer)


def test_a_vocabulary_extended_to_chinese(metatrain, ours, tokenizer, tmp_path):
    texts, path = turns_of(metatrain, ["crosswoz/val.json.zip"]), tmp_path / "tokenizer.json"
    ids = ours(
        {"do": "tokenizer", "path": MODEL},
        {"do": "learn", "path": path, "texts": texts[::2], "count": 4096},
        {"do": "ids", "texts": texts},
    )["ids"]
    assert_same_ids(texts, ids, Tokenizer.from_file(str(path)))
    before = sum(map(len, tokenizer(texts[1::2]).input_ids))
    assert sum(map(len, ids[1::2])) < before / 3  # of the texts that it did not learn from


@pytest.mark.parametrize("origin", ["pretrained with LoRA", "from scratch"])
def test_an_export_as_the_manual_uses_it(metatrain, ours, tmp_path, monkeypatch, origin):
    monkeypatch.chdir(tmp_path)
    if origin == "from scratch":
        make = ["train", "--config", "tiny", "--set", "train.steps=40"]
    else:
        Path("support.jsonl").write_text(json.dumps({"turns": DIALOGUE}))
        make = ["adapt", "--model", MODEL, "--support", "support.jsonl"]
        for setting in ["steps=2", "rate=2e-3", "lora.rank=4"]:
            make += ["--set", f"adapt.{setting}"]
    subprocess.run([metatrain, *make, "--out", "mine"], check=True)
    subprocess.run([metatrain, "export", "--model", "mine", "--out", "exported"], check=True)
    answer = our_logits(ours, "mine", tmp_path, history=DIALOGUE)

    example = {}
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/pretrained.md").read_text(), re.S)[1],
        example,
    )
    messages = [{"role": t["speaker"], "content": t["text"]} for t in DIALOGUE]
    theirs, inputs = example["model"], example["encode"](messages)
    assert inputs["input_ids"][0, :-1].tolist() == answer["ids"]
    logits = theirs(**inputs).logits[0, :-1]
    assert_close(answer["logits"], logits)
    assert logits.softmax(-1)[:, -2:].max() < 0.01  # the speakers' rows take no probability
    assert example["reply"](messages, max_new_tokens=12) == answer["greedy"]
    del inputs["token_type_ids"]
    assert (theirs(**inputs).logits[0, :-1] - logits).abs().max() > 1e-2
