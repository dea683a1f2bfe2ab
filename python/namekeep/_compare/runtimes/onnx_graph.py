"""An ONNX model, in onnxruntime."""

from __future__ import annotations

import dataclasses
import functools
import heapq
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import helper

from ..graph import TO_WHOLE_NUMBERS, Data, Graph, Input, Node, RunError, Weight
from ..storage import is_integer, is_narrow, is_real, rounded, widened
from .onnx_files import array_of, dense_array_of, nodes_within, outer_names, take_data_in
from .onnx_quantized import OWN_WEIGHTS, UNROUNDED, Call, is_quantized, with_unsigned_weights
from .onnx_sessions import Sessions, anonymous, lacks_kernel

_RANDOM = {"Bernoulli", "Multinomial"} | {
    f"Random{kind}{like}" for kind in ("Normal", "Uniform") for like in ("", "Like")
}


def _is_random(node: onnx.NodeProto) -> bool:
    may_train = node.op_type == "Dropout" and any(node.input[2:])
    return may_train or node.op_type in _RANDOM


def _in_order(nodes: list[Node]) -> list[Node]:
    """The file's order, but with each node after those that it reads."""
    places = {name: place for place, node in enumerate(nodes) for name in node.outputs if name}
    awaited = [{places[name] for name in node.inputs if name in places} for node in nodes]
    followers: list[list[int]] = [[] for _ in nodes]
    for place, earlier in enumerate(awaited):
        earlier.discard(place)
        for each in earlier:
            followers[each].append(place)
    ready, ordered = [place for place, earlier in enumerate(awaited) if not earlier], []
    while ready:
        ordered.append(nodes[place := heapq.heappop(ready)])
        for follower in followers[place]:
            awaited[follower].remove(place)
            if not awaited[follower]:
                heapq.heappush(ready, follower)
    return ordered


def _without_repeats(nodes: list[Node], outputs: set[str]) -> Iterator[Node]:
    """A quantiser may give each reader of a tensor a copy of the same rounding."""
    firsts: dict[tuple[object, ...], str] = {}
    aliases: dict[str, str] = {}
    for node in nodes:
        inputs = [aliases.get(name, name) for name in node.inputs]
        if node.op in ("QuantizeLinear", "DequantizeLinear") and node.outputs[0] not in outputs:
            name = node.outputs[0]
            aliases[name] = firsts.setdefault((anonymous(node.source), *inputs), name)
        yield dataclasses.replace(node, inputs=inputs)


def _input_of(declared: onnx.ValueInfoProto) -> Input:
    tensor = declared.type.tensor_type
    if not tensor.elem_type:
        raise RunError(f'the input "{declared.name}" is no tensor')
    shape = [
        dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else dim.dim_param or None
        for dim in tensor.shape.dim
    ]
    dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    return Input(declared.name, dtype, shape if tensor.HasField("shape") else None)


def _casts_to_narrow(node: onnx.NodeProto) -> bool:
    targets = (each.i for each in node.attribute if node.op_type == "Cast" and each.name == "to")
    return any(is_narrow(helper.tensor_dtype_to_np_dtype(each)) for each in targets)


