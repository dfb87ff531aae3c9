"""The official client reads our runs back from a real MLflow server."""

import hashlib
import json
import signal
from pathlib import Path

import pytest
import yaml
from mlflow import MlflowClient

from mlflow_server import Server
from runs import (
    ENDLESS,
    PRIVATE,
    Program,
    own_dialogues,
    points,
    record,
    steps_done,
    take_steps,
    train,
    wait_until,
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("mlflow"))
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture(scope="module")
def program(metatrain, server):
    return Program(
        metatrain, {"MLFLOW_TRACKING_URI": server.url, "MLFLOW_EXPERIMENT_NAME": "trials"}
    )


@pytest.fixture(scope="module")
def client(server):
    return MlflowClient(server.url)


@pytest.fixture(scope="module")
def trained(program, tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "trained"
    said = program.run(
        *train(out, 20), "--set=track.tags.team=dialogue", "--set=track.send_checkpoint=true"
    ).stderr
    assert "tracking at http" in said and "warning" not in said
    return out


def search(client, folder):
    experiment = client.get_experiment_by_name("trials")
    if experiment is None:
        return []
    return client.search_runs(
        [experiment.experiment_id], f"tags.`metatrain.id` = '{record(folder)['id']}'"
    )


def remote(client, folder, status):
    """The one run on the server for a folder, checked to have its status and just its points."""
    (run,) = search(client, folder)
    history = {key: client.get_metric_history(run.info.run_id, key) for key in run.data.metrics}
    assert (
        {key: sorted((m.step, m.value) for m in curve) for key, curve in history.items()}
        == points(folder)
        != {}
    )
    assert run.info.status == status
    return run


def artifacts(client, run, folder):
    folder.mkdir()
    root = Path(client.download_artifacts(run.info.run_id, "", str(folder)))
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file()
    }


def leaves(config, prefix=""):
    for key, value in config.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def test_a_training_run(client, trained, tmp_path):
    run = remote(client, trained, "FINISHED")
    assert [step for step, _ in points(trained)["train/loss"]] == list(range(1, 21))
    assert {
        "train/grad_norm",
        "train/rate",
        "train/tokens_per_second",
        "validation/before",
    } <= run.data.metrics.keys()
    assert any(
        key.startswith("validation/demo.") and key.endswith("/after") for key in run.data.metrics
    )
    assert (run.info.run_name, run.data.tags["team"]) == ("trained", "dialogue")

    config = dict(leaves(yaml.safe_load((trained / "record" / "config.yaml").read_text())))
    params = {
        k: v if isinstance(config[k], str) else yaml.safe_load(v)
        for k, v in run.data.params.items()
    }
    assert params == config and params["train.steps"] == 20

    expected = {name: trained / "record" / name for name in ("config.yaml", "report.html")}
    expected |= {f"model/{path.name}": path for path in (trained / "best").glob("[!.]*")}
    assert artifacts(client, run, tmp_path / "got") == {
        name: path.read_bytes() for name, path in expected.items()
    }


def test_an_evaluation_has_its_scores_and_its_parent(program, client, trained, tmp_path):
    out = tmp_path / "scores"
    program.run("eval", "--model", trained, "--suite=demo", "--limit=8", "--out", out)
    run = remote(client, out, "FINISHED")
    assert run.data.tags["mlflow.parentRunId"] == search(client, trained)[0].info.run_id
    assert (
        run.data.metrics["eval/bleu1"]
        == json.loads((out / "metrics.json").read_text())["overall"]["bleu1"]["value"]
    )
    files = artifacts(client, run, tmp_path / "got")
    assert files["targets.jsonl"] == (out / "targets.jsonl").read_bytes()
    assert b"true reply" in files["report.html"]


@pytest.mark.parametrize(
    "verb", [["adapt", "--support"], ["eval", "--dialogues"]], ids=lambda verb: verb[0]
)
def test_own_dialogues_leave_only_on_request(program, client, trained, tmp_path, verb):
    out, mine = tmp_path / "out", own_dialogues(tmp_path, "酒店")
    program.run(*verb, mine, "--model", trained, "--out", out, "--track=send_checkpoint=true")
    run = remote(client, out, "FINISHED")
    assert run.data.tags["mlflow.parentRunId"] == search(client, trained)[0].info.run_id
    (data,) = client.get_run(run.info.run_id).inputs.dataset_inputs
    assert (
        json.loads(data.dataset.source)["sha256"] == hashlib.sha256(mine.read_bytes()).hexdigest()
    )

    def quoted(folder):
        return any(
            PRIVATE.encode() in content
            for content in artifacts(client, run, tmp_path / folder).values()
        )

    assert not quoted("before")
    program.run("sync", out, "--track=send_dialogues=true")
    assert quoted("after")


def test_a_failure_shows(program, client, tmp_path):
    out = tmp_path / "diverged"
    process = program.start(tmp_path / "log", *train(out, 20), "--set=train.rate=1e30")
    assert process.wait() == 1
    remote(client, out, "FAILED")


def test_files_for_a_bucket_and_a_deleted_run_fail_no_sync(program, client, tmp_path):
    out = tmp_path / "run"
    experiment = client.create_experiment("bucket", artifact_location="s3://bucket/runs")
    program.run(*train(out, 2), "--set=track.offline=true", "--set=track.mlflow.experiment=bucket")
    assert "but no files" in program.run("sync", out).stderr
    (run,) = client.search_runs([experiment])
    assert run.info.status == "FINISHED" and "train/loss" in run.data.metrics

    client.delete_run(run.info.run_id)
    for receipt in (out / "record" / "sent").iterdir():
        receipt.unlink()
    assert "has been deleted" in program.run("sync", out).stderr
    assert client.search_runs([experiment]) == []


def test_killing_the_server_and_the_run_loses_and_doubles_nothing(
    program, server, client, tmp_path
):
    out, log, unlucky = tmp_path / "endless", tmp_path / "log", tmp_path / "unlucky"
    endless = train(out, ENDLESS)

    def is_live():
        return steps_done(out) > 0 and any(
            r.info.status == "RUNNING" and r.data.metrics for r in search(client, out)
        )

    process = program.start(log, *endless)
    try:
        wait_until(is_live, process)
        server.kill()
        wait_until(lambda: "warning: MLflow" in log.read_text(), process)
        take_steps(10, out, process)
        process.send_signal(signal.SIGSTOP)  # to leave the cores to the server's start
        assert "metatrain sync" in program.run(*train(unlucky, 10)).stderr
        server.start()
        process.send_signal(signal.SIGCONT)
        wait_until(lambda: "has caught up" in log.read_text(), process)
        take_steps(1, out, process)
        process.kill()
        process.wait()

        program.run("sync", tmp_path)
        remote(client, unlucky, "FINISHED")
        first = remote(client, out, "KILLED")

        process = program.start(log, *endless, "--resume")
        wait_until(is_live, process)
        take_steps(10, out, process)
        process.send_signal(signal.SIGINT)
        process.wait()
    finally:
        process.kill()

    for receipt in (out / "record" / "sent").iterdir():  # so that everything is sent a second time
        receipt.unlink()
    program.run("sync", out)
    assert remote(client, out, "KILLED").info.run_id == first.info.run_id
    assert [step for step, _ in points(out)["train/loss"]] == list(range(1, steps_done(out) + 1))
