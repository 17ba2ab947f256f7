"""CUDA arrays and their streams, on the PTX emulator, with stand-ins for their libraries."""

import ctypes
import pickle
import sys

import device_arrays as device
import numpy as np
import pytest
import sylvite
from device_arrays import Foreign, last_launch_stream, log, on_stream
from numpy.testing import assert_array_equal

IMAGE = np.arange(12, dtype=np.uint8).reshape(3, 4)
CURRENT, GIVEN = 500, 600


@pytest.fixture(autouse=True)
def emulator(monkeypatch):
    try:
        ctypes.c_char.in_dll(ctypes.CDLL("libcuda.so.1"), "ptx_emulator_record")
    except (OSError, ValueError):
        pytest.skip("needs the PTX emulator")
    device.enter_context()
    for name, module in device.MODULES.items():
        monkeypatch.setitem(sys.modules, name, module)
    log.clear()


@pytest.fixture(params=[device.CuPyArray, device.TorchTensor])
def owned(request):
    return request.param


def test_an_op_runs_on_the_current_stream_of_its_source(owned):
    with on_stream(CURRENT):
        doubled = sylvite.convolve(owned(IMAGE), [[2]])
    assert last_launch_stream() == CURRENT
    assert {stream for _, stream in log} == {CURRENT}
    assert (f"export to {CURRENT}", CURRENT) in log
    assert type(doubled) is owned
    assert_array_equal(doubled.get(), 2 * IMAGE)


def test_the_default_stream_is_exported_by_dlpacks_name_for_it(owned):
    for kind in (owned, Foreign):
        assert sylvite.sum(kind(IMAGE)) == (66,)
        assert (last_launch_stream(), log.pop()) == (0, ("export to 1", 0))


def test_copies_fills_and_new_arrays_are_on_the_given_stream(owned):
    src, mask = owned(IMAGE.T), owned(np.ascontiguousarray(IMAGE.T > 5))
    with on_stream(CURRENT):
        out = sylvite.normalize(src, "inf", 22, mask=mask, stream=GIVEN)
    assert last_launch_stream() == GIVEN
    assert [stream for what, stream in log if what in ("allocate", "fill")] == [GIVEN] * 4
    # The library orders the given stream after its current one, on which both were being made.
    assert log.count((f"export to {GIVEN}", CURRENT)) == 2
    assert log.count(("keep for", GIVEN)) == (2 if owned is device.TorchTensor else 0)
    assert_array_equal(out.get(), np.where(IMAGE.T > 5, 2 * IMAGE.T, 0))


def test_a_strided_out_is_written_back_on_the_given_stream(owned):
    out = owned(np.zeros((4, 3), np.uint8).T)
    sylvite.convolve(owned(IMAGE), [[1]], out=out, stream=GIVEN)
    assert [stream for what, stream in log if what == "fill"] == [GIVEN] * 2
    assert_array_equal(out.get(), IMAGE)


PAIRS = np.ones((2, 2, 2), np.float32)
PLANES = IMAGE.reshape(1, 3, 2, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda place, **more: sylvite.convolve(place(IMAGE), [[1, 2]], **more),
        lambda place, **more: sylvite.convolve(place(IMAGE / np.float32(2)), [[0.5]], **more),
        lambda place, **more: sylvite.reorder(place(PLANES), "channels_first", "nc4hw4", **more),
        lambda place, **more: sylvite.pool(place(PLANES), "max", 2, **more),
        lambda place, **more: sylvite.reduce(place(IMAGE), **more),
        lambda place, **more: sylvite.resize(place(IMAGE), 7, 2, **more),
        lambda place, **more: sylvite.Resize(place(IMAGE), 7, 2).run(place(IMAGE), **more),
        lambda place, **more: sylvite.rotate(place(IMAGE), 90, **more),
        lambda place, **more: sylvite.yuv_to_rgb(place(IMAGE), "nv12", **more),
        lambda place, **more: sylvite.preprocess([place(IMAGE)] * 2, 3, 5, "nv12", **more),
        lambda place, **more: sylvite.integral(place(IMAGE), **more),
        lambda place, **more: sylvite.normalize(place(IMAGE), "inf", 22, **more),
        lambda place, **more: sylvite.remap(place(IMAGE), place(PAIRS), **more),
        lambda place, **more: sylvite.Remap(place(IMAGE), place(PAIRS)).run(place(IMAGE), **more),
    ],
)
def test_any_librarys_tensor_serves_with_out(call):
    expected = call(np.asarray)
    out = Foreign(np.zeros_like(expected))
    assert call(Foreign, out=out, stream=GIVEN) is out
    assert (last_launch_stream(), log[-1]) == (GIVEN, (f"export to {GIVEN}", 0))
    assert_array_equal(out.get(), expected)
    with pytest.raises(TypeError, match="give out="):
        call(Foreign)


def test_what_only_its_own_library_could_copy_is_refused():
    assert sylvite.sum(Foreign(IMAGE > 5)) == (6,)
    with pytest.raises(TypeError, match="src is bool, with a true that is not stored as 1"):
        sylvite.sum(Foreign(IMAGE.view(bool)))
    with pytest.raises(TypeError, match="src is a Foreign whose strides need a copy"):
        sylvite.sum(Foreign(IMAGE.T))
    with pytest.raises(TypeError, match="can be pickled only if"):
        pickle.dumps(sylvite.Remap(Foreign(IMAGE), Foreign(PAIRS)))


def test_a_cuda_plan_can_be_pickled(owned):
    plan = pickle.loads(pickle.dumps(sylvite.Remap(owned(IMAGE), owned(PAIRS))))
    assert plan.run(owned(IMAGE)).get().tolist() == [[5, 5], [5, 5]]


def test_a_value_is_refused_during_a_capture():
    src = Foreign(IMAGE)
    stream, graph = ctypes.c_void_p(GIVEN), ctypes.c_void_p()
    device.driver("cuStreamBeginCapture_v2", stream, 0)
    with pytest.raises(ValueError, match="being captured.*out="):
        sylvite.sum(src, stream=GIVEN)
    device.driver("cuStreamEndCapture", stream, ctypes.byref(graph))
