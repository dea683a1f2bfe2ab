"""Small networks, for runs without a corpus."""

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
ENCODER = """
<ir_version: 10, opset_import: ["" : 20]>
encoder (float[1,12,32] tokens) => (float[1,12,32] encoded) <float root = {0.5}> {
  normed = LayerNormalization<epsilon = 1e-5>(tokens, gain, shift)
  query = MatMul(normed, wq)
  key = MatMul(normed, wk)
  value = MatMul(normed, wv)
  turned = Transpose<perm = [0, 2, 1]>(key)
  products = MatMul(query, turned)
  scaled = Mul(products, root)
  shares = Softmax<axis = -1>(scaled)
  mixed = MatMul(shares, value)
  projected = MatMul(mixed, wo)
  skip = Add(projected, tokens)
  wide = MatMul(skip, up)
  active = Gelu(wide)
  narrow = MatMul(active, down)
  encoded = Add(narrow, skip)
}
"""


def save_network(path):
    """With convolutions, a gated layer and a skip."""
    return _save(path, TEXT, SHAPES | dict.fromkeys(("w1", "w2", "w3"), (32, 32)), 0.1)


def save_encoder(path):
    shapes = {"gain": (32,), "shift": (32,), "up": (32, 64), "down": (64, 32)}
    return _save(path, ENCODER, shapes | dict.fromkeys(("wq", "wk", "wv", "wo"), (32, 32)), 0.3)


def _save(path, text, shapes, spread):
    model = onnx.parser.parse_model(text)
    random = np.random.default_rng(0)
    for name, shape in shapes.items():
        data = (spread * random.standard_normal(shape)).astype(np.float32)
        model.graph.initializer.append(numpy_helper.from_array(data, name))
    for node in model.graph.node:
        node.name = f"/{node.output[0]}/{node.op_type}"
    onnx.save(model, path)
    return path
