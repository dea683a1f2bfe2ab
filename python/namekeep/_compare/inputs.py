"""What both models are fed."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator, Mapping

import numpy as np

from .._results import Error
from .graph import Array, Graph, Input, Values
from .layouts import orders_of
from .process import Job

# For a dynamic size other than the first, tried in turn until the model runs.
FREE_SIZES = (16, 64, 224, 1)

# Of each look-up: which operands are the indices and the table.
_LOOK_UPS = {"Gather": (1, 0), "GATHER": (1, 0), "EMBEDDING_LOOKUP": (0, 1)}
_MOVES = {"cast", "expand", "expand_dims", "flatten", "identity", "reshape", "squeeze", "unsqueeze"}
_ARITHMETIC = {"add", "div", "mul", "sub", "maximum", "minimum", "max", "min"}


def shown_shape(shape: list[int | str | None]) -> str:
    return "[" + ",".join("?" if size is None else str(size) for size in shape) + "]"


def _fits(sizes: tuple[int, ...] | list[int], wanted: Input) -> bool:
    return wanted.shape is None or (
        len(sizes) == len(wanted.shape)
        and all(a == b or not isinstance(b, int) for a, b in zip(sizes, wanted.shape, strict=True))
    )


def _read_arrays(given: str | dict[str, object]) -> Values:
    if not isinstance(given, str):
        return {name: np.asarray(data) for name, data in given.items()}
    try:
        with np.load(given, allow_pickle=False) as archive:
            return dict(archive)
    except OSError as error:
        raise Error(f"{given}: cannot open: {error.strerror}") from error
    except (ValueError, TypeError, EOFError, AttributeError, zipfile.BadZipFile) as error:
        raise Error(f"{given}: this is no .npz file of arrays, as numpy.savez writes") from error


class InputMaker:
    """Makes the first model's inputs. `aliases` are further names for them.

    `ranges` has what the second model can hold of those that it quantises.
    """

    def __init__(
        self,
        job: Job,
        graph: Graph,
        partners: Mapping[str, Input],
        aliases: Mapping[str, str],
        ranges: Mapping[str, tuple[float, float]],
    ) -> None:
        self._job, self._graph, self._partners = job, graph, partners
        self._inputs = {each.name: each for each in graph.inputs}
        self._aliases, self._ranges = aliases, ranges
        self._given = {self._find(k): v for k, v in _read_arrays(job.inputs).items()}
        self._shapes = {self._find(k): v for k, v in job.shapes.items()}
        self._sizes = dict(job.sizes)
        every_shape = [each.shape or [] for each in (*graph.inputs, *partners.values())]
        symbols = {size for shape in every_shape for size in shape if isinstance(size, str)}
        for symbol in job.sizes.keys() - symbols:
            raise Error(
                f'no input has a dimension "{symbol}"; they have {sorted(symbols) or "none"}'
            )
        for name, shape in (
            self._shapes | {k: list(v.shape) for k, v in self._given.items()}
        ).items():
            stated = self._inputs[name].shape or []
            if not _fits(shape, self._inputs[name]) or min(shape, default=0) < 0:
                raise Error(f'the input "{name}" is {shown_shape(stated)}, and cannot be {shape}')
            self._sizes |= {k: v for k, v in zip(stated, shape, strict=False) if isinstance(k, str)}

    def _find(self, name: str) -> str:
        found = name if name in self._inputs else self._aliases.get(name, "")
        if found not in self._inputs:
            raise Error(f'the first model has no input "{name}"; it has {list(self._inputs)}')
        return found

    def attempts(self) -> Iterator[Values]:
        tried = []
        for free_size in FREE_SIZES:
            shapes = {name: self._shape(each, free_size) for name, each in self._inputs.items()}
            if shapes not in tried:
                tried.append(shapes)
                random = np.random.default_rng(self._job.seed)
                yield {name: self._data(name, shape, random) for name, shape in shapes.items()}

    def without_signs(self, feeds: Values) -> Values:
        """For a model that takes roots or logarithms."""
        return {
            name: np.asarray(abs(data)) if self._is_random(name, "f") else data
            for name, data in feeds.items()
        }

    def other_switches(self, feeds: Values) -> Values | None:
        """With each flag turned, and the last position of each mask off. None if there is none."""
        changed = {}
        for name, data in feeds.items():
            if self._is_random(name, "b"):
                changed[name] = np.asarray(~data)
            elif self._is_random(name, "i") and "mask" in name.lower() and data.size > 1:
                changed[name] = data.copy()
                changed[name][..., -1] = 0
        return feeds | changed if changed else None

    def _is_random(self, name: str, kind: str) -> bool:
        return name not in self._given and self._inputs[name].dtype.kind == kind

    def _shape(self, wanted: Input, free_size: int) -> list[int]:
        if wanted.name in self._given or wanted.name in self._shapes:
            return self._shapes.get(wanted.name, [])
        partner = self._partners.get(wanted.name)
        theirs = partner.shape if partner else None
        stated = theirs if wanted.shape is None else wanted.shape
        if stated is None:
            raise Error(f'the input "{wanted.name}" has no stated rank; give its shape or its data')
        # The other model may have a size where this one has none.
        hints = list(stated)
        for order in orders_of(len(stated)) if theirs and len(theirs) == len(stated) else []:
            moved = [theirs[order.index(axis)] for axis in range(len(order))] if theirs else []
            pairs = zip(stated, moved, strict=True)
            if all(a == b or not (isinstance(a, int) and isinstance(b, int)) for a, b in pairs):
                hints = moved
                break

        def size_of(axis: int, ours: int | str | None, hint: int | str | None) -> int:
            for each in (ours, hint):
                if isinstance(each, int) or each in self._sizes:
                    return each if isinstance(each, int) else self._sizes[str(each)]
            is_leading = axis == 0 or any(
                ours is not None and (other.shape or [None])[0] == ours
                for other in self._inputs.values()
            )
            return 1 if is_leading else free_size

        return [size_of(axis, *pair) for axis, pair in enumerate(zip(stated, hints, strict=True))]

    def _data(self, name: str, shape: list[int], random: np.random.Generator) -> Array:
        dtype = self._inputs[name].dtype
        if name in self._given:
            return self._converted(name, self._given[name])
        if dtype.kind == "b":
            return np.asarray(random.random(shape) < 0.5)
        if name in self._ranges and dtype.kind == "f":
            low, high = self._ranges[name]
            return np.asarray(random.normal((low + high) / 2, (high - low) / 8, shape), dtype)
        if dtype.kind in "fc":
            return np.asarray(random.standard_normal(shape), dtype)
        if dtype.kind not in "iu":
            raise Error(f'the input "{name}" holds no numbers, so its data must be given')
        if name in self._graph.grids or dtype.itemsize == 1:
            least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
            return np.asarray(random.integers(least, most, shape, endpoint=True), dtype)
        return np.asarray(random.integers(*self._range_of(name), shape), dtype)

    def _converted(self, name: str, data: Array) -> Array:
        dtype = self._inputs[name].dtype
        if data.dtype.kind == "f" and dtype.kind in "iu" and name in self._graph.grids:
            return self._graph.stored(name, data, dtype)
        are_numbers = data.dtype.kind in "biuf"
        if np.can_cast(data.dtype, dtype) or (
            are_numbers and (dtype.kind == "f" or (data.astype(dtype) == data).all())
        ):
            return np.asarray(data, dtype, order="C")
        raise Error(f'the input "{name}" takes {dtype}, which cannot hold this {data.dtype} data')

    def _range_of(self, name: str) -> tuple[int, int]:
        """Within any table that it indexes. A mask, a count or a size is safest as ones."""
        names, bounds, is_computed_with = [name], [], False
        for each in names:
            for node in self._graph.readers[each]:
                indices, table = _LOOK_UPS.get(node.op, (None, 0))
                if indices is not None and node.inputs[indices] == each:
                    bounds += self._rows_of(node.inputs[table])
                elif node.op.lower() in _MOVES and node.inputs[0] == each:
                    names += node.outputs
                is_computed_with |= each == name and node.op.lower() in _ARITHMETIC
        if bounds:
            return 0, min(bounds)
        return (1, 10) if is_computed_with and "mask" not in name.lower() else (1, 2)

    def _rows_of(self, table: str) -> list[int]:
        while (node := self._graph.producers.get(table)) and node.inputs:
            if table in self._graph.varying or "quantize" not in node.op.lower():
                return []
            table = node.inputs[0]
        data = self._graph.constant(table)
        return [] if data is None or not data.size or not data.ndim else [len(data)]


def for_second(first: Graph, name: str, data: Array, second: Graph, wanted: Input) -> Array:
    """The first model's value as the second's input takes it."""
    is_alike = data.dtype == wanted.dtype and not (
        first.grid(name, data) or second.grid(wanted.name, data)
    )
    reals = data if is_alike else first.reals(name, data)
    for order in orders_of(reals.ndim):
        moved = reals.transpose(order)
        if is_alike and _fits(moved.shape, wanted):
            return np.asarray(moved, order="C")
        if not is_alike and _fits(
            (stored := second.stored(wanted.name, moved, wanted.dtype)).shape, wanted
        ):
            return stored
    raise Error(
        f'the input "{name}" is {list(data.shape)}, which does not fit the second model\'s '
        f'"{wanted.name}", {shown_shape(wanted.shape or [])}'
    )
