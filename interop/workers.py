"""The processes of a race, and their memory. Linux only, since it reads /proc.

A worker takes one JSON request a line, {"do": NAME, ...}, and answers with one JSON object. This
module stays clear of PyTorch: a child's peak memory starts from its parent's.
"""

import ctypes
import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

Answer = dict[str, Any]
Command = Sequence[str | Path]

DEVICE_VARIABLE = "METATRAIN_RACE_DEVICE"  # tells both sides where to compute: cpu or cuda
PRECISION_VARIABLE = "METATRAIN_RACE_PRECISION"  # of a side on the CPU, if not its default
TRACKERS = ("MLFLOW_", "WANDB_")  # not passed on: a race's runs are nothing for a dashboard


class RaceError(Exception):
    """A side failed, or the two did not do the same work."""


def environment(threads: int) -> dict[str, str]:
    counts = ("GOMAXPROCS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")
    return {
        "THP_MEM_ALLOC_ENABLE": "1",  # huge pages for PyTorch's tensors, as ours have
        "MALLOC_MMAP_MAX_": "0",  # with the next, freed tensors are reused and not faulted in anew
        "MALLOC_TRIM_THRESHOLD_": str(1 << 40),
        "HF_HUB_OFFLINE": "1",
        **{name: value for name, value in os.environ.items() if not name.startswith(TRACKERS)},
        **dict.fromkeys(counts, str(threads)),
    }


def script(name: str) -> Command:
    return [sys.executable, Path(__file__).with_name(name)]


class Worker:
    """A process that is stopped between requests, so that its idle threads cannot spin."""

    def __init__(self, command: Command, threads: int, precision: str = "") -> None:
        self.name = Path(command[-1]).name
        env = environment(threads) | {PRECISION_VARIABLE: precision}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
        )
        self.proc = Path("/proc", str(self.process.pid))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def ask(self, action: str, **arguments: object) -> Answer:
        assert self.process.stdin and self.process.stdout
        self.process.send_signal(signal.SIGCONT)
        self.process.stdin.write(
            json.dumps({"do": action, **arguments}, default=str).encode() + b"\n"
        )
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        if not line:
            raise RaceError(f"{self.name} failed at {action!r}")
        self.process.send_signal(signal.SIGSTOP)
        answer: Answer = json.loads(line)
        return answer

    def memory(self, field: str) -> int:
        """Return the bytes of a field of the process's status, such as VmHWM."""
        lines = (self.proc / "status").read_text().splitlines()
        return 1024 * next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))

    def settle(self) -> None:
        """Have the process give back what it no longer needs, and forget its peak so far."""
        self.ask("trim")
        (self.proc / "clear_refs").write_text("5")

    def peak(self) -> int:
        return self.memory("VmHWM")


def peaks(first: Worker, second: Worker) -> tuple[int, int]:
    return first.peak(), second.peak()


def run(command: Command, threads: int) -> Answer:
    """Time a whole process."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment(threads))
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = (
            time.perf_counter() - started,
            os.waitstatus_to_exitcode(status),
        )
        log.seek(0)
        output = log.read().decode(errors="replace").strip()
    if process.returncode != 0:
        raise RaceError(f"{' '.join(map(str, command))} failed:\n{output}")
    return {"seconds": seconds, "peak": 1024 * usage.ru_maxrss, "output": output}


class Side:
    """A worker's own end. Each request calls the method that it names."""

    def serve(self) -> None:
        answers, sys.stdout = sys.stdout, sys.stderr  # libraries print
        for line in sys.stdin:
            request = json.loads(line)
            print(
                json.dumps(getattr(self, request.pop("do"))(**request) or {}),
                file=answers,
                flush=True,
            )

    def trim(self) -> None:
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)
