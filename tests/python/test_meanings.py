"""Arrays that mean more than their bytes get the right answer, or a refusal by name."""

import tracemalloc

import numpy as np
import pytest
import sylvite
from numpy.testing import assert_array_equal

# As Pillow's 1-bit pictures give them.
TRUTHS = np.array([[255, 0, 255], [0, 255, 0]], np.uint8).view(bool)
ONES = np.array([[1, 0, 1], [0, 1, 0]], np.uint8)
MAP = np.zeros((2, 3), np.float32)

# Each gives an output of the source's type, and takes its keywords.
OPS = {
    "reduce": lambda src, **more: sylvite.reduce(src, "max", **more),
    "normalize": lambda src, **more: sylvite.normalize(src, "inf", 9, **more),
    "convolve": lambda src, **more: sylvite.convolve(src, [[1, 1]], **more),
    "remap": lambda src, **more: sylvite.remap(src, MAP, MAP, **more),
    "plan": lambda src, **more: sylvite.Remap(src, MAP, MAP).run(src, **more),
    "resize": lambda src, **more: sylvite.resize(src, 5, 4, "nearest", **more),
    "pad": lambda src, **more: sylvite.pad(src, 1, **more),
    "pool": lambda src, **more: sylvite.pool(src[None, None], "max", 2, **more),
    "reorder": lambda src, **more: sylvite.reorder(
        src[None, None], "channels_first", "nc4hw4", **more
    ),
}


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def test_a_true_is_one_whatever_its_byte():
    assert sylvite.sum(TRUTHS) == sylvite.sum(TRUTHS.T) == sylvite.sum(memoryview(TRUTHS)) == (3,)
    assert sylvite.count_non_zero(TRUTHS) == 3
    assert sylvite.norm_diff(ONES, TRUTHS) == 0
    assert sylvite.sum(ONES * 2, mask=TRUTHS) == (6,)
    assert sylvite.integral(TRUTHS)[-1, -1] == 3
    assert_array_equal(sylvite.convolve(ONES, TRUTHS), sylvite.convolve(ONES, ONES))


@pytest.mark.parametrize("op", OPS.values(), ids=OPS)
def test_bool_counts_as_u8_and_is_no_output(op):
    assert_array_equal(op(TRUTHS), op(ONES), strict=True)
    with pytest.raises(TypeError, match="out is bool"):
        op(ONES, out=np.zeros(op(ONES).shape, bool))


@pytest.mark.parametrize("op", [OPS["reduce"], OPS["normalize"], OPS["convolve"], sylvite.integral])
def test_dtype_must_agree_with_out(op):
    out = op(ONES)
    assert op(ONES, dtype=out.dtype, out=out) is out
    with pytest.raises(ValueError, match=f"dtype is int16, but out is {out.dtype}"):
        op(ONES, dtype=np.int16, out=out)
    with pytest.raises(TypeError, match="dtype is bool"):
        op(ONES, dtype=bool)


def test_an_integral_takes_its_type_from_out():
    assert sylvite.integral(ONES, out=np.empty((3, 4), np.int32))[-1, -1] == 3


@pytest.mark.parametrize(
    "argument, call",
    [
        ("src", lambda hidden: sylvite.sum(hidden(ONES))),
        ("src", lambda hidden: OPS["pool"](hidden(ONES))),
        ("mask", lambda hidden: sylvite.sum(ONES, mask=hidden(ONES))),
        ("other", lambda hidden: sylvite.norm_diff(ONES, hidden(ONES))),
        ("map_y", lambda hidden: sylvite.remap(ONES, MAP, hidden(MAP))),
        ("map_x", lambda hidden: sylvite.Remap(ONES, hidden(MAP), MAP).run(ONES)),
        ("taps", lambda hidden: sylvite.convolve(ONES, hidden(ONES))),
        ("out", lambda hidden: sylvite.normalize(ONES, out=hidden(ONES.copy()))),
    ],
)
def test_a_masked_array_serves_only_with_nothing_masked(argument, call):
    assert_array_equal(call(np.ma.masked_array), call(np.asarray))
    with pytest.raises(ValueError, match=f"{argument} has masked elements.*mask="):
        call(lambda array: np.ma.masked_array(array, ONES))


