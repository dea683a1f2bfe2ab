"""Hands the first model's tensors to the second."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from ..._results import Error
from ..graph import Data, Graph, Input, Shape, Values
from ..layouts import orders_of
from ..storage import Array


def shown_shape(shape: Shape) -> str:
    return "[" + ",".join("?" if size is None else str(size) for size in shape) + "]"


def fits(sizes: tuple[int, ...] | list[int], wanted: Input) -> bool:
    return wanted.shape is None or (
        len(sizes) == len(wanted.shape)
        and all(a == b or not isinstance(b, int) for a, b in zip(sizes, wanted.shape, strict=True))
    )


def as_input(
    first: Graph, name: str, data: Data, wanted: Input, store: Callable[[str, Array], Array]
) -> Array:
    """`store` gives what the second model's input holds of some reals."""
    is_complex = data.dtype.kind == "c"
    reals = data if is_complex else first.reals(name, data)
    for order in orders_of(reals.ndim):
        if fits((moved := reals.transpose(order)).shape, wanted):
            stored = moved.astype(wanted.dtype) if is_complex else store(wanted.name, moved)
            return np.asarray(stored, order="C")
    raise Error(
        f'the input "{name}" is {list(data.shape)}, which does not fit the second model\'s '
        f'"{wanted.name}", {shown_shape(wanted.shape or [])}'
    )


def second_inputs(
    first: Graph,
    values: Values,
    second: Graph,
    sources: Mapping[str, str],
    store: Callable[[str, Array], Array] | None = None,
) -> Values:
    return {
        each.name: as_input(first, name, values[name], each, store or second.as_stored)
        for each in second.inputs
        for name in [sources[each.name]]
    }
