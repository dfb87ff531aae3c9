"""Short runs of the program, and readers of their records."""

import json
import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

PATIENCE = 600  # seconds; only a hang comes near it
ENDLESS = 1_000_000  # steps of a run that a test stops, however fast the machine
PRIVATE = "swordfish"

Points = dict[str, list[tuple[int, float]]]


@dataclass(frozen=True)
class Program:
    """The binary, with some variables added to its environment."""

    binary: Path
    env: Mapping[str, str] = field(default_factory=dict)

    def run(self, *args: object) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [self.binary, *map(str, args)],
            env={**os.environ, **self.env},
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done

    def start(self, log: Path, *args: object) -> subprocess.Popen[bytes]:
        with log.open("ab") as output:
            command = [str(self.binary), *map(str, args)]
            return subprocess.Popen(
                command, env={**os.environ, **self.env}, stdout=output, stderr=output
            )


def train(out: Path, steps: int) -> list[object]:
    """The arguments of a short training run that validates and saves every ten steps."""
    small = [
        "model.layers=1",
        "model.width=32",
        "model.heads=1",
        "train.episodes=1",
        "adapt.steps=2",
    ]
    schedule = [f"train.steps={steps}", "train.validate_every=10", "train.save_every=10"]
    return [
        "train",
        "--config=tiny",
        "--out",
        out,
        *(f"--set={setting}" for setting in small + schedule),
    ]


def own_dialogues(folder: Path, domain: str) -> Path:
    """A user's file, in every turn of which there is markup, Chinese and a private word."""
    markup = "<script>document.title='hacked'</script><img src=x onerror=alert(1)>"
    dialogues = [
        {
            "id": f"<b>{i}</b>",
            "domain": domain,
            "turns": [
                {"speaker": speaker, "text": f"{markup} 你好 {PRIVATE} {i} {turn}"}
                for turn, speaker in enumerate(["system", "user"])
            ],
        }
        for i in range(4)
    ]
    path = folder / "mine.jsonl"
    path.write_text("".join(json.dumps(d) + "\n" for d in dialogues))
    return path


def record(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "record" / "run.json").read_text()))


def points(folder: Path) -> Points:
    """Every point in a run's local record."""
    path = folder / "record" / "metrics.jsonl"
    found: Points = defaultdict(list)
    for line in path.read_text().split("\n")[:-1] if path.exists() else []:
        row = json.loads(line)
        for key, value in row["values"].items():
            found[key].append((row["step"], float(value)))
    return dict(found)


def steps_done(folder: Path) -> int:
    return len(points(folder).get("train/loss", []))


def wait_until(happened: Callable[[], object], process: subprocess.Popen[bytes]) -> None:
    """Wait for something that a process must bring about before it exits."""
    deadline = time.monotonic() + PATIENCE
    while not happened():
        assert process.poll() is None, f"{process.args!r} ended too soon"
        assert time.monotonic() < deadline, f"{process.args!r} hangs"
        time.sleep(0.02)


def take_steps(count: int, folder: Path, process: subprocess.Popen[bytes]) -> None:
    """Let a run go on for some steps, and then until it is a little past a checkpoint."""
    goal = steps_done(folder) + count
    wait_until(lambda: (done := steps_done(folder)) >= goal and done % 10 > 1, process)
