"""An ONNX model, in onnxruntime."""

from __future__ import annotations

import heapq
from collections.abc import Iterator

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from .graph import Array, Graph, Input, Node, RunError, Values
from .unsigned_weights import make_weights_unsigned

_ARRAY_TYPES = {f"tensor({each})" for each in ("bool", "double", "float", "float16")} | {
    f"tensor({sign}int{bits})" for sign in ("", "u") for bits in (8, 16, 32, 64)
}


def _mentions(node: onnx.NodeProto) -> Iterator[str]:
    yield from node.input
    for attribute in node.attribute:
        for graph in (attribute.g, *attribute.graphs):
            for inner in graph.node:
                yield from _mentions(inner)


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


class OnnxGraph(Graph):
    runtime = "onnxruntime"

    def __init__(self, data: bytes, folder: str) -> None:
        self._data, self._folder = data, folder
        graph = onnx.load_model_from_string(data).graph
        self._weights = {each.name: each for each in graph.initializer} | {
            node.output[0]: node.attribute[0].t
            for node in graph.node
            if node.op_type == "Constant" and node.attribute and node.attribute[0].HasField("t")
        }
        self.nodes = _in_order(
            [Node(node.op_type, list(_mentions(node)), list(node.output)) for node in graph.node]
        )
        self.inputs = [_input_of(each) for each in graph.input if each.name not in self._weights]
        self.default_count = len(graph.input) - len(self.inputs)
        self.outputs = [each.name for each in graph.output]

    def constant(self, name: str) -> Array | None:
        if name not in self._weights:
            return None
        copy = onnx.TensorProto()  # Loading external data would change the tensor.
        copy.CopyFrom(self._weights[name])
        data = numpy_helper.to_array(copy, self._folder)
        if data.dtype.name in ("int4", "uint4", "int2", "uint2"):
            return data.astype(np.int8)
        return data if data.dtype.kind in "iuf" else None

    def run(self, feeds: Values) -> Values:
        model = onnx.load_model_from_string(self._data)
        graph = model.graph
        taken = {name for node in self.nodes for name in node.inputs + node.outputs}

        def fresh(name: str) -> str:
            while name in taken:
                name += "'"
            taken.add(name)
            return name

        own_names = {}
        for node in graph.node:
            for place, name in enumerate(node.output):
                if not name or node.op_type == "Constant":
                    continue
                own = name
                if name in feeds:
                    node.output[place] = own = fresh(name)
                    element = helper.np_dtype_to_tensor_dtype(feeds[name].dtype)
                    graph.input.append(helper.make_tensor_value_info(name, element, None))
                own_names[own] = name
        make_weights_unsigned(graph, self._weights, fresh)
        # A stated shape that is wrong would stop the run, or make two tensors share memory.
        del graph.value_info[:], graph.output[:]
        graph.output.extend(onnx.ValueInfoProto(name=name) for name in own_names)
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", self._folder
        )
        try:
            session = onnxruntime.InferenceSession(
                model.SerializeToString(), options, providers=["CPUExecutionProvider"]
            )
            wanted = [each.name for each in session.get_outputs() if each.type in _ARRAY_TYPES]
            results = session.run(wanted, feeds) if wanted else []
        except Exception as error:  # Its errors have no other class in common.
            raise RunError(error) from error
        values = {each.name: feeds[each.name] for each in self.inputs}
        return values | {own_names[name]: data for name, data in zip(wanted, results, strict=True)}
