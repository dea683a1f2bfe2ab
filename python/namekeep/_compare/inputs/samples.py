"""What both models are fed: the given samples, and random data for the rest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._results import Error
from ..graph import MOVES, QUANTIZERS, WRAPPERS, Graph, Input, Shape, Values
from ..layouts import orders_of
from ..process import Job
from ..storage import Array, Storage, is_integer, is_real, limits_of
from .feeding import fits, shown_shape
from .given import find_input, read_samples
from .sizes import SizeChooser, evaluated

# Steps of a model with state, where there are fewer samples.
_STEPS = 4
# Of each look-up: which operands are indices, and their tables.
_LOOK_UPS = {
    "EMBEDDING_LOOKUP": {0: 1},
    "EmbedLayerNormalization": {0: 2, 1: 4},
    "QEmbedLayerNormalization": {0: 2, 1: 4},
    **{op: {1: 0} for op in ("GATHER", "Gather", "GatherBlockQuantized", "GatherElements")},
    "ScatterElements": {1: 0},
}
_KEEPS_INDICES = MOVES | WRAPPERS | {"CAST", "Concat", "Expand", "Slice", "STRIDED_SLICE", "Tile"}
_ARITHMETIC = {"add", "div", "mul", "sub", "maximum", "minimum", "max", "min"}


class Choice(NamedTuple):
    """Of sizes and of signs."""

    place: int
    is_positive: bool = False  # For a model that takes roots or logarithms.


def _quantized_range(graph: Graph, given: Input) -> tuple[float, float] | None:
    if storage := graph.storage(given.name):
        return storage.range if storage.grid else None
    for node in graph.readers[given.name]:
        name = node.outputs[0] if node.op in QUANTIZERS else ""
        if name in graph.grids and name in graph.dtypes:
            return Storage(graph.dtypes[name], graph.grids[name]).range
    return None


def _with_hints(stated: Shape | None, theirs: Shape | None) -> Shape | None:
    """The other model may have a size where this one has none."""
    if stated is None or theirs is None or len(stated) != len(theirs):
        return theirs if stated is None else stated
    for order in orders_of(len(stated)):
        pairs = [(size, theirs[order.index(axis)]) for axis, size in enumerate(stated)]
        if all(a == b or not (isinstance(a, int) and isinstance(b, int)) for a, b in pairs):
            return [b if a is None or isinstance(b, int) else a for a, b in pairs]
    return stated


@dataclass
class _Sample:
    given: Values
    choices: list[tuple[dict[str, int], dict[str, list[int]]]]  # Of sizes, with the shapes.


class InputMaker:
    """Makes the first model's inputs. `aliases` are further names for them."""

    def __init__(
        self,
        job: Job,
        graphs: tuple[Graph, Graph],
        sources: Mapping[str, str],
        aliases: dict[str, str],
    ) -> None:
        self._job, self._graph = job, graphs[0]
        self._inputs = {each.name: each for each in self._graph.inputs}
        partners = {sources[each.name]: each for each in graphs[1].inputs}
        self._ranges = {name: _quantized_range(graphs[1], each) for name, each in partners.items()}
        self._is_rounded = any(graph.grids for graph in graphs)
        self._stated = {
            name: _with_hints(each.shape, partners[name].shape if name in partners else None)
            for name, each in self._inputs.items()
        }
        self._shapes = {find_input(self._graph, aliases, k).name: v for k, v in job.shapes.items()}
        every_shape = [each.shape or [] for each in (*self._graph.inputs, *partners.values())]
        symbols = {size for shape in every_shape for size in shape if isinstance(size, str)}
        for symbol in job.sizes.keys() - symbols:
            raise Error(
                f'no input has a dimension "{symbol}"; they have {sorted(symbols) or "none"}'
            )
        for name, shape in self._shapes.items():
            if not fits(shape, self._inputs[name]) or min(shape, default=0) < 0:
                stated = shown_shape(self._inputs[name].shape or [])
                raise Error(f'the input "{name}" is {stated}, and cannot be {shape}')
        self._sizes = SizeChooser(self._graph, {k: v or [] for k, v in self._stated.items()})
        given = read_samples(self._graph, aliases, job.inputs) or [{}]
        self._samples = [_Sample(each, list(self._choices(each))) for each in given]
        self._steps = max(len(given), _STEPS * any(graph.has_state for graph in graphs))

    @property
    def are_given(self) -> bool:
        """But perhaps for integers, such as masks."""
        reals = {name for name in self._inputs if self._graph.holds_reals(name)}
        has_all = (each.given and reals <= each.given.keys() for each in self._samples)
        return not self._inputs or all(has_all)

    @property
    def random_names(self) -> set[str]:
        return self._inputs.keys() - self._samples[0].given

    @property
    def choice_count(self) -> int:
        return len(self._samples[0].choices)

    def _choices(self, given: Values) -> Iterator[tuple[dict[str, int], dict[str, list[int]]]]:
        known = self._shapes | {name: list(data.shape) for name, data in given.items()}
        fixed = dict(self._job.sizes)
        for name, each in self._inputs.items():
            sizes = known.get(name) or self._stated[name] or []
            pairs = zip(each.shape or [], sizes, strict=False)
            fixed |= {k: v for k, v in pairs if isinstance(k, str) and isinstance(v, int)}
            if name not in known and self._stated[name] is None:
                raise Error(f'the input "{name}" has no stated rank; give its shape or its data')
        tried = []
        for sizes, free_size in self._sizes.choices(fixed):
            shapes = {
                name: [
                    (free_size if axis else 1) if size is None else sizes.get(str(size), size)
                    for axis, size in enumerate(shape or [])
                ]
                for name, shape in self._stated.items()
            } | known
            if shapes not in tried:
                tried.append(shapes)
                yield sizes, {name: [*map(int, shape)] for name, shape in shapes.items()}

    def samples(self, choice: Choice) -> Iterator[Values]:
        random = np.random.default_rng(self._job.seed)
        for step in range(self._steps):
            sample = self._samples[step % len(self._samples)]
            sizes, shapes = sample.choices[min(choice.place, len(sample.choices) - 1)]
            feeds = dict(sample.given)
            for name in (each for each in self._inputs if each not in feeds):
                data = self._random(name, shapes[name], sizes, random)
                is_made_positive = choice.is_positive and is_real(data.dtype)
                feeds[name] = np.asarray(abs(data)) if is_made_positive else data
            yield feeds
        if switched := self._switched({k: v for k, v in feeds.items() if k not in sample.given}):
            yield feeds | switched

    def _switched(self, feeds: Values) -> Values:
        """With each flag turned, and the last position of each mask off."""
        changed = {}
        for name, data in feeds.items():
            is_mask = data.size > 1 and "mask" in name.lower()
            # A calibration need not have seen a mask at work.
            if is_mask and self._is_rounded:
                continue
            if is_mask and data.dtype.kind in "bi":
                changed[name] = data.copy()
                changed[name][..., -1] = 0
            elif data.dtype.kind == "b":
                changed[name] = np.asarray(~data)
        return changed

    def _random(
        self, name: str, shape: list[int], sizes: dict[str, int], random: np.random.Generator
    ) -> Array:
        dtype = self._inputs[name].dtype
        if dtype.kind == "b":
            return np.asarray(random.random(shape) < (1 if "mask" in name.lower() else 0.5))
        if is_real(dtype) and (limits := self._ranges.get(name)):
            low, high = limits
            return np.asarray(random.normal((low + high) / 2, (high - low) / 8, shape), dtype)
        if is_real(dtype) or dtype.kind == "c":
            return np.asarray(random.standard_normal(shape), dtype)
        if not is_integer(dtype):
            raise Error(f'the input "{name}" holds no numbers, so its data must be given')
        least, most = map(int, limits_of(dtype))
        rows, is_computed_with = self._uses_of(name, sizes)
        if rows:
            least, most = 0, min(most, *(each - 1 for each in rows))
        elif name not in self._graph.grids and dtype.itemsize > 1:
            # A mask, a count or a size is safest as ones.
            least, most = 1, 9 if is_computed_with and "mask" not in name.lower() else 1
        return np.asarray(random.integers(least, most, shape, endpoint=True)).astype(dtype)

    def _uses_of(self, name: str, sizes: dict[str, int]) -> tuple[list[int], bool]:
        """The lengths of the tables that it indexes, and whether it is itself computed with."""
        names, rows, graph = [name], [], self._graph
        for each in names:
            for node in graph.readers[each]:
                operands = dict(enumerate(node.inputs))
                for indices, table in _LOOK_UPS.get(node.op, {}).items():
                    shape = graph.inferred.get(operands.get(table, ""))
                    if operands.get(indices) == each and shape and abs(node.axis) <= len(shape):
                        rows.append(evaluated(shape[node.axis % len(shape)], sizes) or 1)
                if node.op in _KEEPS_INDICES and (node.inputs[0] == each or node.op == "Concat"):
                    names += [result for result in node.outputs if result not in names]
        return rows, any(node.op.lower() in _ARITHMETIC for node in graph.readers[name])
