"""Record what Hugging Face `tokenizers` does, for the Go package internal/tokenizer.

    python interop/tokenizer_golden.py

writes the character classes and the ids that its tests expect. The vocabulary behind the
ids, testdata/tokenizer.json, comes from `go test ./internal/tokenizer -run Pinned -update`.
"""

import json
import sys
from pathlib import Path

from tokenizers import Tokenizer, pre_tokenizers

PACKAGE = Path(__file__).resolve().parent.parent / "internal" / "tokenizer"

TEXTS = [
    "",
    " ",
    "Hello, how may I help you?",
    "I'd like the 9:45 ferry; we're 12 and they've paid, I'm sure it'll do, isn't it?",
    "I'M LOUD, IT'S 'quoted' and ''s o'clock 'll ' 'tis \n's",
    "hmmmmm hmmmmmm mmm aaaaaaa hahahahaha noooooooooo !!!!!!! ......",
    "<|endoftext|>",
    "stop<|endoftext|>go <|user|> and <|system|><|system|>",
    "  two before, three   between, two after  ",
    "tabs\t\tand\r\nlines\n\n next \n last\n",
    "no\u00a0break \u00a0 wide\u3000\u3000gap\u2028line\u0085next \u200bzero \ufeffmark",
    "\x00\x01 \x1b[31mred\x1c\x1f \x7f\u00ad",
    "café cafe\u0301 Straße ÅNGSTRÖM ĠĊ Ā",
    "请帮我订一张明天去南京的船票，两个人，预算300元。",
    "切符を二枚ください。표 두 장 주세요. два билета تذكرتان दो टिकट",
    "½ Ⅷ x² ٣٤ 3.14 1,000,000 4th B12",
    "👍🏽 👩\u200d🔧 🇳🇴 \U0010ffff \ufffd",
    "new in Unicode 16: a\u1c89b 1\U00010d402, and in 17: a\U00010940b",
    "https://example.org/a_b?c=d&e=%20#version #version",
    "ticket" * 40 + " " * 70 + "m" * 131,
]


def edges(lead: str) -> list[int]:
    """Return where the ranges of the characters that stay in one word with lead start and stop."""
    cutter = pre_tokenizers.ByteLevel(add_prefix_space=False)
    points = [c for c in range(sys.maxunicode + 1) if not 0xD800 <= c < 0xE000]
    inside: set[int] = set()
    for first in range(0, len(points), 512):
        batch = points[first : first + 512]
        words = cutter.pre_tokenize_str("".join(f"{lead}{chr(c)}\n" for c in batch))
        starts = {start for _, (start, _) in words}
        inside.update(c for i, c in enumerate(batch) if 3 * i + 1 not in starts)
    return sorted(inside ^ {c + 1 for c in inside})


def classes() -> str:
    return json.dumps({"letters": edges("a"), "numbers": edges("1")}) + "\n"


def golden() -> str:
    tokenizer = Tokenizer.from_file(str(PACKAGE / "testdata" / "tokenizer.json"))
    cases = []
    for text in TEXTS:
        words = tokenizer.pre_tokenizer.pre_tokenize_str(text)
        case = {
            "text": text,
            "words": [text[start:stop] for _, (start, stop) in words],
            "ids": tokenizer.encode(text).ids,
        }
        cases.append(json.dumps(case))
    return "[\n" + ",\n".join(cases) + "\n]\n"


if __name__ == "__main__":
    (PACKAGE / "testdata" / "classes.json").write_text(classes(), encoding="utf-8")
    (PACKAGE / "testdata" / "golden.json").write_text(golden(), encoding="utf-8")
