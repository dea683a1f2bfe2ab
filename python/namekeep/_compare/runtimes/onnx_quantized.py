"""What ONNX's and onnxruntime's quantised operators would give, if they did not round."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper

from ..graph import Data, RunError, Weight
from ..storage import Array, Grid, widened
from .onnx_sessions import Sessions, anonymous

_SHIFT = 128
# The place of each weight and of its zero point. Sums of products saturate on x86 without VNNI
# where the other operand is uint8, which it is if it is a float that the node quantises.
_SIGNED_WEIGHTS = {
    "ConvInteger": [(1, 3)],
    "DynamicQuantizeLSTM": [(1, 9), (2, 11)],
    "DynamicQuantizeMatMul": [(1, 3)],
    "MatMulInteger": [(1, 3)],
    "MatMulIntegerToFloat": [(1, 5)],
    "QAttention": [(1, 7)],
    "QGemm": [(3, 5)],
    "QLinearConv": [(3, 5)],
    "QLinearMatMul": [(3, 5)],
}


@dataclass(frozen=True)
class Call:
    """A node with its operands."""

    node: onnx.NodeProto
    operands: Sequence[Data]
    sessions: Sessions

    def __getitem__(self, place: int) -> Data:
        return widened(self.operands[place]) if place < len(self.operands) else None

    def attribute(self, name: str, default: int) -> Any:  # noqa: ANN401
        found = (helper.get_attribute_value(a) for a in self.node.attribute if a.name == name)
        return next(found, default)

    def grid(self, scale: int | None, zero: int, axis: int = -1) -> Grid:
        scales = np.ones([]) if scale is None else self[scale]
        zeros = np.zeros([]) if self[zero] is None else self[zero]
        return Grid(scales, zeros, axis, self.attribute("block_size", 0))

    def reals(self, place: int, axis: int = -1) -> Array:
        """Of an operand that its scale and zero point follow."""
        return self.grid(place + 1, place + 2, axis).reals(self[place])

    def plain(self, op: str, *operands: Data, domain: str = "") -> list[Data]:
        """Another operator, with those of the attributes that it has."""
        names = ["" if each is None else "given" for each in operands]
        node = helper.make_node(op, names, self.node.output, domain=domain)
        known = None if domain else onnx.defs.get_schema(op, self.sessions.opset).attributes
        node.attribute.extend(a for a in self.node.attribute if known is None or a.name in known)
        return self.sessions.run(anonymous(node), operands)


def with_unsigned_weights(node: onnx.NodeProto, operands: Sequence[Data]) -> list[Data]:
    """Adds 128 to int8 weights and to their zero points, which leaves each product as it is."""
    shifted = list(operands)
    for weight, zero in _SIGNED_WEIGHTS.get(node.op_type, []):
        if operands[weight].dtype == np.int8 and operands[0].dtype != np.int8:
            shifted += [None] * (zero + 1 - len(shifted))
            shifted[zero] = np.zeros([], np.int8) if shifted[zero] is None else shifted[zero]
            for place in weight, zero:
                shifted[place] = np.asarray(shifted[place].view(np.uint8) ^ np.uint8(_SHIFT))
    return shifted


def _unpacked(packed: Array, rows: int, length: int, bits: int) -> Array:
    shifts = np.arange(0, 8, bits, dtype=np.uint8)
    codes: Array = (packed.reshape(rows, -1, 1) >> shifts) & (2**bits - 1)
    return codes.reshape(rows, -1)[:, :length]


def _packed_weight(call: Call) -> Weight:
    """Of a MatMulNBits or a GatherBlockQuantized, with its blocks along the last axis."""
    bits, block = call.attribute("bits", 4), call.attribute("block_size", 128)
    is_table = call.node.op_type == "GatherBlockQuantized"
    packed = call[0 if is_table else 1]
    rows = math.prod(packed.shape[:-1]) if is_table else len(packed)
    length = packed.shape[-1] * 8 // bits if is_table else call.attribute("K", 0)
    zero = np.array(2 ** (bits - 1)) if call[3] is None else call[3]
    if zero.dtype == np.uint8:
        zero = _unpacked(zero, rows, math.ceil(length / block), bits)
    grid, codes = Grid(call[2], zero, 1, block), _unpacked(packed, rows, length, bits)
    return Weight(grid.reals(codes), abs(grid.spread(grid.scale, codes.shape)))


def _unscaled_weight(call: Call) -> Weight:
    reals = call.grid(None, 3, 0 if call.node.op_type == "ConvInteger" else -1).reals(call[1])
    return Weight(reals, np.ones([], np.float32), has_scale=False)


# The place of the weight, and how to read it.
OWN_WEIGHTS: dict[str, tuple[int, Callable[[Call], Weight]]] = {
    "ConvInteger": (1, _unscaled_weight),
    "GatherBlockQuantized": (0, _packed_weight),
    "MatMulInteger": (1, _unscaled_weight),
    "MatMulNBits": (1, _packed_weight),
}


def _quantize_dynamically(call: Call) -> list[Data]:
    _, scale, zero = call.plain("DynamicQuantizeLinear", call[0])
    return [Grid(scale, zero).codes(call[0]), scale, zero]


def _integer_product(op: str, axis: int) -> Callable[[Call], list[Data]]:
    return lambda call: call.plain(
        op, call.grid(None, 2, -2).reals(call[0]), call.grid(None, 3, axis).reals(call[1])
    )


def _bias(call: Call, place: int) -> Data:
    return None if call[place] is None else (call[place] * call[1] * call[4]).astype(np.float32)


def _convolution(call: Call) -> list[Data]:
    [result] = call.plain("Conv", call.reals(0), call.reals(3, 0), _bias(call, 8))
    return [call.grid(6, 7).codes(result)]


def _gemm(call: Call) -> list[Data]:
    weight = call.reals(3, 0 if call.attribute("transB", 0) else 1)
    bias = None if call[6] is None else _bias(call, 6) * np.float32(call.attribute("alpha", 1))
    [result] = call.plain("Gemm", call.reals(0), weight, bias)
    return [result if call[7] is None else call.grid(7, 8).codes(result)]


def _linear(call: Call) -> list[Data]:
    """As QLinearAdd: each operand has its scale and zero point, and the result's come last."""
    op, start = call.node.op_type.removeprefix("QLinear"), int(call.node.op_type == "QLinearWhere")
    if call.attribute("channels_last", 0) or call.attribute("opset", 13) < 13:
        raise RunError("its axes are not those of the plain operator")
    places = range(start, len(call.operands) - 2, 3)
    [result] = call.plain(op, *call.operands[:start], *map(call.reals, places))
    return [call.grid(places[-1] + 3, places[-1] + 4).codes(result)]


