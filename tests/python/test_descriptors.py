"""What the module takes from the ops' descriptors."""

import inspect
import typing

import numpy as np
import pytest
import sylvite
from numpy.testing import assert_array_equal
from sylvite import _native, _pointwise

REAL_VALUES = {"abs_diff": lambda a, b: abs(a - b)}


def literals_in(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return list(typing.get_args(annotation))
    return [word for part in typing.get_args(annotation) for word in literals_in(part)]


def test_annotations_list_the_words_of_the_library():
    for op, options in _native.option_words().items():
        parameters = inspect.signature(getattr(sylvite, op)).parameters
        for option, words in options.items():
            offered = [word for word in words if word != "given"]
            assert literals_in(parameters[option].annotation) == offered, (op, option)


@pytest.mark.parametrize("name", _pointwise.__all__)
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32"])
def test_a_binary_op_takes_an_array_or_numbers(name, dtype):
    op = getattr(sylvite, name)
    a, b = np.random.default_rng(0).integers(0, 256, (2, 5, 7, 3)).astype(dtype)
    most = np.inf if dtype == "float32" else np.iinfo(dtype).max
    for other in (b, b[::-1], -70, np.float32(300), (1, 2, 3), [4.0, 5, 6]):
        wanted = np.minimum(REAL_VALUES[name](a.astype(float), np.asarray(other, float)), most)
        assert_array_equal(op(a, other), wanted.astype(dtype), strict=True)
    wanted = op(a, b)
    assert op(a, b, out=a) is a
    assert_array_equal(a, wanted)


@pytest.mark.parametrize("name", _pointwise.__all__)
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
