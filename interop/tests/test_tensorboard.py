"""TensorBoard's own reader gets the points of the local record."""

import signal

import numpy as np
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from runs import ENDLESS, Program, points, record, steps_done, take_steps, train


def test_a_killed_and_resumed_run_has_each_point_once(metatrain, tmp_path):
    program, out = Program(metatrain), tmp_path / "run"
    for stop in (signal.SIGKILL, signal.SIGINT):
        process = program.start(tmp_path / "log", *train(out, ENDLESS), "--resume")
        try:
            take_steps(12, out, process)
        finally:
            process.send_signal(stop)
            process.wait()
    assert len(record(out)["resumed_at"]) == 1

    # Unless told not to, the reader hides points that a later, lower step supersedes.
    reader = EventAccumulator(
        str(out / "record" / "tensorboard"), {"scalars": 0}, purge_orphaned_data=False
    ).Reload()
    read = {
        tag: [(e.step, e.value) for e in reader.Scalars(tag)] for tag in reader.Tags()["scalars"]
    }
    assert read == {
        key: [(step, float(np.float32(v))) for step, v in curve]
        for key, curve in points(out).items()
    }
    assert [step for step, _ in read["train/loss"]] == list(range(1, steps_done(out) + 1))
    assert "validation/after" in read
