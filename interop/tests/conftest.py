"""Fixtures that run the built program."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUSINESSES = ROOT / "examples" / "businesses"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="session")
def metatrain() -> Path:
    """The program under test."""
    binary = shutil.which(os.environ.get("METATRAIN_BIN", ""))
    if binary is None:
        pytest.fail("build ./cmd/metatrain and set METATRAIN_BIN to its path")
    return Path(binary).resolve()


@pytest.fixture(scope="session")
def ours(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Any]:
    """A function that gives a new driver some requests, in fp32, and returns its last answer."""
    program = tmp_path_factory.mktemp("driver") / "driver"
    subprocess.run(["go", "build", "-o", program, "./interop/driver"], cwd=ROOT, check=True)

    def ask(*requests: dict[str, object]) -> object:
        lines = "\n".join(json.dumps(request, default=str) for request in requests)
        environment = os.environ | {"METATRAIN_RACE_PRECISION": "fp32"}
        answers = subprocess.check_output([program], input=lines.encode(), env=environment)
        return json.loads(answers.splitlines()[-1])

    return ask


@pytest.fixture(scope="module")
def bistro(metatrain: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A bot that books tables with tools. Its sentence encoder is downloaded."""
    out = tmp_path_factory.mktemp("models") / "bistro"
    support = ["--support", BUSINESSES / "bistro.jsonl", "--speaker=system"]
    subprocess.run([metatrain, "adapt", "--model", ENCODER, *support, "--out", out], check=True)
    return out


@pytest.fixture(scope="session", autouse=True)
def no_outside_trackers(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Keep test runs from a developer's own dashboards, and the clients from reporting home."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("MLFLOW_", "WANDB_", "LANGCHAIN_", "LANGSMITH_")):
                patch.delenv(name)
        patch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
        patch.setenv("DO_NOT_TRACK", "true")
        patch.setenv("WANDB_ERROR_REPORTING", "false")
        for name in ("WANDB_DIR", "WANDB_CONFIG_DIR", "WANDB_CACHE_DIR", "WANDB_DATA_DIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("wandb")))
        yield


# MLflow starts its telemetry on import, which comes before any fixture.
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
os.environ["WANDB_ERROR_REPORTING"] = "false"
