"""A small network with convolutions, a gated layer and a skip, for runs without a corpus."""

import numpy as np
import onnx
import onnx.parser
from onnx import numpy_helper

TEXT = """
<ir_version: 10, opset_import: ["" : 18]>
net (float[2,3,8,8] image) => (float[2,32] scores) {
  c1 = Conv<pads = [1, 1, 1, 1]>(image, k1, kb1)
  r1 = Relu(c1)
  c2 = Conv<pads = [1, 1, 1, 1]>(r1, k2, kb2)
  skip = Add(c2, r1)
  pooled = MaxPool<kernel_shape = [4, 4], strides = [4, 4]>(skip)
  flat = Flatten(pooled)
  gate = MatMul(flat, w1)
  up = MatMul(flat, w2)
  opened = Sigmoid(gate)
  gated = Mul(opened, up)
  down = MatMul(gated, w3)
  biased = Add(down, b3)
  scores = Tanh(biased)
}
"""
SHAPES = {"k1": (8, 3, 3, 3), "kb1": (8,), "k2": (8, 8, 3, 3), "kb2": (8,), "b3": (32,)}


def save_network(path):
    model = onnx.parser.parse_model(TEXT)
    random = np.random.default_rng(0)
    for name, shape in (SHAPES | dict.fromkeys(("w1", "w2", "w3"), (32, 32))).items():
        data = (0.1 * random.standard_normal(shape)).astype(np.float32)
        model.graph.initializer.append(numpy_helper.from_array(data, name))
    for node in model.graph.node:
        node.name = f"/{node.output[0]}/{node.op_type}"
    onnx.save(model, path)
    return path
