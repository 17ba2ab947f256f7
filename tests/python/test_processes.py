"""Threads that outlive the program, and plans that go to other processes."""

import multiprocessing
import pickle
import subprocess
import sys

import numpy as np
import pytest
import sylvite
from numpy.testing import assert_array_equal

CAMERA = """
import threading, time
import numpy as np, sylvite
frame = np.ones((500, 500), np.float32)
plan = sylvite.Remap(frame, frame, frame)
def watch():
    while True:
        {call}
for _ in range(3):
    threading.Thread(target=watch, daemon=True).start()
time.sleep(0.1)
"""


@pytest.mark.parametrize(
    "call",
    ["plan.run(frame)", "sylvite.sum(frame.T)", "sylvite.pool(frame[None, None, ::-1], 'max', 2)"],
)
def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call(call):
    for _ in range(3):
        program = [sys.executable, "-c", CAMERA.format(call=call)]
        done = subprocess.run(program, capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("paired", [False, True])
def test_a_pickled_plan_gives_the_same_bits(paired):
    random = np.random.default_rng(1)
    region = random.integers(0, 256, (40, 90, 3), np.uint8)[:, 5:80]
    pairs = random.uniform(-5, 80, (30, 70, 2)).astype(np.float32)
    maps = [pairs] if paired else [pairs[..., 0], pairs[..., 1]]
    plan = sylvite.Remap(region, *maps, border_value=np.array([1, 2, 3]))
    expected = sylvite.remap(region, *maps, border_value=(1, 2, 3))
    pairs[...] = 0  # A plan does not need its maps once it is made.
    assert_array_equal(pickle.loads(pickle.dumps(plan)).run(region), expected)


def test_a_plan_goes_to_a_pool_of_processes():
    frames = [np.full((4, 4), value, np.uint8) for value in (3, 5)]
    plan = sylvite.Remap(frames[0], np.ones((1, 1, 2), np.float32))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert [frame.item() for frame in pool.map(plan.run, frames)] == [3, 5]
