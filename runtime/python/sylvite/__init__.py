"""Image and tensor kernels, on NumPy arrays and DLPack tensors, with no copy.

An image has the shape (height, width) or (height, width, channels). The filters, `remap`,
`resize`, the warps and the moves take any number of channels, and the rest up to four. Every op
also takes:

out      an array to write, which is then returned; by default, a new one of the source's kind
stream   for CUDA: a PyTorch or CuPy stream, or its handle; by default, the source's current one
threads  for the CPU: the most threads to use; 0 is SYLVITE_THREADS, or every usable core

A wrong call raises ValueError, and a type or layout that an op does not offer raises TypeError.
The examples follow `import numpy as np` and `import sylvite`.
"""

from importlib.metadata import version as _version_of

from . import _pointwise
from ._filters import Remap, convolve, remap
from ._frames import preprocess, preprocess_placement, rgb_to_yuv, yuv_to_rgb
from ._geometry import Resize, flip, pad, resize, rotate, transpose, warp_affine, warp_perspective
from ._histograms import equalize, histogram, otsu_level
from ._pointwise import *  # noqa: F403
from ._reductions import integral, normalize, reduce, sqr_integral
from ._statistics import (
    abs_sum,
    count_non_zero,
    mean_std_dev,
    min_max,
    min_max_loc,
    norm,
    norm_diff,
    sqr_sum,
    sum,
)
from ._tensors import pool, pool_with_indices, reorder
from ._windows import (
    adaptive_threshold,
    box_blur,
    convolve_separable,
    dilate,
    erode,
    gaussian_blur,
    laplacian,
    median_blur,
    morphology,
    scharr,
    sobel,
)

__version__ = _version_of(__name__)

__all__ = [
    "Remap",
    "Resize",
    "abs_sum",
    "adaptive_threshold",
    "box_blur",
    "convolve",
    "convolve_separable",
    "count_non_zero",
    "dilate",
    "equalize",
    "erode",
    "flip",
    "gaussian_blur",
    "histogram",
    "integral",
    "laplacian",
    "mean_std_dev",
    "median_blur",
    "min_max",
    "min_max_loc",
    "morphology",
    "norm",
    "norm_diff",
    "normalize",
    "otsu_level",
    "pad",
    "pool",
    "pool_with_indices",
    "preprocess",
    "preprocess_placement",
    "reduce",
    "remap",
    "reorder",
    "resize",
    "rgb_to_yuv",
    "rotate",
    "scharr",
    "sobel",
    "sqr_integral",
    "sqr_sum",
    "sum",
    "transpose",
    "warp_affine",
    "warp_perspective",
    "yuv_to_rgb",
]
__all__ += _pointwise.__all__
