"""One graph of a model, as a comparison sees it in any format."""

from __future__ import annotations

import collections
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .distance import MASKED
from .storage import Array, DType, Grid, Storage, is_narrow, is_real, rounded, widened

# An array; or else a sequence, a map, or None for what is omitted or that only the runtime holds.
Data = Any
Values = dict[str, Data]
Shape = list[int | str | None]

QUANTIZERS = {"QuantizeLinear", "QUANTIZE"}
# These give the same reals in another form.
WRAPPERS = QUANTIZERS | {"DequantizeLinear", "DEQUANTIZE", "Cast", "DENSIFY", "Identity"}
RESHAPES = {"Reshape", "Squeeze", "Unsqueeze", "Flatten", "RESHAPE", "SQUEEZE", "EXPAND_DIMS"}
RESHAPES |= {"view", "_unsafe_view", "squeeze", "unsqueeze", "clone", "detach"}
MOVES = RESHAPES | {"Transpose", "TRANSPOSE", "t", "transpose", "permute"}
TO_WHOLE_NUMBERS = {"Floor", "Round", "FLOOR", "ROUND", "floor", "round"}

_CACHED_BYTES = 64 << 20


class RunError(Exception):
    """A runtime refused a node, or its operands."""


@dataclass(frozen=True, eq=False)
class Node:
    op: str
    name: str
    inputs: list[str]  # With what its subgraphs read. An omitted one is empty.
    outputs: list[str]
    source: Any = field(repr=False)  # As its format has it.
    axis: int = 0
    has_state: bool = False
    is_random: bool = False


@dataclass(frozen=True)
class Input:
    name: str
    dtype: DType
    shape: Shape | None


@dataclass(frozen=True)
class Weight:
    """It is rounded to `steps`, which broadcast; or else to a `precision` of each element."""

    reals: Array
    steps: Array | None = None
    precision: float = 0
    has_scale: bool = True  # Or else the reals lack a factor, which later nodes apply.


