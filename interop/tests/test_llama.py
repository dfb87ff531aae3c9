"""The Llama family computes what transformers does, from its files and in our exports.

METATRAIN_LLAMA names the real model, HuggingFaceTB/SmolLM2-135M unless set. It is downloaded.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig, Qwen2Config

from test_pretrained import DIALOGUE, PROMPTS, assert_close, our_logits, tree

MODEL = os.environ.get("METATRAIN_LLAMA", "HuggingFaceTB/SmolLM2-135M")
SHAPE = {
    "num_hidden_layers": 2,
    "hidden_size": 48,
    "intermediate_size": 40,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "max_position_embeddings": 128,
    "vocab_size": 49152,
    "initializer_range": 0.2,
    "bos_token_id": 0,
    "eos_token_id": 0,
}
LLAMA3 = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
RANDOM = {
    "qwen2": Qwen2Config(**SHAPE, tie_word_embeddings=False),
    "llama3": LlamaConfig(**SHAPE, tie_word_embeddings=True, head_dim=16, rope_parameters=LLAMA3),
}


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(MODEL)


def load(name):
    return AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)


@torch.no_grad()
def test_logits_of_the_real_model(ours, tokenizer, tmp_path):
    text = " ".join(PROMPTS * 8)
    answer = our_logits(ours, MODEL, tmp_path, tree=tree(tokenizer(text).input_ids))
    assert_close(answer["logits"], load(MODEL)(torch.tensor([answer["ids"]])).logits[0])


@pytest.mark.parametrize("kind", RANDOM)
def test_logits_and_gradients_of_a_random_model(ours, tokenizer, tmp_path, kind):
    torch.manual_seed(1)
    theirs = AutoModelForCausalLM.from_config(RANDOM[kind])
    with torch.no_grad():
        for p in theirs.parameters():
            if p.dim() == 1:  # biases start as 0, and gains as 1
                p += 0.2 * torch.randn_like(p)
    theirs.bfloat16().save_pretrained(tmp_path, max_shard_size="20KB")
    tokenizer.save_pretrained(tmp_path)
    theirs, text = load(tmp_path), tokenizer(" ".join(PROMPTS)).input_ids
    answer = our_logits(ours, tmp_path, tmp_path, tree=tree(text))
    request = {"data": tmp_path, "path": tmp_path / "gradient", "tree": tree(text)}
    ids = torch.tensor(ours({"do": "gradient", **request})["ids"])
    logits = theirs(ids[None]).logits[0]
    assert_close(answer["logits"], logits.detach())

    torch.nn.functional.cross_entropy(logits[-len(text) : -1], ids[1 - len(text) :]).backward()
    gradients = dict(load(tmp_path / "gradient").named_parameters())
    for name, p in theirs.named_parameters():
        assert (gradients[name] - p.grad).abs().max() < 1e-4 * p.grad.abs().max(), name


@torch.no_grad()
def test_an_export_after_lora(metatrain, ours, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("support.jsonl").write_text(json.dumps({"turns": DIALOGUE}))
    adapt = ["adapt", "--model", MODEL, "--support", "support.jsonl", "--out", "mine"]
    subprocess.run([metatrain, *adapt, "--set", "adapt.steps=2"], check=True)
    subprocess.run([metatrain, "export", "--model", "mine", "--out", "exported"], check=True)
    answer = our_logits(ours, "mine", tmp_path, history=DIALOGUE)

    theirs, tokenizer = load("exported"), AutoTokenizer.from_pretrained("exported")
    messages = [{"role": t["speaker"], "content": t["text"]} for t in DIALOGUE]
    inputs = tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
    )
    ids, known = inputs["input_ids"][0].tolist(), len(answer["ids"])
    assert ids[:known] == answer["ids"]
    assert tokenizer.decode(ids[known:]) == "User:"
    assert_close(answer["logits"], theirs(**inputs).logits[0, :known])
    reply = theirs.generate(**inputs, min_new_tokens=1, max_new_tokens=12)[0, len(ids) :]
    assert tokenizer.decode(reply).strip() == answer["greedy"]
