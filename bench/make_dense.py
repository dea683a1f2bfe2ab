"""Usage: make_dense.py dense NODES OUT.onnx. A chain of MatMul and Add, each pair a match."""

import sys

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

WIDTH = 4


def main(_shape: str, count: str, path: str) -> None:
    weights = [
        numpy_helper.from_array(np.eye(WIDTH, dtype=np.float32), "w"),
        numpy_helper.from_array(np.ones(WIDTH, np.float32), "b"),
    ]
    model = helper.make_model(
        helper.make_graph([], "dense", [], [], weights),
        opset_imports=[helper.make_opsetid("", 20)],
    )
    last = "x"
    for layer in range(int(count) // 2):
        for op, weight in (("MatMul", "w"), ("Add", "b")):
            name = f"/layers.{layer}/{op}"
            result = f"{name}_output_0"
            model.graph.node.add(op_type=op, name=name, input=[last, weight], output=[result])
            last = result
    for end, name in ((model.graph.input, "x"), (model.graph.output, last)):
        end.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", WIDTH]))
    onnx.save(model, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