class OnnxGraph(Graph):
    runtime = "onnxruntime"

    def __init__(self, model: onnx.ModelProto, folder: Path) -> None:
        graph, self._folder = model.graph, folder
        for function in model.functions:
            for inner in function.node:
                take_data_in(inner, folder)
        self._functions = {(each.domain, each.name): each for each in model.functions}
        self._sessions = Sessions(model)
        self._stored = {each.name: each for each in graph.initializer}
        dense = [
            helper.make_node("Constant", [], [each.values.name], sparse_value=each)
            for each in graph.sparse_initializer
        ]
        defaults = self._stored.keys() | {each.output[0] for each in dense}
        nodes = _in_order([self._node(each) for each in (*dense, *graph.node)])
        super().__init__(
            list(_without_repeats(nodes, {each.name for each in graph.output})),
            [_input_of(each) for each in graph.input if each.name not in defaults],
            [each.name for each in graph.output],
        )
        self.defaults = [each.name for each in graph.input if each.name in defaults]
        self._anonymous = functools.cache(self._prepared)
        self._rounding = {node for node in self.nodes if self._has_rounding(node.source)}
        self._to_whole_numbers = {
            node
            for node in self.nodes
            if any(each.op_type in TO_WHOLE_NUMBERS for each in nodes_within(node.source))
        }
        self._bias_roundings = set(self._roundings_of_biases())

    def _roundings_of_biases(self) -> Iterator[Node]:
        """onnxruntime's dynamic quantiser has a convolution's bias rounded by plain operators."""
        for node in (each for each in self.nodes if each.op == "ConvInteger"):
            for adding in self.readers[node.outputs[0]]:
                earlier = self.producers.get(adding.inputs[-1])
                while earlier and earlier.op in ("Reshape", "Cast", "Floor", "Round"):
                    yield from [earlier] if earlier.op != "Reshape" else []
                    earlier = self.producers.get(earlier.inputs[0])

    def _node(self, proto: onnx.NodeProto) -> Node:
        return Node(
            proto.op_type,
            proto.name,
            [*proto.input, *dict.fromkeys(outer_names(proto))],
            list(proto.output),
            proto,
            axis=next((each.i for each in proto.attribute if each.name == "axis"), 0),
            is_random=any(map(_is_random, nodes_within(proto))),
        )

    def _called_by(self, proto: onnx.NodeProto) -> Iterator[onnx.NodeProto]:
        waiting, seen = [proto], set()
        for each in waiting:
            for inner in nodes_within(each):
                yield inner
                if (key := (inner.domain, inner.op_type)) in self._functions and key not in seen:
                    seen.add(key)
                    waiting += self._functions[key].node

    def _has_rounding(self, proto: onnx.NodeProto) -> bool:
        return any(is_quantized(n.op_type) or _casts_to_narrow(n) for n in self._called_by(proto))

    def _prepared(self, node: Node, first_seed: int) -> bytes:
        proto = onnx.NodeProto()
        proto.CopyFrom(node.source)
        take_data_in(proto, self._folder)
        for place, inner in enumerate(filter(_is_random, nodes_within(proto))):
            kept = [each for each in inner.attribute if each.name != "seed"]
            kind = int if inner.op_type == "Dropout" else float
            seed = helper.make_attribute("seed", kind(1 + first_seed + 1000 * place))
            inner.ClearField("attribute")
            inner.attribute.extend([*kept, seed])
        return anonymous(proto)

    def stored(self, name: str) -> Data:
        if name not in self._stored:
            raise RunError(f'nothing defines "{name}"')
        return array_of(self._stored[name], self._folder)

    def _unpacked(self, name: str) -> Weight | None:
        """For the integers whose reals only their operator can tell."""
        for node in self.readers[name][:1]:
            place, read = OWN_WEIGHTS.get(node.op, (0, None))
            if read and node.inputs[place] == name and name in self.dtypes:
                is_packed = self.dtypes[name] == np.uint8 and not node.op.endswith("Integer")
                if is_packed or name not in self.grids:
                    given = [self.constant(n) if n in self.weights else None for n in node.inputs]
                    return read(Call(node.source, given, self._sessions))
        return None

    def weight(self, name: str) -> Weight | None:
        return self._unpacked(name) or super().weight(name)

    def size_of_weight(self, name: str) -> int:
        return found.reals.size if (found := self._unpacked(name)) else super().size_of_weight(name)

    def compute(self, node: Node, operands: Sequence[Data], lane: str) -> list[Data]:
        proto = node.source
        if node.op == "Constant" and proto.attribute[0].HasField("t"):
            return [array_of(proto.attribute[0].t, self._folder)]
        if node.op == "Constant" and proto.attribute[0].HasField("sparse_tensor"):
            return [dense_array_of(proto.attribute[0].sparse_tensor, self._folder)]
        if node.op == "Identity":
            return list(operands)
        shifted = with_unsigned_weights(proto, operands)
        if [each is None for each in shifted] != [each is None for each in operands]:
            names = ["" if each is None else "given" for each in shifted]
            fuller = helper.make_node(node.op, names, node.outputs, domain=proto.domain)
            fuller.attribute.extend(proto.attribute)
            return self._sessions.run(anonymous(fuller), shifted)
        try:
            return self._run(node, shifted)
        except RunError as error:
            arrays = (each for each in operands if isinstance(each, np.ndarray))
            narrow = [each.dtype for each in arrays if is_narrow(each.dtype)]
            if not (narrow and lacks_kernel(error)):
                raise
        # As a device with such a kernel would.
        results = self._run(node, [widened(each) for each in operands])
        return [
            rounded(each, narrow[0]) if each is not None and each.dtype == np.float32 else each
            for each in results
        ]

    def _run(self, node: Node, operands: Sequence[Data]) -> list[Data]:
        prepared = self._anonymous(node, self.seeds.get(node, 0))
        return self._sessions.run(prepared, operands, is_random=node.is_random)

    def rounds(self, node: Node) -> bool:
        # In a quantised model, plain operators may spell out an integer kernel.
        is_spelled_out = bool(self.grids) and node in self._to_whole_numbers
        is_spelled_out &= node not in self.intended_roundings
        return node in self._rounding or node in self._bias_roundings or is_spelled_out

    def compute_unrounded(self, node: Node, operands: Sequence[Data], lane: str) -> list[Data]:
        if node.op in UNROUNDED:
            try:
                return UNROUNDED[node.op](Call(node.source, operands, self._sessions))
            except ValueError as error:  # Scales in a shape that only the kernel knows.
                raise RunError(error) from error
        if _casts_to_narrow(node.source) or node in self._bias_roundings:
            return [np.asarray(operands[0], np.float32)]
        if self.rounds(node):
            raise RunError("it rounds within itself")
        wide = [widened(each) for each in operands]
        # Where it moves codes that are now floats, the others of their type must be floats too.
        types = [self.dtypes.get(name) for name in node.inputs]
        coded = {
            dtype
            for dtype, each in zip(types, wide, strict=True)
            if dtype is not None and is_integer(dtype) and is_real(each.dtype)
        }
        for place, dtype in enumerate(types):
            if dtype is not None and dtype in coded:
                wide[place] = wide[place].astype(np.float32, copy=False)
        return [widened(each) for each in self.compute(node, wide, lane)]
