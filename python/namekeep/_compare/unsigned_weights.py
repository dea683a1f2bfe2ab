"""Keeps onnxruntime's products of uint8 and int8 from saturating, as they do on x86 without VNNI.

Its own remedy is part of its optimiser, which must be off for every tensor to show.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import onnx
from onnx import TensorProto, helper

_SHIFT = 128
# The places of the first operand's zero point, and of each weight with its own. Those that have
# no first one quantise to uint8 themselves.
_PLACES: dict[str, tuple[int | None, list[tuple[int, int]]]] = {
    "ConvInteger": (2, [(1, 3)]),
    "DynamicQuantizeLSTM": (None, [(1, 9), (2, 11)]),
    "DynamicQuantizeMatMul": (None, [(1, 3)]),
    "MatMulInteger": (2, [(1, 3)]),
    "MatMulIntegerToFloat": (4, [(1, 5)]),
    "QAttention": (6, [(1, 7)]),
    "QGemm": (2, [(3, 5)]),
    "QLinearConv": (2, [(3, 5)]),
    "QLinearMatMul": (2, [(3, 5)]),
}


def make_weights_unsigned(
    graph: onnx.GraphProto, constants: Mapping[str, TensorProto], fresh: Callable[[str], str]
) -> None:
    """Adds 128 to int8 weights and to their zero points, which leaves each product as it is."""
    types = {name: tensor.data_type for name, tensor in constants.items()}
    for node in graph.node:
        if node.op_type == "DynamicQuantizeLinear":
            types[node.output[-1]] = TensorProto.UINT8
    added: list[onnx.NodeProto] = []

    def emit(op: str, *inputs: str, **attributes: int | TensorProto) -> str:
        added.append(helper.make_node(op, inputs, [fresh(f"{op}{len(added)}")]))
        added[-1].attribute.extend(helper.make_attribute(*each) for each in attributes.items())
        return str(added[-1].output[0])

    def shifted(name: str) -> str:
        total = emit("Constant", value=helper.make_tensor("", TensorProto.INT32, [], [_SHIFT]))
        if name:
            total = emit("Add", emit("Cast", name, to=TensorProto.INT32), total)
        return emit("Cast", total, to=TensorProto.UINT8)

    for node in graph.node:
        first_zero, weights = _PLACES.get(node.op_type, (None, []))
        operands = dict(enumerate(node.input))
        if first_zero is not None and types.get(operands.get(first_zero, "")) != TensorProto.UINT8:
            continue
        for weight, zero in weights:
            if types.get(operands.get(weight, "")) == TensorProto.INT8:
                node.input.extend([""] * (zero + 1 - len(node.input)))
                for place in weight, zero:
                    node.input[place] = shifted(node.input[place])
    graph.node.extend(added)  # onnxruntime sorts them.
