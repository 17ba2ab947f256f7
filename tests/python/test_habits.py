"""Calls as people really write them, and what a wrong one is told."""

import doctest
import inspect
import re
from fractions import Fraction
from importlib.metadata import version

import cv2
import numpy as np
import pytest
import sylvite
from numpy.testing import assert_allclose, assert_array_equal

RGB = np.random.default_rng(2).integers(0, 256, (40, 40, 3), np.uint8)
GRAY = RGB[..., 0].copy()
TENSOR = GRAY.reshape(1, 1, 40, 40)
GRID = np.meshgrid(np.arange(40) * 0.75, np.arange(40) * 0.5)
MAPS = [one.astype(np.float32) for one in GRID]
SHIFT = [[1, 0, 2], [0, 1, 3]]

# The ops that read around a pixel, with what they need beside a source.
AROUND = {
    "adaptive_threshold": (5,),
    "box_blur": (5,),
    "convolve": ([[1, 0, 1]],),
    "convolve_separable": ([0.5, 0.5], [1]),
    "dilate": (3,),
    "erode": (3,),
    "flip": (True,),
    "gaussian_blur": (5,),
    "laplacian": (),
    "median_blur": (3,),
    "morphology": ("open", 3),
    "pad": (),
    "remap": (*MAPS,),
    "resize": (40, 40),
    "rotate": (90,),
    "scharr": (1, 0),
    "sobel": (1, 0),
    "transpose": (),
    "warp_affine": (SHIFT,),
    "warp_perspective": ([*SHIFT, [0, 0, 1]],),
}
BINARY = "abs_diff add bitwise_and bitwise_or bitwise_xor divide maximum minimum multiply subtract"
GOOD_CALLS = {
    **{name: (GRAY,) for name in sylvite.__all__},
    **{name: (GRAY, *rest) for name, rest in AROUND.items()},
    **{name: (GRAY, GRAY) for name in [*BINARY.split(), "norm_diff"]},
    "Remap": (GRAY, *MAPS),
    "Resize": (GRAY, 8, 8),
    "add_weighted": (GRAY, 1, GRAY, 1),
    "compare": (GRAY, GRAY, "less"),
    "convert": (GRAY, np.float32),
    "in_range": (GRAY, 1, 2),
    "lookup": (GRAY, np.arange(256, dtype=np.uint8)),
    "magnitude": (*MAPS,),
    "mix_channels": (RGB, [2, 1, 0]),
    "pool": (TENSOR, "max", 2),
    "pool_with_indices": (TENSOR, "max", 2),
    "preprocess": (RGB, 8, 8),
    "preprocess_placement": (40, 40, 8, 8),
    "reorder": (TENSOR, "channels_first", "nc4hw4"),
    "rgb_to_yuv": (RGB, "nv12"),
    "select": (GRAY, GRAY, GRAY),
    "threshold": (GRAY, 9),
    "to_gray": (RGB,),
    "yuv_to_rgb": (GRAY[:30], "nv12"),
}
WRONG = [
    None,
    "text",
    [1, "a"],
    [[1], [2, 3]],
    2.5,
    10**30,
    np.zeros((3, 5, 2, 2, 2, 2, 2), np.uint8),
    GRAY[:7, :9],
]
FOREIGN_WORDS = re.compile(r"incompatible function|\bdst\b|options\.|context\.|::")


@pytest.mark.parametrize("name", GOOD_CALLS)
def test_a_wrong_value_in_any_place_is_refused_in_pythons_terms(name):
    op = getattr(sylvite, name)
    good = inspect.signature(op).bind(*GOOD_CALLS[name]).arguments
    op(**good)
    faults, refusals = [], 0
    for argument, parameter in inspect.signature(op).parameters.items():
        # A flag takes anything that Python can call true or false.
        for wrong in [] if parameter.annotation is bool else WRONG:
            try:
                op(**{**good, argument: wrong})
            except (TypeError, ValueError) as error:
                refusals += 1
                said = str(error)
                is_ours = said.startswith((name, argument)) or argument in said
                if FOREIGN_WORDS.search(said) or not is_ours:
                    faults.append(f"{argument}={wrong!r:.20}: {said:.150}")
    assert refusals > 0
    assert faults == []


@pytest.mark.parametrize("name", AROUND)
def test_out_may_be_the_source_or_overlap_it(name):
    op = getattr(sylvite, name)
    src = GRAY.astype(np.float32) if name in ("laplacian", "scharr", "sobel") else GRAY
    expected = op(src, *AROUND[name])
    same = src.copy()
    assert op(same, *AROUND[name], out=same) is same
    assert_array_equal(same, expected)
    taller = np.concatenate([src, src[:1]])
    assert_array_equal(op(taller[:-1], *AROUND[name], out=taller[1:]), expected)


def test_a_message_gives_shapes_in_numpys_order():
    with pytest.raises(ValueError, match=re.escape("out is (7, 9), but src is (40, 40)")):
        sylvite.box_blur(GRAY, 3, out=np.empty((7, 9), np.uint8))
    with pytest.raises(ValueError, match=re.escape("(1, 2, 2, 3); it must be (1, 20, 20, 3)")):
        sylvite.pool(RGB[None], "max", 2, order="channels_last", out=RGB[None, :2, :2].copy())
    with pytest.raises(ValueError, match=re.escape("regions[0] is 50x2 at (5, 0)")):
        sylvite.preprocess(RGB, 8, 8, regions=[(5, 0, 50, 2)])


