"""The pointwise ops, against NumPy and OpenCV."""

import cv2
import numpy as np
import pytest
import sylvite
from numpy.testing import assert_allclose, assert_array_equal
from sylvite import _pointwise

FOUR = ["uint8", "uint16", "int16", "float32"]
EXACT = {
    "add": np.add,
    "subtract": np.subtract,
    "abs_diff": lambda a, b: abs(a - b),
    "minimum": np.minimum,
    "maximum": np.maximum,
    "multiply": np.multiply,
}


def images(dtype, count=2):
    return np.random.default_rng(0).integers(1, 256, (count, 5, 7, 3)).astype(dtype)


def stored(values, dtype):
    if np.dtype(dtype).kind == "f":
        return values.astype(dtype)
    return np.clip(np.rint(values), np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


@pytest.mark.parametrize("name", EXACT)
@pytest.mark.parametrize("dtype", FOUR)
def test_a_binary_op_takes_an_array_or_numbers(name, dtype):
    op = getattr(sylvite, name)
    a, b = images(dtype)
    for other in (b, b[::-1], -70, np.float32(300), (1, 2, 3), [4.0, 5, 6], np.array([7, 8, 9])):
        wanted = stored(EXACT[name](a.astype(float), np.asarray(other, float)), dtype)
        assert_array_equal(op(a, other), wanted, strict=True)
    wanted = op(a, b)
    assert op(a, b, out=a) is a
    assert_array_equal(a, wanted)


@pytest.mark.parametrize("name", [*EXACT, "divide", "bitwise_and"])
def test_a_binary_op_names_its_operands(name):
    a = np.zeros((2, 2, 3), np.uint8)
    for error, cause, first, second in [
        (ValueError, "b has 2 numbers, but a has 3 channels", a, (1, 2)),
        (ValueError, "b must be one number, or one for each channel", a, []),
        (ValueError, "b is u16, but a is u8", a, a.astype(np.uint16)),
        (TypeError, "b must be an array, a number", a, [[1, 2], [3, 4]]),
        (TypeError, "b is None", a, None),
        (TypeError, "a is f64; it must be", a.astype(float), 1),
    ]:
        with pytest.raises(error, match=cause):
            getattr(sylvite, name)(first, second)


def test_each_other_op_passes_its_options_on():
    a, b = images("uint8")
    x, y = images("int16")
    real, mask, table = a.astype(float), a[..., 0] > 100, np.arange(256, dtype=np.float32) ** 2
    calls = {
        "divide": ((a, b, 50), cv2.divide(a, b, scale=50)),
        "add_weighted": ((a, 1.5, b, -0.5, 3), stored(real * 1.5 - b * 0.5 + 3, "uint8")),
        "bitwise_and": ((a, 0x0F), a & 0x0F),
        "bitwise_or": ((a, b), a | b),
        "bitwise_xor": ((x, -1), ~x),
        "bitwise_not": ((a,), ~a),
        "compare": ((x, 99.5, "Less"), (x < 99.5).astype(np.uint8) * 255),
        "in_range": ((a, 30, (250, 200, 220)), cv2.inRange(a, (30,) * 3, (250, 200, 220))),
        "select": ((mask, a, (1, 2, 3)), np.where(mask[..., None], a, np.uint8([1, 2, 3]))),
        "threshold": ((a, 99.5, "binary_inverted", 7), (a <= 99).astype(np.uint8) * 7),
        "convert": ((a, np.float16, 0.5, (0, 1, 2)), stored(real / 2 + (0, 1, 2), "float16")),
        "lookup": ((a, table), table[a]),
        "magnitude": ((x, -y, "l1", "uint8"), stored(x + y, "uint8")),
        "mix_channels": ((a, [2, 1, 0, -1]), cv2.cvtColor(a, cv2.COLOR_BGR2RGBA)),
        "to_gray": ((a, "bgr"), cv2.cvtColor(a, cv2.COLOR_BGR2GRAY)),
    }
    assert sorted([*calls, *EXACT]) == sorted(_pointwise.__all__)
    for name, (arguments, wanted) in calls.items():
        got = getattr(sylvite, name)(*arguments)
        assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape), name
        assert_allclose(got, wanted.astype(float), atol=name == "divide", err_msg=name)
        out = np.empty_like(got)
        assert getattr(sylvite, name)(*arguments, out=out) is out
        assert_array_equal(out, got)
    assert_allclose(sylvite.magnitude(x, y), np.hypot(x, y), rtol=1e-6, strict=True)
    assert_array_equal(sylvite.mix_channels(a, [1]), a[..., 1], strict=True)


def test_a_wrong_option_is_named():
    a = np.zeros((2, 2, 3), np.uint8)
    for error, cause, call in [
        (ValueError, "op is '>'; it must be one of equal", lambda: sylvite.compare(a, a, ">")),
        (TypeError, "level must be one number", lambda: sylvite.threshold(a, (1, 2, 3))),
        (TypeError, "scale must be a number", lambda: sylvite.convert(a, "float32", "2")),
        (ValueError, "table has 3 entries", lambda: sylvite.lookup(a, a[0, 0])),
        (TypeError, "channels must be a list", lambda: sylvite.mix_channels(a, "bgr")),
        (ValueError, "channels lists 5", lambda: sylvite.mix_channels(a, [0] * 5)),
        (ValueError, "the order rgba has 4", lambda: sylvite.to_gray(a, "rgba")),
    ]:
        with pytest.raises(error, match=cause):
            call()
