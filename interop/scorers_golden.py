"""Record what pycocoevalcap and sacreBLEU score, for the Go package eval.

    python interop/scorers_golden.py

writes eval/testdata/scorers.json. The sentences are written for this file, and aim at the
scorers' corners: repeats, case, odd spacing, empty and very short replies, orders with no match.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from pycocoevalcap.bleu.bleu import Bleu  # type: ignore[import-untyped, unused-ignore]
from pycocoevalcap.cider.cider import Cider  # type: ignore[import-untyped, unused-ignore]
from pycocoevalcap.rouge.rouge import Rouge  # type: ignore[import-untyped, unused-ignore]
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

GOLDEN = Path(__file__).resolve().parent.parent / "eval" / "testdata" / "scorers.json"

Pairs = Sequence[tuple[str, str]]  # a system's reply, then the true one

ENGLISH: dict[str, Pairs] = {
    "ordinary": [
        ("I need the ferry to the island at nine", "I need the early ferry to the island"),
        ("two adults and one bike please", "two adults and a dog please"),
        ("Yes that works for me", "yes that works for me, thanks"),
        ("how much is the return ticket?", "how much is the return ticket?"),
        ("thanks thanks thanks a lot", "thanks a lot for the help"),
        ("is there a later one", "can I pay on the boat"),
        ("the boat to the island and the bus to the town", "the bus to the town and the boat"),
    ],
    "too short": [
        ("book it", "please book it for the two of us on Friday morning"),
        ("on Friday morning please", "make that on Friday morning please if there is room"),
        ("no", "no"),
        ("ok", "no that is all I wanted"),
    ],
    "odd spacing": [
        ("two  spaces here and  there", "two spaces  here and  there"),
        (" padded on both sides ", "padded on both sides"),
        ("a\ttab and a\nline", "a tab and a line"),
        ("no\u00a0break and\x1cseparator", "no break and separator"),
        ("", "an empty reply"),
        ("an empty truth", ""),
        ("", "two  spaces"),
        ("café crème 🙂 s'il vous plaît", "un café 🙂 s'il vous plaît"),
    ],
    "no long match": [("red green blue pink", "green red pink blue"), ("so it is", "so it goes")],
    "no long reply": [("yes", "yes please"), ("not now", "not now"), ("ok", "k")],
    "no match": [("abc", "xyz"), ("def ghi", "uvw")],
    "nothing said": [("", "good morning"), ("", "good night")],
    "one target": [("see you on the pier at noon", "see you on the pier at one")],
}

CHINESE: dict[str, Pairs] = {
    "ordinary": [
        ("我想订明天早上去岛上的船票。", "请帮我订明天去岛上的船票，两个人。"),
        ("票价是35.5元，9:30开船。", "票价35.5元，9:45开船，别迟到！"),
        ("船上有WiFi吗？", "请问船上有没有WiFi？"),
        ("谢谢，再见！", "好的，谢谢你，再见。"),
        ("码头电话是555-0142。", "电话：555-0142，地址是“东港”3号门"),
        ("大约1-2小时,看风浪...", "1,000米要走15-20分钟……"),
    ],
    "mixed scripts": [
        (".5折 (today only), it's A/B-test 5.", "今天.5折(today only),it's A-B 5."),
        ("  评分4.5—很好☀～①号ＡＢ ", "评分 4.5 — 很好 ☀ ～ ① 号 ＡＢ"),
        ("𠮷野はい渡口&amp;$3#[a]_{b}", "𠮷野はい渡口 & $3 # [a] _ {b}"),
        ("", "没有回答"),
    ],
    "no long match": [("东南西北中", "南东北西中"), ("好的谢谢", "好的再见")],
    "no long reply": [("好", "好的"), ("可以", "可以的")],
    "no match": [("早上好呀朋友", "晚安"), ("不行", "可以")],
}


def score(pairs: Pairs, by_character: bool) -> dict[str, float]:
    """Score one domain's replies with the reference tools, on metatrain's scale."""
    replies, truths = [reply for reply, _ in pairs], [truth for _, truth in pairs]
    cut = BLEU(tokenize="zh").tokenizer if by_character else str
    written = {i: [cut(text)] for i, text in enumerate(replies)}
    wanted = {i: [cut(text)] for i, text in enumerate(truths)}
    if by_character:
        scorers = [BLEU(tokenize="zh", max_ngram_order=n) for n in range(1, 5)]
        bleus = [scorer.corpus_score(replies, [truths]).score for scorer in scorers]
    else:
        bleus = [100 * b for b in Bleu(4).compute_score(wanted, written, verbose=0)[0]]
    return {
        **{f"bleu{n}": bleu for n, bleu in enumerate(bleus, 1)},
        "rouge_l": 100 * float(Rouge().compute_score(wanted, written)[0]),
        "cider": 100 * float(Cider().compute_score(wanted, written)[0]),
        "chrf": CHRF().corpus_score(replies, [truths]).score,
    }


def golden() -> list[dict[str, object]]:
    return [
        {
            "name": f"{language}, {name}",
            "pairs": [list(pair) for pair in pairs],
            "scores": {k: round(v, 9) for k, v in score(pairs, language == "Chinese").items()},
        }
        for language, cases in (("English", ENGLISH), ("Chinese", CHINESE))
        for name, pairs in cases.items()
    ]


if __name__ == "__main__":
    lines = ",\n".join(json.dumps(case, ensure_ascii=False) for case in golden())
    GOLDEN.write_text(f"[\n{lines}\n]\n", encoding="utf-8")