@pytest.mark.parametrize("name", AROUND)
@pytest.mark.parametrize(("dtype", "channels"), [(np.uint8, 5), (np.float32, 8), (np.float64, 13)])
def test_each_of_many_channels_is_treated_on_its_own(name, dtype, channels):
    op = getattr(sylvite, name)
    dtype = np.float32 if name == "resize" else dtype
    src = np.random.default_rng(3).integers(0, 256, (40, 40, channels)).astype(dtype)
    expected = np.dstack([op(src[..., i], *AROUND[name]) for i in range(channels)])
    assert_allclose(op(src, *AROUND[name]), expected, rtol=1e-6, strict=True)
    out = src if expected.dtype == dtype else np.zeros_like(expected)[::-1]
    assert op(src, *AROUND[name], out=out) is out
    assert_allclose(out, expected, rtol=1e-6)


def test_many_channels_may_have_a_border_value_each():
    src = np.zeros((2, 2, 6), np.uint8)
    assert_array_equal(sylvite.pad(src, top=1, border_value=range(6))[0, 0], range(6))
    with pytest.raises(ValueError, match="pad: border_value has 4 numbers; src has 6 channels"):
        sylvite.pad(src, top=1, border_value=range(4))
    with pytest.raises(ValueError, match=r"out has the shape \(2, 2, 4\), but src has 6 channels"):
        sylvite.flip(src, out=np.zeros((2, 2, 4), np.uint8))


def test_float64_is_filtered_in_float64():
    src = 1 + np.random.default_rng(4).random((40, 40)) * 1e-9  # A float32 would be flat.
    assert_allclose(
        sylvite.convolve(src, [[0.1, 0.9]])[:, 1:], 0.1 * src[:, :-1] + 0.9 * src[:, 1:], rtol=1e-15
    )
    assert_allclose(sylvite.sobel(src, 1, 0), cv2.Sobel(src, -1, 1, 0), atol=1e-14, strict=True)
    assert_allclose(
        sylvite.gaussian_blur(src, sigma=2), cv2.GaussianBlur(src, (0, 0), 2), rtol=1e-14
    )
    assert_allclose(sylvite.box_blur(src, 15), cv2.blur(src, (15, 15)), rtol=1e-14)
    x, y = np.meshgrid(np.arange(39) + 0.5, np.arange(40))
    assert_allclose(sylvite.remap(src, x, y), (src[:, :-1] + src[:, 1:]) / 2, rtol=1e-15)


@pytest.mark.parametrize("axis", [0, 1, 2, -1])
def test_a_volume_is_reduced_along_any_axis(axis):
    volume = np.random.default_rng(5).integers(-1000, 3000, (9, 33, 140), np.int16)
    for src in (volume, volume[1:, ::2, :70], volume.T, volume[..., None]):
        assert_array_equal(sylvite.reduce(src, "max", axis=axis), src.max(axis), strict=True)
        assert_allclose(sylvite.reduce(src, "avg", axis=axis), src.mean(axis), rtol=1e-15)
    out = np.zeros(volume.sum(axis).shape[::-1], np.int32).T
    assert sylvite.reduce(volume, axis=axis, out=out) is out
    assert_array_equal(out, volume.sum(axis))
    with pytest.raises(ValueError, match="axis is 3, but src has 3 axes"):
        sylvite.reduce(volume, axis=3)


def test_maps_may_be_as_meshgrid_makes_them():
    expected = sylvite.remap(RGB, *MAPS)
    assert_array_equal(sylvite.remap(RGB, *GRID), expected)
    assert_array_equal(sylvite.remap(RGB, np.dstack(GRID)), expected)
    assert_array_equal(sylvite.Remap(RGB, *GRID).run(RGB), expected)
    assert_array_equal(sylvite.remap(RGB, *np.meshgrid(range(40), range(40))), RGB)


def test_anything_with_an_array_interface_is_an_image():
    class Picture:  # As Pillow's is.
        @property
        def __array_interface__(self):
            return {"shape": RGB.shape, "typestr": "|u1", "data": RGB.tobytes(), "version": 3}

    assert_array_equal(sylvite.flip(Picture(), vertical=True), RGB[::-1])
    with pytest.raises(ValueError, match="out is read-only"):
        sylvite.flip(RGB, out=Picture())


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("u8", np.uint8), ("s16", np.int16), ("f16", np.float16), ("F32", np.float32)],
)
def test_a_type_may_be_named_as_the_messages_name_it(name, dtype):
    converted = sylvite.convert(GRAY, name)
    assert converted.dtype == dtype
    assert_array_equal(converted, GRAY)


def test_a_whole_number_may_be_of_any_type():
    ones = np.ones((3, 3))
    assert_array_equal(
        sylvite.convolve(GRAY, ones, scale=9.0), sylvite.convolve(GRAY, ones, scale=9)
    )
    assert sylvite.resize(GRAY, np.int64(8), 40 / 4).shape == (10, 8)
    assert sylvite.pool(TENSOR, "max", np.array([2, 4]), stride=None).shape == (1, 1, 20, 10)
    assert sylvite.normalize(GRAY, "inf", Fraction(100)).max() == 100
    with pytest.raises(TypeError, match=r"convolve: scale is 9\.5; it must be an integer"):
        sylvite.convolve(GRAY, ones, scale=9.5)


def test_avg_and_average_are_one_word():
    assert_array_equal(sylvite.reduce(GRAY, "average"), sylvite.reduce(GRAY, "avg"))
    assert_array_equal(sylvite.pool(TENSOR, "avg", 2), sylvite.pool(TENSOR, "average", 2))


def test_the_version_is_the_packages():
    assert sylvite.__version__ == version("sylvite")


@pytest.mark.parametrize("name", sylvite.__all__)
def test_each_docstring_has_an_example_that_runs(name):
    names = {"np": np, "sylvite": sylvite}
    test = doctest.DocTestParser().get_doctest(getattr(sylvite, name).__doc__, names, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried > 0
    assert failed == 0