def _concat(call: Call) -> list[Data]:
    [result] = call.plain("Concat", *map(call.reals, range(2, len(call.operands), 3)))
    return [call.grid(0, 1).codes(result)]


def _biased(call: Call, operand: Array, weight: Array, bias: int) -> list[Data]:
    [product] = call.plain("MatMul", operand, weight)
    return [product if call[bias] is None else product + call[bias]]


def _recurrence(call: Call) -> list[Data]:
    def weight(place: int, scale: int) -> Array:
        scales, zeros = (call[each].reshape(len(call[place]), 1, -1) for each in (scale, scale + 1))
        reals = (call[place].astype(np.float32) - zeros) * scales
        return np.ascontiguousarray(reals.transpose(0, 2, 1))

    return call.plain("LSTM", call[0], weight(1, 8), weight(2, 10), *call.operands[3:8])


def _attention(call: Call) -> list[Data]:
    operand, weight = call.grid(3, 6).reals(call[0]), call.grid(4, 7).reals(call[1])
    rest = call[2], call[5], call[8]
    return call.plain("Attention", operand, weight, *rest, domain=call.node.domain)


def _axis(call: Call) -> int:
    return int(call.attribute("axis", 1))


_LINEAR = "Add AveragePool GlobalAveragePool LeakyRelu MatMul Mul Sigmoid Softmax Where"

UNROUNDED: dict[str, Callable[[Call], list[Data]]] = {
    "QuantizeLinear": lambda call: [call.grid(1, 2, _axis(call)).codes(call[0])],
    "DequantizeLinear": lambda call: [call.reals(0, _axis(call))],
    "DynamicQuantizeLinear": _quantize_dynamically,
    "MatMulInteger": _integer_product("MatMul", -1),
    "ConvInteger": _integer_product("Conv", 0),
    "QLinearConv": _convolution,
    "QGemm": _gemm,
    "QLinearConcat": _concat,
    **{f"QLinear{op}": _linear for op in _LINEAR.split()},
    "DynamicQuantizeMatMul": lambda call: _biased(call, call[0], call.reals(1), 4),
    "MatMulIntegerToFloat": lambda call: _biased(
        call, call.grid(2, 4).reals(call[0]), call.grid(3, 5).reals(call[1]), 6
    ),
    "MatMulNBits": lambda call: _biased(call, call[0], _packed_weight(call).reals.T, 5),
    "DynamicQuantizeLSTM": _recurrence,
    "QAttention": _attention,
}


def is_quantized(op: str) -> bool:
    return op in UNROUNDED or op.startswith(("QLinear", "QOrdered", "QEmbed", "QMoE", "MatMulBnb"))
