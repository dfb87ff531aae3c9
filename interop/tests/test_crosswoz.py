"""CrossWOZ's scores, computed again with scikit-learn from the answers that eval saves."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from sklearn.metrics import accuracy_score, f1_score
from sklearn.preprocessing import MultiLabelBinarizer

ROOT = Path(__file__).parents[2]
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def write_corpus(data):
    """Copy the fixture, with some labels that no system can get right."""
    shutil.copytree(ROOT / "tasks/crosswoz/testdata", data)
    path = data / "crosswoz/test.json"
    dialogues = json.loads(path.read_text("utf-8"))
    for d in dialogues.values():
        d["messages"][1]["dialog_act"] += [["Inform", "景点", "名称", v] for v in ("甲园", "乙园")]
        d["messages"][3]["sys_state_init"]["地铁"] = {"出发地": "甲园"}
    path.write_text(json.dumps(dialogues), "utf-8")


def evaluate(metatrain, task, folder):
    """Return the scores, the truths and the answers of the multilingual matcher."""
    data, out = folder / "data", folder / "out"
    write_corpus(data)
    command = [metatrain, "eval", "--suite", f"crosswoz-{task}", "--data", data, "--out", out]
    command += ["--model", ENCODER, "--threads", "1"]
    subprocess.run(command, check=True, capture_output=True)
    overall = json.loads((out / "metrics.json").read_text("utf-8"))["overall"]
    lines = (out / "targets.jsonl").read_text("utf-8").splitlines()
    records = [json.loads(line) for line in lines]
    return (
        {name: score["value"] for name, score in overall.items()},
        [json.loads(r["reference"]) for r in records],
        [json.loads(r["replies"]["adapted"]["response"]) for r in records],
    )


def whole(acts):
    return ["|".join(act) for act in acts]


def delexicalised(acts):
    counts = Counter("|".join(a[:3] if a[0] in ("Inform", "Recommend") else a) for a in acts)
    return [f"{key}|{n}" for key, count in counts.items() for n in range(count)]


def micro_f1(truths, answers, items):
    truths, answers = [items(t) for t in truths], [items(a) for a in answers]
    labels = MultiLabelBinarizer().fit(truths + answers)
    return 100 * f1_score(labels.transform(truths), labels.transform(answers), average="micro")


def test_f1(metatrain, tmp_path):
    scores, truths, answers = evaluate(metatrain, "policy", tmp_path)
    for name, items in {"act_f1": whole, "delexicalised_f1": delexicalised}.items():
        assert 0 < scores[name] < 100
        assert scores[name] == pytest.approx(micro_f1(truths, answers, items))


def test_joint_accuracy(metatrain, tmp_path):
    scores, truths, answers = evaluate(metatrain, "dst", tmp_path)
    assert 0 < scores["joint_accuracy_from_acts"] < 100
    parts = {"joint_accuracy": "from_text", "joint_accuracy_from_acts": "from_acts"}
    for name, key in parts.items():
        true, said = ([str(sorted(s[key])) for s in states] for states in (truths, answers))
        assert scores[name] == pytest.approx(100 * accuracy_score(true, said))
