"""Usage: make_layers.py layers NODES OUT.onnx. Layers of attention that compute their shapes."""

import sys

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

WIDTH, HEADS = 16, 4
CONSTANTS = {
    "w": np.ones((WIDTH, WIDTH), np.float32),
    "b": np.ones(WIDTH, np.float32),
    "zero": np.array([0]),
    "two": np.array([2]),
    "heads": np.array([HEADS, -1]),
}


def add_layer(nodes: list[onnx.NodeProto], x: str) -> str:
    def node(op: str, *inputs: str, **attributes: int | list[int]) -> str:
        nodes.append(helper.make_node(op, inputs, [f"t{len(nodes)}"], f"n{len(nodes)}"))
        nodes[-1].attribute.extend(helper.make_attribute(*each) for each in attributes.items())
        return str(nodes[-1].output[0])

    shape = node("Shape", x)
    split = node("Concat", node("Slice", shape, "zero", "two"), "heads", axis=0)
    normal = node("LayerNormalization", x, "b", "b")
    query, keys, values = (
        node(
            "Transpose",
            node("Reshape", node("Add", node("MatMul", normal, "w"), "b"), split),
            perm=order,
        )
        for order in ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3])
    )
    mixed = node("MatMul", node("Softmax", node("MatMul", query, keys)), values)
    joined = node("Reshape", node("Transpose", mixed, perm=[0, 2, 1, 3]), shape)
    return node("Add", x, node("Relu", node("MatMul", joined, "w")))


def main(_shape: str, count: str, path: str) -> None:
    nodes: list[onnx.NodeProto] = []
    last = "x"
    while len(nodes) < int(count):
        last = add_layer(nodes, last)
    graph = helper.make_graph(
        nodes,
        "layers",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", "seq", WIDTH])],
        [helper.make_tensor_value_info(last, TensorProto.FLOAT, None)],
        [numpy_helper.from_array(data, name) for name, data in CONSTANTS.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)]), path)


if __name__ == "__main__":
    main(*sys.argv[1:])
