"""The library's refusals, with Python's names for its arguments, and shapes in NumPy's order."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")

_NAMES = {
    "dst": "out",
    "context.scratch": "stream",
    "options.pad_before": "padding",
    "reduce_tensor": "reduce",
    "Pool::plan": "pool",
    "Pool::run": "pool",
    "::plan": "",
    "::run": ".run",
    "context.": "",
    "options.": "",
}
_PATTERN = re.compile("|".join(rf"\b{re.escape(name)}\b" for name in _NAMES))
# Width by height. A region, which is followed by its corner, stays in the order that it was given.
_SIDES = re.compile(r"\b(\d+)x(\d+)\b")


def _translated(message: str) -> str:
    named = _PATTERN.sub(lambda found: _NAMES[found[0]], message)
    return named if " at (" in named else _SIDES.sub(r"(\2, \1)", named)


def in_python_terms(op: Callable[..., Result], *arguments: Any) -> Result:
    try:
        return op(*arguments)
    except (TypeError, ValueError) as error:
        error.args = (_translated(str(error)),)
        raise
