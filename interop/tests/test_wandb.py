"""Our requests agree with those that W&B's own client sends for the same run."""

import json
import re
import subprocess
import sys
from collections import defaultdict

import pytest
import wandb
import yaml

from runs import Program, points, record, train
from wandb_standin import StandIn

ACCOUNT = {"WANDB_API_KEY": "0123456789" * 4, "WANDB_ENTITY": "team", "WANDB_PROJECT": "trials"}
CLOCKS = ("_timestamp", "_runtime")


@pytest.fixture(scope="module")
def exchanges(metatrain, tmp_path_factory):
    """The requests of a training run, and those of the official client given the same run."""
    out = tmp_path_factory.mktemp("wandb") / "run"
    with StandIn() as ours, StandIn() as theirs, pytest.MonkeyPatch.context() as patch:
        program = Program(metatrain, {**ACCOUNT, "WANDB_BASE_URL": ours.url})
        said = program.run(*train(out, 12), "--set=track.tags.team=dialogue").stderr
        assert "warning" not in said and f"{ours.url}/team/trials/runs/" in said
        for name, value in {**ACCOUNT, "WANDB_BASE_URL": theirs.url}.items():
            patch.setenv(name, value)
        replay(out)
        ours.shutdown()
        theirs.shutdown()
    return ours.requests, theirs.requests


def replay(out):
    run = record(out)
    quiet = wandb.Settings(
        console="off", silent=True, disable_git=True, x_disable_stats=True, x_disable_meta=True
    )
    official = wandb.init(
        id=run["id"],
        name="run",
        job_type="train",
        group=f"run-{run['id']}",
        tags=["team:dialogue"],
        config={
            "seed": run["seed"],
            **yaml.safe_load((out / "record" / "config.yaml").read_text()),
        },
        settings=quiet,
    )
    steps = defaultdict(dict)
    for key, curve in points(out).items():
        for step, value in curve:
            steps[step][key] = value
    for step in sorted(steps):
        official.log(steps[step], step=step)
    official.finish()
    wandb.teardown()


def creation(requests):
    return next(r for r in requests if r.body.get("operationName") == "UpsertBucket")


def streams(requests):
    return [r for r in requests if r.path.endswith("/file_stream")]


def lines(requests, name):
    """A streamed file as the server puts it together, without the clocks."""
    content = {}
    for request in streams(requests):
        if chunk := request.body.get("files", {}).get(name):
            content.update(enumerate(map(json.loads, chunk["content"]), chunk["offset"]))
    assert sorted(content) == list(range(len(content)))
    assert all(isinstance(row[clock], float | int) for row in content.values() for clock in CLOCKS)
    return [
        {k: v for k, v in content[i].items() if k not in (*CLOCKS, "_wandb")}
        for i in sorted(content)
    ]


def selections(query):
    """The paths of the fields that a mutation asks for."""
    paths, stack, field = set(), [], ""
    for token in re.findall(r"\w+|[{}]", query[query.rindex(")") :]):
        if token == "{":
            stack.append(field)
        elif token == "}":
            stack = stack[:-1]
        else:
            field = token
            paths.add((*stack, field))
    return paths


def test_addresses_and_credentials(exchanges):
    ours, theirs = (
        {(r.path, r.authorization, r.content_type) for r in requests} for requests in exchanges
    )
    assert len(ours) == 2
    assert ours == theirs


def test_the_mutation_is_part_of_the_official_one(exchanges):
    ours, theirs = (creation(requests).body["query"] for requests in exchanges)
    for pattern in (r"\$(\w+): *([\w\[\]!]+)", r"(\w+): *\$(\w+)"):  # declarations, then arguments
        assert set() < set(re.findall(pattern, ours)) <= set(re.findall(pattern, theirs))
    assert set() < selections(ours) <= selections(theirs)


def test_the_run_and_its_config(exchanges):
    ours, theirs = (dict(creation(requests).body["variables"]) for requests in exchanges)
    our_config, their_config = json.loads(ours.pop("config")), json.loads(theirs.pop("config"))
    assert ours == {key: theirs[key] for key in ours}
    assert ours.keys() >= {key for key, value in theirs.items() if value} - {"program", "host"}
    del our_config["metatrain"], their_config["_wandb"]  # each client's notes on itself
    assert our_config == their_config
    assert our_config["train"]["value"]["steps"] == 12


def test_history_and_summary(exchanges):
    ours, theirs = (lines(requests, "wandb-history.jsonl") for requests in exchanges)
    assert ours == theirs
    assert sum("train/loss" in row for row in ours) == 12
    ours, theirs = (
        lines(streams_with_summary(requests)[-1:], "wandb-summary.json") for requests in exchanges
    )
    assert ours == theirs


def streams_with_summary(requests):
    return [r for r in streams(requests) if "wandb-summary.json" in r.body.get("files", {})]


def test_exit_state(exchanges):
    for requests in exchanges:
        last = streams(requests)[-1].body
        assert (last["complete"], last["exitcode"]) == (True, 0)


def test_wandb_offline_holds_a_run_back_until_sync(metatrain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WANDB_DIR")
    subprocess.run([sys.executable, "-m", "wandb", "offline"], check=True)
    with StandIn() as server:
        program = Program(metatrain, {**ACCOUNT, "WANDB_BASE_URL": server.url})
        program.run(*train(tmp_path / "run", 2))
        assert server.requests == []
        program.run("sync", tmp_path / "run")
        assert streams(server.requests)[-1].body["complete"]
        server.shutdown()
