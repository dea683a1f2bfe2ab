"""The samples that the user gives."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping, Sequence

import numpy as np

from ..._results import Error
from ..graph import Graph, Input, Values
from ..storage import Array, is_integer, is_real
from .feeding import fits, shown_shape

# The path of a .npz file, or arrays by their names or places.
Given = str | Mapping[str | int, object]


def _read(given: Given) -> dict[str | int, Array]:
    if not isinstance(given, str):
        return {name: np.asarray(data) for name, data in given.items()}
    try:
        with np.load(given, allow_pickle=False) as archive:
            return dict(archive)
    except OSError as error:
        raise Error(f"{given}: cannot open: {error.strerror}") from error
    except (ValueError, TypeError, EOFError, AttributeError, zipfile.BadZipFile) as error:
        raise Error(f"{given}: this is no .npz file of arrays, as numpy.savez writes") from error


def find_input(graph: Graph, aliases: Mapping[str, str], key: str | int) -> Input:
    by_name = {each.name: each for each in graph.inputs}
    if isinstance(key, int):
        if key >= len(graph.inputs):
            raise Error(f"the first model has only the inputs {list(by_name)}")
        return graph.inputs[key]
    if not (found := by_name.get(key) or by_name.get(aliases.get(key, ""))):
        raise Error(f'the first model has no input "{key}"; it has {list(by_name)}')
    return found


def _converted(graph: Graph, wanted: Input, data: Array) -> Array:
    dtype = wanted.dtype
    if is_real(data.dtype) and wanted.name in graph.grids:
        return graph.as_stored(wanted.name, data)
    are_numbers = data.dtype.kind == "b" or is_integer(data.dtype) or is_real(data.dtype)
    if np.can_cast(data.dtype, dtype) or (
        are_numbers and (is_real(dtype) or (data.astype(dtype) == data).all())
    ):
        return np.asarray(data, dtype, order="C")
    raise Error(
        f'the input "{wanted.name}" takes {dtype}, which cannot hold this {data.dtype} data'
    )


def _samples_in(wanted: Input, data: Array) -> list[Array] | None:
    """None if it is one. Several are stacked, or joined along an axis that the model fixes."""
    if fits(data.shape, wanted):
        return None
    stated = wanted.shape or []
    if data.ndim and len(data) and fits(data.shape[1:], wanted):
        return [np.asarray(each) for each in data]
    batch = stated[0] if stated and isinstance(stated[0], int) else 0
    is_joined = batch and data.ndim and data.size and fits((batch, *data.shape[1:]), wanted)
    if is_joined and len(data) % batch == 0:
        return np.split(data, len(data) // batch)
    shapes = shown_shape(stated), list(data.shape)
    raise Error(f'the input "{wanted.name}" is {shapes[0]}, and cannot be {shapes[1]}')


def read_samples(graph: Graph, aliases: Mapping[str, str], given: Sequence[Given]) -> list[Values]:
    """An array that holds one sample goes with each of those that the others hold."""
    samples: list[Values] = []
    for each in given:
        single, several = {}, {}
        for key, raw in _read(each).items():
            wanted = find_input(graph, aliases, key)
            single[wanted.name] = data = _converted(graph, wanted, raw)
            if parts := _samples_in(wanted, data):
                several[wanted.name] = parts
        if len(counts := {len(parts) for parts in several.values()}) > 1:
            held = ", ".join(f'"{name}" {len(parts)}' for name, parts in several.items())
            raise Error(f"the inputs hold different numbers of samples: {held}")
        for place in range(max(counts, default=1)):
            samples.append(single | {name: parts[place] for name, parts in several.items()})
    return samples
