"""A model's main graph, as a comparison sees it in any format."""

from __future__ import annotations

import collections
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._results import Name

Array = NDArray[Any]
Values = dict[str, Array]

QUANTIZERS = {"QuantizeLinear", "QUANTIZE"}
DEQUANTIZERS = {"DequantizeLinear", "DEQUANTIZE"}


_WRAPPERS = DEQUANTIZERS | QUANTIZERS | {"Cast", "Constant", "DENSIFY", "Identity"}


class RunError(Exception):
    """A runtime refused a model, or its inputs."""


@dataclass(frozen=True, eq=False)
class Node:
    op: str
    inputs: list[str]  # With what its subgraphs read. An omitted one is empty.
    outputs: list[str]


@dataclass(frozen=True)
class Input:
    name: str
    dtype: np.dtype[Any]
    shape: list[int | str | None] | None


@dataclass(frozen=True)
class Grid:
    """How a tensor's integers stand for reals, with one pair or one for each index of `axis`."""

    scale: Array
    zero: Array
    axis: int = 0

    def _along(self, numbers: Array, rank: int) -> Array:
        shape = [-1 if axis == self.axis % rank else 1 for axis in range(rank)]
        return numbers.astype(np.float64).reshape(shape if numbers.size > 1 else [])

    def reals(self, data: Array) -> Array:
        scale, zero = (self._along(each, data.ndim) for each in (self.scale, self.zero))
        return np.asarray((data - zero) * scale)

    def range_in(self, dtype: np.dtype[Any]) -> tuple[float, float]:
        limits, zero = np.iinfo(dtype), self.zero.astype(float)
        low, high = ((end - zero) * self.scale for end in (limits.min, limits.max))
        return float(low.min()), float(high.max())

    def integers(self, reals: Array, dtype: np.dtype[Any]) -> Array:
        scale, zero = (self._along(each, reals.ndim) for each in (self.scale, self.zero))
        limits = np.iinfo(dtype)
        rounded = np.rint(np.nan_to_num(reals / scale)) + zero
        return np.asarray(rounded.clip(limits.min, limits.max), dtype)


class Graph(ABC):
    runtime: str
    nodes: list[Node]  # In the order of execution.
    inputs: list[Input]  # Without those that have a default.
    default_count = 0
    has_variables = False
    outputs: list[str]
    element_types: dict[str, str]
    grids: dict[str, Grid]
    scaled: set[str]  # Those that have a grid, and those whose scales are in blocks or computed.

    def take_scales(self, names: list[Name]) -> None:
        """From the library's listing of the model, with what it infers."""
        found = {each.name: each.quantization for each in names if each.quantization}
        self.scaled = set(found)
        self.grids = {
            name: Grid(np.array(given.scales), np.array(given.zero_points), given.axis)
            for name, given in found.items()
            if any(given.scales)
        }
        self.element_types = {each.name: each.type for each in names}

    @abstractmethod
    def constant(self, name: str) -> Array | None:
        """None for what is no weight, or has elements that NumPy lacks."""

    @abstractmethod
    def run(self, feeds: Values) -> Values:
        """Every result that is an array of numbers, and the inputs.

        `feeds` may hold results too. Their readers then get that, but what is returned is what
        their producers computed.
        """

    @cached_property
    def producers(self) -> dict[str, Node]:
        return {name: node for node in self.nodes for name in node.outputs if name}

    @cached_property
    def readers(self) -> dict[str, list[Node]]:
        found = collections.defaultdict(list)
        for node in self.nodes:
            for name in dict.fromkeys(node.inputs):
                found[name].append(node)
        return found

    @cached_property
    def varying(self) -> set[str]:
        """The inputs, and all that depends on them."""
        names = {each.name for each in self.inputs}
        for node in self.nodes:
            if not names.isdisjoint(node.inputs):
                names.update(filter(None, node.outputs))
        return names

    @cached_property
    def computed(self) -> set[str]:
        """The inputs and results, but for mere forms of weights, which tools change."""
        names = {each.name for each in self.inputs}
        for node in self.nodes:
            if node.op not in _WRAPPERS or not names.isdisjoint(node.inputs):
                names.update(filter(None, node.outputs))
        return names

    def outputs_beside(self, other: Graph) -> list[str]:
        """Without the new values of the other's variables, which `convert` adds at the end."""
        count = len(other.outputs)
        adds_state = other.has_variables and len(self.outputs) == count + self.default_count
        return self.outputs[:count] if adds_state else self.outputs

    def grid(self, name: str, data: Array) -> Grid | None:
        return self.grids.get(name) if data.dtype.kind in "iu" else None

    def reals(self, name: str, data: Array) -> Array:
        grid = self.grid(name, data)
        if data.dtype.kind == "c":
            data = np.stack([data.real, data.imag], -1)
        return grid.reals(data) if grid else data.astype(np.float64)

    def stored(self, name: str, reals: Array, dtype: np.dtype[Any]) -> Array:
        """The nearest that the tensor can hold."""
        if dtype.kind in "iu" and name in self.grids:
            return self.grids[name].integers(reals, dtype)
        if dtype.kind == "c":
            return np.asarray(reals[..., 0] + 1j * reals[..., 1], dtype)
        if dtype == np.float16:
            most = float(np.finfo(np.float16).max)
            reals = np.where(np.isinf(reals), reals, reals.clip(-most, most))
        return np.asarray(reals, dtype, order="C")