class Graph(ABC):
    """Each *lane* is a run with a state of its own, such as a recurrent layer's."""

    runtime: str
    has_channels_last = False

    def __init__(self, nodes: list[Node], inputs: list[Input], outputs: list[str]) -> None:
        """`nodes` are in an order of execution, and `inputs` lack those that have a default."""
        self.inputs, self.outputs = inputs, outputs
        self.nodes = list(_needed(nodes, outputs))[::-1]
        self.producers = {name: node for node in self.nodes for name in node.outputs if name}
        self.readers: dict[str, list[Node]] = collections.defaultdict(list)
        for node in self.nodes:
            for name in dict.fromkeys(node.inputs):
                self.readers[name].append(node)
        self.seeds = {node: n for n, node in enumerate(n for n in self.nodes if n.is_random)}
        self.intended_roundings: set[Node] = set()  # They are no quantiser's work.
        self.defaults: list[str] = []
        self.optional_outputs: set[str] = set()  # Those that need no partner.
        self.carried: dict[str, str] = {}  # Outputs, and the defaults that they replace next.
        self.grids: dict[str, Grid] = {}
        self.paths: dict[str, str] = {}  # Of the PyTorch module that a tensor came from.
        self.inferred: dict[str, Shape] = {}
        self.dtypes = {each.name: each.dtype for each in inputs}  # The first run adds to both.
        self.shapes: dict[str, tuple[int, ...]] = {}
        self._constants: dict[str, Data] = {}
        self._cached_bytes = 0

    @abstractmethod
    def stored(self, name: str) -> Data:
        """A tensor that no node computes."""

    @abstractmethod
    def compute(self, node: Node, operands: Sequence[Data], lane: str) -> list[Data]: ...

    @abstractmethod
    def rounds(self, node: Node) -> bool:
        """Whether it may lose more than float32 does, where no operand is a narrow float."""

    @abstractmethod
    def compute_unrounded(self, node: Node, operands: Sequence[Data], lane: str) -> list[Data]:
        """With floats for codes and narrow floats, also among the operands; or `RunError`."""

    def restart(self) -> None:  # noqa: B027  # Most have no state.
        """Puts every lane back to its initial state."""

    def carry(self, carried: dict[str, str]) -> None:
        self.carried = carried
        for derived in "has_state", "varying", "weights":
            vars(self).pop(derived, None)

    def inform(self, node: Node, other: Graph, partner: Node) -> None:
        """Tells the other graph what follows from its node standing for this one's."""
        if node in self.seeds and partner in other.seeds:
            other.seeds[partner] = self.seeds[node]
        if node.op in TO_WHOLE_NUMBERS and not self.grids:
            other.intended_roundings.add(partner)

    def title_of(self, name: str) -> str:
        """What a user calls it: an output by its name, and any other by its first form."""
        return name if name in self.outputs else self.forms.get(name, [name])[0]

    def op_of(self, name: str) -> str:
        return self.producers[name].op if name in self.producers else "input"

    def may_be_row(self, name: str) -> bool:
        return name not in self.weights

    @cached_property
    def has_state(self) -> bool:
        return bool(self.carried) or any(node.has_state for node in self.nodes)

    @cached_property
    def varying(self) -> set[str]:
        """The inputs, the state and noise, and all that depends on them."""
        names = {each.name for each in self.inputs}.union(self.carried.values())
        for node in self.nodes:
            if node.has_state or node.is_random or not names.isdisjoint(node.inputs):
                names.update(filter(None, node.outputs))
        return names

    @cached_property
    def weights(self) -> set[str]:
        """What is stored, and its other forms and layouts."""
        read = {name for node in self.nodes for name in node.inputs}.union(self.outputs, [""])
        names = read - self.producers.keys() - self.varying
        for node in self.nodes:
            is_form = node.op in WRAPPERS or node.op in MOVES or node.op == "Constant"
            if is_form and names.issuperset(node.inputs):
                names.update(node.outputs)
        return names

    def running_nodes(self) -> list[Node]:
        """Without those that only give a form of a weight."""
        return [n for n in self.nodes if not (n.outputs and self.weights.issuperset(n.outputs))]

    def possible_rows(self) -> list[str]:
        """The last forms of the results that may be rows."""
        ends = (self.forms[name][-1] for name in self.producers if self.may_be_row(name))
        return list(dict.fromkeys(ends))

    @cached_property
    def quantized_masks(self) -> set[str]:
        """With what reads a stored one."""
        storages = ((name, self.storage(name)) for name in self.grids)
        masks = {n for n, s in storages if s and s.dtype.itemsize <= 2 and s.range[0] < MASKED}
        return masks | {n.outputs[0] for name in masks & self.weights for n in self.readers[name]}

    def constant(self, name: str) -> Data:
        """One of `weights`."""
        if name in self._constants or not name:
            return self._constants.get(name)
        if node := self.producers.get(name):
            [data] = self.compute(node, [self.constant(each) for each in node.inputs], "")
        else:
            data = self.stored(name)
        if (size := getattr(data, "nbytes", 0)) <= _CACHED_BYTES:
            if self._cached_bytes + size > _CACHED_BYTES:
                self._constants, self._cached_bytes = {}, 0
            self._constants[name] = data
            self._cached_bytes += size
        self.note(name, data)
        return data

    def note(self, name: str, data: Data) -> None:
        if isinstance(data, np.ndarray):
            self.dtypes[name], self.shapes[name] = data.dtype, data.shape

    def weight(self, name: str) -> Weight | None:
        """None unless it holds reals."""
        data, node = self.constant(name), self.producers.get(name)
        if data is None or not self.holds_reals(name):
            return None
        reals = self.reals(name, data)
        if storage := self.storage(name):
            return Weight(reals, storage.steps_for(reals.shape), storage.precision)
        before = self.weight(node.inputs[0]) if node and node.inputs else None
        if node is None or before is None:
            return Weight(reals)
        if before.steps is None or before.steps.size == 1 or node.op in WRAPPERS:
            return Weight(reals, before.steps, before.precision)
        steps = np.ascontiguousarray(np.broadcast_to(before.steps, before.reals.shape))
        rest = [self.constant(each) for each in node.inputs[1:]]
        return Weight(reals, self.compute_unrounded(node, [steps, *rest], "")[0], before.precision)

    def size_of_weight(self, name: str) -> int:
        """How many reals it holds, once it has been read."""
        return math.prod(self.shapes.get(name, [0])) if self.holds_reals(name) else 0

    def holds_reals(self, name: str) -> bool:
        return name in self.dtypes and (name in self.grids or is_real(self.dtypes[name]))

    def reals(self, name: str, data: Data) -> Array:
        """Indices and truth values stay as they are."""
        if name in self.grids:
            return self.grids[name].reals(data)
        return as_array(data)

    def as_stored(self, name: str, reals: Array) -> Array:
        """The nearest that the tensor can hold."""
        storage, dtype = self.storage(name), self.dtypes[name]
        if name in self.grids:
            return rounded(self.grids[name].codes(reals), dtype)
        if dtype.kind == "c":
            return np.asarray(reals[..., 0] + 1j * reals[..., 1], dtype)
        return rounded(storage.hold(reals) if storage else reals, dtype)

    def as_unrounded(self, name: str, reals: Array) -> Array:
        if name in self.grids:
            return self.grids[name].codes(reals)
        dtype = self.dtypes[name]
        if is_real(dtype):
            return rounded(reals, np.dtype(np.float32) if is_narrow(dtype) else dtype)
        return self.as_stored(name, reals)

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """Each tensor's chain of forms, as from a result to its integers and back to floats."""
        chains = {name: [name] for name in (*self.dtypes, *self.producers)}
        outputs = set(self.outputs)
        for node in self.nodes:
            source = node.inputs[0] if node.op in WRAPPERS else ""
            if source in outputs or len(self.readers[source]) != 1 or not self.holds_reals(source):
                continue
            chain, result = chains[source], node.outputs[0]
            rounds_again = node.op in QUANTIZERS and any(name in self.grids for name in chain)
            if self.holds_reals(result) and not rounds_again:
                chain.append(result)
                chains[result] = chain
        return chains

    def storage(self, name: str) -> Storage | None:
        """The coarsest of the last forms that the tensor had."""
        narrow = None
        while self.holds_reals(name):
            if name in self.grids:
                return Storage(self.dtypes[name], self.grids[name])
            if is_narrow(self.dtypes[name]):
                narrow = Storage(self.dtypes[name], None)
            node = self.producers.get(name)
            name = node.inputs[0] if node and node.op in WRAPPERS else ""
        return narrow


def as_array(data: Data) -> Array:
    """The items of a sequence or a map are joined, and a complex number is two reals."""
    if isinstance(data, dict):
        return np.array([data[key] for key in sorted(data)])
    if isinstance(data, list):
        return np.concatenate([as_array(each).ravel() for each in data] or [np.zeros(0)])
    if data is None:
        return np.zeros(0)
    if data.dtype.kind == "c":
        return np.stack([data.real, data.imag], -1)
    return np.asarray(widened(data))


def _needed(nodes: list[Node], outputs: list[str]) -> Iterator[Node]:
    """From the last to the first."""
    wanted = set(outputs)
    for node in reversed(nodes):
        if node.has_state or not wanted.isdisjoint(filter(None, node.outputs)):
            wanted.update(node.inputs)
            yield node
