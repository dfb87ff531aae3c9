"""What a race found, as Markdown or JSON."""

import json
import operator
import platform
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from statistics import median

MEGABYTE = 1e6


@dataclass
class Row:
    """Paired measurements of two sides. A scaling row's sides are the small job and the large."""

    name: str
    work: str
    unit: str
    first: list[float]
    second: list[float]
    target: str  # for the ratio, such as "≥ 1.5"; empty for none
    peaks: tuple[int, int] | None = None  # resident bytes
    scaling: bool = False
    ratios: list[float] = field(init=False)
    ratio: float = field(init=False)  # the median
    met: bool | None = field(init=False)

    def __post_init__(self) -> None:
        pairs = zip(self.first, self.second, strict=True)
        # Of times, the ratio says how many times faster we are; of a scaling row, the growth.
        self.ratios = [b / a if self.scaling or self.unit == "s" else a / b for a, b in pairs]
        self.ratio, self.met = median(self.ratios), None
        if self.target:
            sign, bound = self.target.split()
            self.met = {"≥": operator.ge, "≤": operator.le}[sign](self.ratio, float(bound))

    def cells(self) -> list[str]:
        spread = f"{min(self.ratios):.2f} to {max(self.ratios):.2f} ({len(self.ratios)})"
        return [
            self.work,
            *(f"{figure(median(side))} {self.unit}" for side in (self.first, self.second)),
            f"**{self.ratio:.2f}**",
            spread if len(self.ratios) > 1 else "",
            self.target + {True: ", met", False: ", missed", None: ""}[self.met],
            " / ".join(f"{peak / MEGABYTE:,.0f}" for peak in self.peaks or ()),
        ]


def figure(x: float) -> str:
    return f"{x:,.0f}" if x >= 100 else f"{x:#.3g}"


def machine(threads: int, kernels: str, go: str) -> dict[str, str]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return {
        "processor": next(names, platform.machine()),
        "threads": str(threads),
        "kernels": kernels,
        "go": go,
        **{package: version(package) for package in ("torch", "transformers", "tokenizers")},
    }


def as_json(rows: list[Row], notes: list[str], machine: dict[str, str]) -> str:
    return json.dumps({"machine": machine, "rows": list(map(asdict, rows)), "notes": notes})


def as_markdown(rows: list[Row], notes: list[str], machine: dict[str, str]) -> str:
    paragraphs = ["; ".join(f"{key}: {value}" for key, value in machine.items())]
    for scaling, sides in (
        (False, ["metatrain", "the other"]),
        (True, ["the job", "ten times it"]),
    ):
        if body := [row.cells() for row in rows if row.scaling == scaling]:
            head = ["work", *sides, "ratio", "range (pairs)", "target", "peak memory, MB"]
            lines = [head, ["---"] * len(head), *body]
            paragraphs.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
    if notes:
        paragraphs.append("\n".join(f"- {note}" for note in notes))
    return "\n\n".join(paragraphs)
