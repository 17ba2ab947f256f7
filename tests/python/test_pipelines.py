"""The modules of tests/pipelines/special_definitions.cpp, whose folder is on the path."""

import inspect

import numpy as np
import pytest
import sylvite
from numpy.testing import assert_array_equal
from special_0 import special_0 as defects
from special_2 import special_2 as own_formula

FRAME, GOLDEN = np.random.default_rng(0).integers(0, 4000, (2, 30, 70), np.uint16)


class Exporter:
    """An array of some other library."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__


def marks_of(frame, golden, level):
    smooth = sylvite.convolve(frame, np.outer([1, 2, 1], [1, 2, 1]), scale=16)
    return sylvite.compare(sylvite.abs_diff(smooth, golden), level, "greater")


def test_it_returns_each_output_and_takes_them_back():
    assert list(inspect.signature(defects).parameters)[:4] == ["frame", "golden", "level", "out"]
    marks, area, slope = defects(FRAME, GOLDEN, 300)
    assert_array_equal(marks, marks_of(FRAME, GOLDEN, 300), strict=True)
    assert_array_equal(area, [float(np.count_nonzero(marks))], strict=True)
    again = defects(FRAME, golden=GOLDEN, level=np.uint16(900), out=(marks, area, slope), threads=1)
    assert all(new is old for new, old in zip(again, (marks, area, slope), strict=True))
    assert_array_equal(marks, marks_of(FRAME, GOLDEN, 900))


def test_one_output_is_returned_as_itself():
    rgb, gain = np.full((4, 5, 3), (7, 3, 2), np.uint16), np.full((4, 5), 1.5, np.float32)
    assert_array_equal(own_formula(rgb, gain, 1), np.full((4, 5, 2), (6, 4), np.int32), strict=True)
    assert own_formula(rgb[:0], gain[:0], 1).shape == (0, 5, 2)


@pytest.mark.parametrize(
    "seen",
    [
        np.asfortranarray,
        lambda a: a.astype(">u2"),
        lambda a: a[::-1].copy()[::-1],
        Exporter,
        memoryview,
    ],
)
def test_any_layout_serves(seen):
    marks = np.zeros((70, 30), np.uint8).T
    defects(seen(FRAME), seen(GOLDEN), 300, out=(marks, None, None))
    assert_array_equal(marks, marks_of(FRAME, GOLDEN, 300))


def test_a_wrong_call_is_named():
    locked = np.zeros((30, 70), np.uint8)
    locked.flags.writeable = False
    for error, cause, arguments, out in [
        (
            ValueError,
            r"golden is \(29, 70\), but frame is \(30, 70\)",
            (FRAME, GOLDEN[1:], 0),
            None,
        ),
        (ValueError, "frame is f64 with 1 channels; it must be u16", (FRAME / 1, GOLDEN, 0), None),
        (TypeError, "golden is None", (FRAME, None, 0), None),
        (TypeError, "level must be a number", (FRAME, GOLDEN, "300"), None),
        (ValueError, r"it must be \(marks, area, slope\)", (FRAME, GOLDEN, 0), locked),
        (ValueError, "out is read-only", (FRAME, GOLDEN, 0), (locked, None, None)),
        (ValueError, "slope is u16", (FRAME, GOLDEN, 0), (None, None, FRAME.copy())),
    ]:
        with pytest.raises(error, match=cause):
            defects(*arguments, out=out)
