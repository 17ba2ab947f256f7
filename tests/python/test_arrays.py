"""Arrays as people really have them."""

import threading
import tracemalloc

import numpy as np
import pytest
import sylvite
from numpy.testing import assert_array_equal

BASE = np.random.default_rng(2).integers(0, 60000, (24, 30, 3)).astype(np.uint16)
SHAPES = {
    "region": lambda a: a[3:20, 5:17],
    "every other": lambda a: a[::2, ::3],
    "flipped": lambda a: a[::-1, ::-1],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "reversed channels": lambda a: a[..., ::-1],
    "one channel": lambda a: a[..., 1:2],
    "fortran": np.asfortranarray,
    "big-endian": lambda a: a.astype(">u2"),
    "unaligned": lambda a: np.frombuffer(bytearray(b"\0" + a.tobytes()), a.dtype, offset=1).reshape(
        a.shape
    ),
    "record field": lambda a: np.rec.fromarrays([a, a.astype("u1")])["f0"],
    "empty": lambda a: a[:0],
}


@pytest.mark.parametrize("name", SHAPES)
def test_any_strides_are_read_and_written(name):
    src = SHAPES[name](BASE)
    assert sylvite.sum(src) == tuple(src.sum((0, 1), np.float64))
    out = SHAPES[name](np.zeros_like(BASE))
    assert sylvite.convolve(src, [[1]], scale=2, out=out) is out
    assert_array_equal(out, src // 2)
    assert_array_equal(sylvite.convolve(src, [[1]]), src)


def test_read_only_and_broadcast_arrays_are_read_and_never_written():
    frozen = np.frombuffer(BASE.tobytes(), np.uint16).reshape(BASE.shape)
    assert sylvite.norm(frozen, "inf") == BASE.max()
    assert sylvite.sum(np.broadcast_to(np.uint8(3), (5, 7))) == (105,)
    with pytest.raises(ValueError, match="out is read-only"):
        sylvite.normalize(BASE, out=frozen)


def test_a_region_is_not_copied():
    frame = np.ones((1080, 1920), np.uint8)
    frame.flags.writeable = False
    tracemalloc.start()
    assert sylvite.sum(frame[10:1010, 100:1100]) == (1e6,)
    assert tracemalloc.get_traced_memory()[1] < 100_000
    tracemalloc.stop()


def test_any_dlpack_tensor_serves():
    class Foreign:
        __dlpack__ = staticmethod(BASE.__dlpack__)
        __dlpack_device__ = staticmethod(BASE.__dlpack_device__)

    assert sylvite.min_max(Foreign()) == (BASE.min(), BASE.max())
    assert_array_equal(sylvite.reduce(Foreign(), "max")[0], BASE.max(0))


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_torch_tensors_stay_on_their_device(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    src = torch.randn(2, 8, 30, 41, device=device)
    stream = torch.cuda.current_stream() if device == "cuda" else None
    assert torch.equal(
        sylvite.pool(src, "max", 3, stride=2, stream=stream), torch.max_pool2d(src, 3, 2)
    )
    plane = src[0, 0].T
    assert sylvite.min_max(plane, mask=plane > 0, stream=stream) == (
        plane[plane > 0].min(),
        plane.max(),
    )
    assert sylvite.integral(plane, stream=stream).dtype == torch.float64


@pytest.mark.parametrize(
    "error, words, call",
    [
        (TypeError, "src: the element type is not u8", lambda: sylvite.sum(np.ones((2, 2), int))),
        (TypeError, "src is a list", lambda: sylvite.sum([[1]])),
        (TypeError, "not an array of numbers", lambda: sylvite.sum(np.array([["a"]]))),
        (ValueError, "src: an image's shape", lambda: sylvite.integral(np.ones(4, np.uint8))),
        (TypeError, "integral: src has 3 channels", lambda: sylvite.integral(BASE)),
        (
            ValueError,
            r"sum: mask is \(2, 2\)",
            lambda: sylvite.sum(BASE, mask=np.ones((2, 2), bool)),
        ),
        (ValueError, "norm is 'l3'; it must be one of", lambda: sylvite.norm(BASE, "l3")),
        (ValueError, "must be finite", lambda: sylvite.convolve(BASE, [[np.inf]])),
        (ValueError, "height", lambda: sylvite.pool(BASE[None], "max", (31, 1))),
        (TypeError, "stream must be", lambda: sylvite.sum(BASE, stream="main")),
    ],
)
def test_errors_name_their_cause(error, words, call):
    with pytest.raises(error, match=words):
        call()


def test_other_threads_run_during_a_call():
    src, out = np.ones((1500, 1500), np.float32), np.zeros((1500, 1500), np.float32)
    taps = np.arange(961).reshape(31, 31)
    worker = threading.Thread(target=lambda: sylvite.convolve(src, taps, out=out, threads=1))
    saw_it_half_done = False
    worker.start()
    while worker.is_alive():
        saw_it_half_done |= bool(out[0, 0] != 0 and out[-1, -1] == 0)
    assert saw_it_half_done
