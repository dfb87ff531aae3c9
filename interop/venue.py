"""What the race's events share: the programs, the models, and the taking of turns."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

from workers import Answer, RaceError, Worker, script

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Course:
    """The sizes of a race."""

    small: dict[str, Any]  # configurations, as their differences from the preset small
    gpt2: dict[str, Any]
    corpora: list[str]  # to tokenise
    support: int  # dialogues, in the smaller of the two support sets
    product: int  # rows of the large matrix product
    episode: int = 10  # dialogues in a row that the Llama trains on
    prefix: int = 1500  # tokens
    reply: int = 32  # tokens
    targets: int = 400  # to evaluate


GPT2_SMALL = {"layers": 12, "width": 768, "heads": 12, "context": 1024, "vocabulary": 50257}
REAL = Course(
    small={},
    gpt2={"model": GPT2_SMALL, "train": {"episodes": 1}},
    corpora=["metalwoz", "star", "crosswoz"],
    support=128,
    product=2048,
)
# A card is far from full with one episode of eight dialogues.
REAL_ON_GPU = replace(
    REAL, gpt2={"model": GPT2_SMALL, "train": {"episodes": 4, "episode_size": 16}}, product=8192
)
# Its contexts and token budget are so small that dialogues and episodes have to be cut.
QUICK = Course(
    small={
        "data": {"corpora": {"demo": 1}},
        "model": {"layers": 2, "width": 32, "heads": 2, "context": 64, "vocabulary": 400},
        "loss": {"token_budget": 700},
    },
    gpt2={
        "data": {"corpora": {"demo": 1}},
        "model": {"layers": 3, "width": 24, "heads": 3, "context": 24, "vocabulary": 5001},
        "train": {"episodes": 1},
    },
    corpora=["demo"],
    support=12,
    product=128,
    episode=2,
    prefix=200,
    reply=3,
    targets=2,
)


@dataclass
class Venue:
    course: Course
    data: Path | None
    trained: Path | None  # a checkpoint to race in place of an untrained small
    rounds: int
    threads: int
    folder: Path  # for scratch files
    stack: ExitStack  # ends the workers
    llama: str = "HuggingFaceTB/SmolLM2-135M"  # a name on the hub, or a folder
    llama_cpp: Path = Path(sys.executable).parent  # holds llama.cpp's programs
    release: Path | None = None  # an earlier metatrain

    def __post_init__(self) -> None:
        self.notes: list[str] = []

    @property
    def few_rounds(self) -> int:
        """The rounds of an event in which each takes many seconds."""
        return max(1, self.rounds // 3)

    def program(self, variable: str, package: str) -> Path:
        """Return the binary that the variable names, or else build the package."""
        if built := shutil.which(os.environ.get(variable, "")):
            return Path(built)
        path = self.folder / Path(package).name
        if subprocess.run(["go", "build", "-o", path, package], cwd=ROOT).returncode != 0:
            raise RaceError(f"{package} does not build")
        return path

    @cached_property
    def driver(self) -> Path:
        return self.program("METATRAIN_DRIVER", "./interop/driver")

    @cached_property
    def metatrain(self) -> Path:
        return self.program("METATRAIN_BIN", "./cmd/metatrain")

    def ours(self, threads: int = 0, precision: str = "") -> Worker:
        return self.stack.enter_context(Worker([self.driver], threads or self.threads, precision))

    def theirs(self, name: str, precision: str = "") -> Worker:
        return self.stack.enter_context(Worker(script(name), self.threads, precision))

    @cached_property
    def pretrained(self) -> Path:
        if self.course is QUICK:
            path = self.folder / "llama"
            with Worker(script("side_llama.py"), self.threads) as worker:
                worker.ask("create", path=path, tokenizer=self.model() / "tokenizer.json")
            return path
        if Path(self.llama).is_dir():
            return Path(self.llama).resolve()
        return Path(snapshot_download(self.llama, allow_patterns=["*.json", "model.safetensors"]))

    @cached_property
    def gguf(self) -> Path:
        path = self.folder / "llama.gguf"
        with Worker(script("side_llama.py"), self.threads) as worker:
            worker.ask("convert", model=self.pretrained, path=path)
        return path

    def config(self, name: str, settings: dict[str, Any]) -> Path:
        path = self.folder / f"{name}.yaml"
        path.write_text(json.dumps(settings))  # JSON is YAML
        return path

    def read(self, worker: Worker, size: str = "small") -> int:
        """Have a driver read the corpora, and return the number of training dialogues."""
        config = self.config(size, getattr(self.course, size))
        return int(worker.ask("read", path=config, data=self.data or "")["dialogues"])

    def model(self, size: str = "small") -> Path:
        """Return the checkpoint of "small" or "gpt2"."""
        if size == "small" and self.trained:
            return self.trained
        path = self.folder / size
        if not path.exists():
            with Worker([self.driver], self.threads) as worker:
                self.read(worker, size)
                worker.ask("create", path=path)
        return path

    @cached_property
    def unseen(self) -> dict[str, Path]:
        """Files of dialogues from the validation domains."""
        few, many = self.course.support, 10 * self.course.support
        spans = {"queries": (0, 32), "ten": (32, 10), "few": (32, few), "many": (32, many)}
        paths = {name: self.folder / f"{name}.jsonl" for name in spans}
        with Worker([self.driver], self.threads) as worker:
            self.read(worker)
            for name, (first, count) in spans.items():
                worker.ask("write", split="validation", first=first, count=count, path=paths[name])
        return paths

    def history(self, n: int) -> list[Answer]:
        """Return the turns before the middle user turn of an unseen dialogue."""
        lines = self.unseen["queries"].read_bytes().splitlines()
        turns: list[Answer] = json.loads(lines[n % len(lines)])["turns"]
        replies = [i for i, turn in enumerate(turns) if turn["speaker"] == "user"]
        return turns[: replies[len(replies) // 2]]


def alternate(
    sides: Sequence[Callable[[int], Answer]], rounds: int, warmup: int = 1
) -> list[list[Answer]]:
    """Call the sides in turn with the number of each round, and return each side's answers.

    A shared machine's speed swings within seconds, so only neighbours in time can be compared.
    The order reverses every round, which cancels a drift. Warm-up rounds are left out.
    """
    answers: list[list[Answer]] = [[] for _ in sides]
    for n in range(warmup + rounds):
        for side, kept in list(zip(sides, answers, strict=True))[:: -1 if n % 2 else 1]:
            kept.append(side(n))
    return [kept[warmup:] for kept in answers]


def asking(worker: Worker, action: str, **arguments: object) -> Callable[[int], Answer]:
    return lambda _: worker.ask(action, **arguments)


def column(answers: list[Answer], key: str = "seconds") -> list[float]:
    return [answer[key] for answer in answers]


def per_second(answers: list[Answer], key: str) -> list[float]:
    return [answer[key] / answer["seconds"] for answer in answers]