def vast(dtype, *shape):
    return np.broadcast_to(np.zeros((), dtype), shape)


@pytest.mark.parametrize(
    "words, call",
    [
        ("src: the element type", lambda: sylvite.sum(vast(np.int64, 10**6, 10**6))),
        ("src: an image's shape", lambda: sylvite.sum(vast(np.uint8, *[10**3] * 4))),
        ("src is 1000000x1000000x1; the", lambda: OPS["convolve"](vast(">u2", 10**6, 10**6))),
        ("src is 1x1x1000000x1000000; the", lambda: OPS["pool"](vast(np.uint8, 10**6, 10**6))),
        ("src has 5 channels", lambda: sylvite.normalize(vast(np.uint8, 10**4, 10**4, 5))),
        ("taps has the shape", lambda: sylvite.convolve(ONES, vast(float, 10**6, 10**6))),
    ],
)
def test_what_no_copy_would_mend_is_refused_with_no_memory(words, call):
    tracemalloc.start()
    with pytest.raises((TypeError, ValueError), match=words):
        call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


@pytest.mark.parametrize(
    "call",
    [
        lambda: sylvite.convolve(np.zeros((4, 5), np.int32).T, [[1]]),
        lambda: sylvite.sum(ONES.T, mask=ONES),
        lambda: sylvite.Remap(ONES, MAP.astype(np.int16), MAP),
        lambda: sylvite.Remap(ONES, MAP, MAP.T),
    ],
)
def test_an_op_refuses_before_any_copy_is_filled(call, monkeypatch):
    monkeypatch.setattr(sylvite._libraries.Library, "copy", lambda *_: pytest.fail("it copied"))
    with pytest.raises((TypeError, ValueError)):
        call()


@pytest.mark.parametrize("op", OPS.values(), ids=OPS)
def test_torch_bools_give_u8(torch, op):
    got = op(torch.from_numpy(TRUTHS))
    assert got.dtype == torch.uint8
    assert_array_equal(got.numpy(), op(ONES))


def test_a_torch_view_gives_the_values_that_it_shows(torch):
    pairs = torch.complex(torch.zeros(2, 3), torch.ones(2, 3))
    for negated in (pairs.conj().imag, torch._neg_view(torch.ones(2, 3))):
        assert negated.is_neg()
        assert sylvite.sum(negated) == (-6,)
        sylvite.convolve(torch.ones(2, 3), [[4]], out=negated)
        assert negated.tolist() == [[4] * 3] * 2
    with pytest.raises(TypeError, match="src: the element type"):
        sylvite.sum(pairs.conj())


def test_out_is_refused_where_torchs_own_is(torch):
    src, leaf = torch.ones(2, 3), torch.zeros(2, 3, requires_grad=True)
    with torch.inference_mode():
        inferred = torch.zeros(2, 3)
        assert sylvite.convolve(src, [[2]], out=inferred).sum() == 12
    for out, words in [(leaf, "requires a gradient"), (inferred, "is an inference tensor")]:
        with pytest.raises(RuntimeError):
            torch.add(src, 1, out=out)
        with pytest.raises(ValueError, match=f"out {words}"):
            sylvite.convolve(src, [[3]], out=out)
    with pytest.raises(ValueError, match="out requires a gradient"):
        sylvite.sum(src, out=torch.zeros(1, dtype=torch.float64, requires_grad=True))
    with torch.no_grad():
        assert sylvite.convolve(src, [[3]], out=leaf) is leaf
    assert sylvite.sum(leaf) == sylvite.sum(leaf.T) == (18,)


def test_autograd_sees_that_out_was_overwritten(torch):
    weights, saved = torch.ones(2, 3, requires_grad=True), torch.ones(2, 3)
    loss = (weights * saved).sum()
    sylvite.convolve(torch.ones(2, 3), [[2]], out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
