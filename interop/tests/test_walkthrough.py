"""The commands of the walk-through, which download a sentence encoder."""

import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(language: str) -> str:
    page = (ROOT / "docs" / "walkthrough.md").read_text(encoding="utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```$", page, re.DOTALL | re.MULTILINE))


def test_the_walkthrough_prints_what_it_shows(metatrain: Path, tmp_path: Path) -> None:
    (tmp_path / "bakery.txt").write_text(blocks("text"), encoding="utf-8")
    (tmp_path / "ready.jsonl").write_text(blocks("jsonl"), encoding="utf-8")
    env = os.environ | {"PATH": f"{metatrain.parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-euo", "pipefail", "-c", blocks("sh")]
    out = subprocess.check_output(command, cwd=tmp_path, env=env, text=True)
    printed = [json.loads(line) for line in out.splitlines() if line.startswith("{")]
    shown = [json.loads(line) for line in blocks("json").splitlines()]
    assert [{key: a.get(key) for key in b} for a, b in zip(printed, shown, strict=True)] == shown
