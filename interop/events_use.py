"""The race's events that time everything but training steps."""

import json
from collections.abc import Callable
from functools import partial

from results import MEGABYTE, Row
from venue import Venue, alternate, asking, column
from workers import Answer, Command, RaceError, Worker, peaks, run, script

LINEAR = "≤ 10"


def highest(first: list[Answer], second: list[Answer]) -> tuple[int, int]:
    return max(a["peak"] for a in first), max(a["peak"] for a in second)


def responding(venue: Venue, worker: Worker) -> Callable[[int], Answer]:
    return lambda n: worker.ask("respond", history=venue.history(n))


def adapt(venue: Venue) -> list[Row]:
    inputs: Command = ["--model", venue.model(), "--support", venue.unseen["ten"]]

    def side(name: str, program: Command, n: int) -> Answer:
        return run([*program, *inputs, "--out", venue.folder / f"{name}-{n}"], venue.threads)

    sides = [
        partial(side, "ours", [venue.metatrain, "adapt"]),
        partial(side, "theirs", script("side_adapt.py")),
    ]
    ours, theirs = alternate(sides, (venue.rounds + 1) // 2)
    work = "Adapting to ten dialogues, from process start to saved model, against a PyTorch script"
    return [Row("adapt", work, "s", column(ours), column(theirs), "≥ 3", highest(ours, theirs))]


def reply(venue: Venue) -> list[Row]:
    workers = ours, theirs = venue.ours(), venue.theirs("side_transformers.py")
    for worker in workers:
        worker.ask("load", path=venue.model())
        worker.settle()
    ours.ask("adapt", path=venue.unseen["ten"], count=0)  # no steps: the weights stay the same
    a, b = alternate([responding(venue, worker) for worker in workers], 2 * venue.rounds)
    if not venue.trained:
        venue.notes.append(
            "The replies are from random weights, and seldom end early: see --model."
        )
    work = "One hybrid reply, against `generate` for as many samples"
    return [Row("reply", work, "s", column(a), column(b), "≥ 3", peaks(ours, theirs))]


def evaluate(venue: Venue) -> list[Row]:
    """Race whole evaluations against an earlier release's, in fp32 and in bf16."""
    if not venue.release:
        raise RaceError("--release must name an earlier build of metatrain")
    options: Command = ["--model", venue.model(), "--data", venue.data or "", "--split=validation"]
    suite = f"--suite={venue.course.corpora[0]}", f"--limit={venue.course.targets}"

    def side(name: str, program: Command, n: int) -> Answer:
        out = venue.folder / f"eval-{name}-{n}"
        return run([*program, *options, *suite, "--out", out], venue.threads)

    ours = {
        precision: partial(side, precision, [venue.metatrain, "eval", "--cpu-precision", precision])
        for precision in ("fp32", "bf16")
    }
    sides = [ours["fp32"], partial(side, "release", [venue.release, "eval"]), ours["bf16"]]
    exact, theirs, rounded = alternate(sides, max(1, venue.rounds // 9), warmup=0)
    work = f"`eval` on {venue.course.targets} targets in {{}}, against an earlier release"
    return [
        Row(
            f"eval/{p}", work.format(p), "s", column(a), column(theirs), "≥ 1.5", highest(a, theirs)
        )
        for p, a in zip(ours, (exact, rounded), strict=True)
    ]


def tokenise(venue: Venue) -> list[Row]:
    texts, vocabulary = venue.folder / "texts.json", venue.model() / "tokenizer.json"
    workers = ours, theirs = venue.ours(), venue.theirs("side_tokenizers.py")
    count = ours.ask("gather", corpora=venue.course.corpora, data=venue.data or "", path=texts)[
        "texts"
    ]
    theirs.ask("gather", path=texts)
    for worker in workers:
        worker.settle()
    a, b = alternate(
        [asking(w, "tokenise", path=vocabulary) for w in workers], venue.few_rounds, warmup=0
    )
    if column(a, "checksum") != column(b, "checksum"):
        raise RaceError("the two tokenizers give different ids")
    work = f"Tokenising the corpora ({count:,} turns), against Hugging Face `tokenizers`"
    return [Row("tokenise", work, "s", column(a), column(b), "≥ 3", peaks(ours, theirs))]


def growth(name: str, work: str, small: list[Answer], large: list[Answer]) -> list[Row]:
    low, high = ([peak / MEGABYTE for peak in column(side, "peak")] for side in (small, large))
    return [
        Row(f"{name}/time", work, "s", column(small), column(large), LINEAR, scaling=True),
        Row(f"{name}/memory", "Its peak memory", "MB", low, high, LINEAR, scaling=True),
    ]


def corpus(venue: Venue) -> list[Row]:
    """Time the parts of `train` that see the whole corpus, on one copy of it and on ten."""
    configs = []
    with Worker([venue.driver], venue.threads) as worker:
        count = venue.read(worker)
        for copies in (1, 10):
            path = venue.folder / f"corpus-{copies}.jsonl"
            worker.ask("write", split="train", count=copies * count, path=path)
            only_ours = {
                "data": {"corpora": {"demo": 0}, "dialogues": [str(path)]},
                "train": {"steps": 1},
            }
            configs.append(venue.config(path.stem, venue.course.small | only_ours))
    program = venue.metatrain

    def side(which: int, n: int) -> Answer:
        out = venue.folder / f"run-{which}-{n}"
        return run([program, "train", "--config", configs[which], "--out", out], venue.threads)

    small, large = alternate([partial(side, 0), partial(side, 1)], venue.few_rounds, warmup=0)
    work = f"`train` on {count:,} dialogues: reading, the vocabulary, one step and saving"
    return growth("corpus", work, small, large)


def support(venue: Venue) -> list[Row]:
    steps = json.loads((venue.model() / "config.json").read_bytes())["settings"]["adapt"]["steps"]
    adapted: dict[str, Worker] = {}

    def side(size: str, _: int) -> Answer:
        worker = adapted[size] = venue.ours()  # a new process, for a peak of its own
        worker.ask("load", path=venue.model())
        return worker.ask("adapt", path=venue.unseen[size], count=steps) | {"peak": worker.peak()}

    small, large = alternate(
        [partial(side, "few"), partial(side, "many")], venue.few_rounds, warmup=0
    )
    a, b = alternate([responding(venue, adapted[size]) for size in ("few", "many")], venue.rounds)
    work = f"Adapting to {venue.course.support} dialogues and filling the memory"
    held, times = peaks(adapted["few"], adapted["many"]), (column(a), column(b))
    replying = Row(
        "support/reply", "One reply with that memory", "s", *times, LINEAR, held, scaling=True
    )
    return [*growth("support", work, small, large), replying]
