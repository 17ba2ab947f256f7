"""Calls a pipeline. Its module's generated __init__.py gives the names and the documentation."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._call import AS_IMAGE, AS_VALUES, Call
from ._libraries import Held
from ._messages import in_python_terms
from ._pipeline_library import DTYPES, Argument, call
from ._types import Stream


def _run(arguments: Any, run: tuple[int, int, bool]) -> None:
    call("sylvite_run", arguments, *run)


class Pipeline:
    def __init__(self, name: str, arguments: Sequence[tuple[str, str]]) -> None:
        """Each argument is its name, and its kind as runtime/ops/pipeline_plan.h has it."""
        self._name = name
        self._arguments = arguments
        self._written = [i for i, (_, kind) in enumerate(arguments) if kind in ("output", "values")]
        self._read = [i for i in range(len(arguments)) if i not in self._written]

    def run(self, given: Sequence[Any], out: Held, stream: Stream, threads: int) -> Held:
        values = dict(zip(self._read, given, strict=True))
        first = next(i for i in self._read if self._arguments[i][1] == "input")
        arrays: Call[Any] = Call(values[first], stream, threads, argument=self._arguments[first][0])
        flat = (Argument * len(self._arguments))()
        views: list[Any] = [arrays.src]  # They keep their arrays alive.
        flat[first] = views[0].argument
        for i, value in values.items():
            name, kind = self._arguments[i]
            if kind == "number":
                flat[i].number = self._number(name, value)
            elif i != first:
                views.append(arrays.read(value, name, AS_VALUES if kind == "table" else AS_IMAGE))
                flat[i] = views[-1].argument

        wanted = type(flat)(*flat)
        in_python_terms(call, "sylvite_describe_outputs", wanted)
        results = []
        for i, own in zip(self._written, self._outs(out), strict=True):
            like = wanted[i]
            is_values = self._arguments[i][1] == "values"
            image = (like.height, like.width) + ((like.channels,) if like.channels > 1 else ())
            dtype = DTYPES[like.type] if own is None else None
            axes = AS_VALUES if is_values else AS_IMAGE
            views.append(arrays.output(own, (like.width,) if is_values else image, dtype, axes))
            flat[i] = views[-1].argument
            results.append(arrays.out)
        arrays.run(_run, flat)
        return results[0] if len(results) == 1 else tuple(results)

    def _number(self, name: str, value: Any) -> float:
        if isinstance(value, np.ndarray) and value.size == 1:  # Such as another call's statistic.
            value = value.item()
        if not isinstance(value, int | float | np.integer | np.floating):
            raise TypeError(f"{self._name}: {name} must be a number")
        return float(value)

    def _outs(self, out: Held) -> Sequence[Held]:
        """One for each output, or None for a new one."""
        if out is None:
            return [None] * len(self._written)
        outs = out if isinstance(out, tuple | list) else [out]
        if len(outs) != len(self._written):
            names = ", ".join(self._arguments[i][0] for i in self._written)
            raise ValueError(f"{self._name}: out has {len(outs)} arrays; it must be ({names})")
        return outs
