"""Our sentence encoders equal sentence-transformers, and the hub's tokenizers equal ours.

The models are downloaded.
"""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

from test_tokenizer import Driver, awkward_texts, our_ids

ENCODERS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]
TEXTS = [
    "Where is my card?",
    "我想订两张船票。",
    "",
    " Café ｆｕｌｌ 👍🏽 x\u200by\n",
    "ferry " * 300,
]


@pytest.fixture(scope="module")
def turns(metatrain: Path) -> list[str]:
    data = os.environ.get("METATRAIN_DATA")
    if not data:
        pytest.skip("set METATRAIN_DATA to the real corpora")
    texts = set()
    for name in ["metalwoz-test-v1.zip", "crosswoz/val.json.zip"]:
        lines = subprocess.check_output([metatrain, "data", "show", Path(data) / name])
        texts |= {turn["text"] for line in lines.splitlines() for turn in json.loads(line)["turns"]}
    assert len(texts) > 50_000
    return sorted(texts)[::4]


def assert_same_vectors(ours: Driver, name: str, theirs: SentenceTransformer) -> None:
    answer = ours({"do": "encoder", "path": name}, {"do": "vectors", "texts": TEXTS})
    vectors = np.array(answer["vectors"])
    worst = abs(vectors - theirs.encode(TEXTS, normalize_embeddings=True)).max()
    print(f"the vectors differ by at most {worst:.1e}")
    assert worst < 1e-5


@pytest.mark.parametrize("name", ENCODERS)
def test_vectors(ours: Driver, name: str) -> None:
    assert_same_vectors(ours, name, SentenceTransformer(name, device="cpu"))


def test_a_saved_folder_that_pools_by_the_first_token(ours: Driver, tmp_path: Path) -> None:
    theirs = SentenceTransformer(ENCODERS[0], device="cpu")
    theirs[1] = type(theirs[1])(384, pooling_mode="cls")
    theirs.max_seq_length = 20
    theirs.save(str(tmp_path))
    assert_same_vectors(ours, str(tmp_path), theirs)


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("config_sentence_transformers", {"prompts": {"q": "query: "}, "default_prompt_name": "q"}),
        ("config_sentence_transformers", {"truncate_dim": 64}),
        ("sentence_bert_config", {"processing_kwargs": {"text": {"max_length": 5}}}),
        ("tokenizer_config", {"do_lower_case": False}),
    ],
)
def test_a_saved_folders_settings(
    ours: Driver, tmp_path: Path, file: str, settings: dict[str, Any]
) -> None:
    SentenceTransformer(ENCODERS[0], device="cpu").save(str(tmp_path))
    path = tmp_path / f"{file}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))
    assert_same_vectors(ours, str(tmp_path), SentenceTransformer(str(tmp_path), device="cpu"))


@pytest.mark.parametrize(
    ("name", "limit"), [(ENCODERS[0], 256), (ENCODERS[1], 128), ("HuggingFaceTB/SmolLM2-135M", 0)]
)
def test_ids(ours: Driver, turns: list[str], name: str, limit: int) -> None:
    theirs = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    theirs.no_padding()
    theirs.encode_special_tokens = True  # as text
    if limit:
        theirs.enable_truncation(limit)
    # Unigram finds <s> in a text even so, and we never do.
    texts = turns + [text for text in awkward_texts(5000) if "<s>" not in text]
    encodings = theirs.encode_batch_fast(texts)
    for text, ids, encoding in zip(texts, our_ids(ours, name, texts), encodings, strict=True):
        assert ids == encoding.ids, repr(text)


def test_both_sizes_of_smollm2_have_one_tokenizer() -> None:
    names = [f"HuggingFaceTB/SmolLM2-{size}M" for size in (135, 360)]
    small, large = (Path(hf_hub_download(name, "tokenizer.json")).read_bytes() for name in names)
    assert small == large
