"""Runs single nodes in onnxruntime. Nodes that are alike share a session."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable, Sequence

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from ..graph import Data, RunError
from ..storage import Array, DType
from .onnx_files import outer_names

Runner = Callable[[Sequence[Data]], list[Data]]
Sizes = tuple[int | None, ...] | None

_MOST_AXES = 16
_FOREIGN_TYPES = ("bfloat16", "float8", "float4", "int4)", "int2)")

# Otherwise each session would have threads of its own.
onnxruntime.set_global_thread_pool_sizes(0, 1)


def _session(model: str | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    options.use_per_session_threads = False
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.add_session_config_entry("session.disable_prepacking", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def refusal_of(path: str) -> str:
    """Why onnxruntime does not load the file. A kernel that its CPU lacks is no reason."""
    try:
        _session(path)
    except Exception as error:  # noqa: BLE001  # Its errors have no other class in common.
        return "" if lacks_kernel(error) else " ".join(str(error).split())
    return ""


def lacks_kernel(error: Exception) -> bool:
    return "NOT_IMPLEMENTED" in str(error)


def _is_foreign(dtype: DType) -> bool:
    """NumPy has it only from ml_dtypes, which onnxruntime does not know."""
    return dtype.type.__module__ != "numpy"


def _to_runtime(data: Data) -> onnxruntime.OrtValue:
    if not _is_foreign(data.dtype):
        return onnxruntime.OrtValue.ortvalue_from_numpy(np.asarray(data, order="C"))
    packed = numpy_helper.from_array(data)
    value = onnxruntime.OrtValue.ortvalue_from_shape_and_type(data.shape, packed.data_type)
    ctypes.memmove(value.data_ptr(), packed.raw_data, value.tensor_size_in_bytes())
    return value


def _from_runtime(value: onnxruntime.OrtValue) -> Data:
    data = ctypes.string_at(value.data_ptr(), value.tensor_size_in_bytes())
    packed = onnx.TensorProto(data_type=value.element_type(), dims=value.shape(), raw_data=data)
    return numpy_helper.to_array(packed)


def _shape_of(data: Data, with_sizes: bool) -> Sizes:
    """Inference always needs the length of a list of sizes or axes."""
    if not isinstance(data, np.ndarray):
        return None
    is_list = data.ndim == 1 and data.size <= _MOST_AXES
    return data.shape if with_sizes or is_list else (None,) * data.ndim


def _kind_of(data: Data) -> object:
    if isinstance(data, list):
        return tuple(getattr(each, "dtype", None) for each in data[:1])
    return getattr(data, "dtype", None)


def _type_of(data: Data, shape: Sizes) -> onnx.TypeProto:
    if isinstance(data, list):
        return helper.make_sequence_type_proto(_type_of((data or [np.float32()])[0], None))
    return helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(data.dtype), shape)


class Sessions:
    def __init__(self, model: onnx.ModelProto) -> None:
        self._empty = onnx.ModelProto(
            ir_version=max(model.ir_version, 4),
            opset_import=model.opset_import,
            functions=model.functions,
        )
        standard = (each.version for each in model.opset_import if each.domain in ("", "ai.onnx"))
        self.opset = next(standard, onnx.defs.onnx_opset_version())
        self._need_sizes: set[bytes] = set()  # Nodes whose inference fails without them.
        self._runners: dict[tuple[object, ...], Runner] = {}

    def run(self, node: bytes, operands: Sequence[Data], *, is_random: bool = False) -> list[Data]:
        """Takes what `anonymous` gives. A random node starts from its seed again."""
        try:
            return self._find_runner(node, operands, is_random)(operands)
        except Exception as error:  # Its errors have no other class in common.
            raise RunError(error) from error

    def _find_runner(self, node: bytes, operands: Sequence[Data], is_random: bool) -> Runner:
        shapes = [_shape_of(each, node in self._need_sizes) for each in operands]
        key = node, *map(_kind_of, operands), *shapes
        if is_random or key not in self._runners:
            try:
                self._runners[key] = self._runner(node, operands, shapes)
            except Exception:
                if node in self._need_sizes:
                    raise
                self._need_sizes.add(node)
                return self._find_runner(node, operands, is_random)
        return self._runners[key]

    def _runner(self, node: bytes, operands: Sequence[Data], shapes: list[Sizes]) -> Runner:
        model = onnx.ModelProto()
        model.CopyFrom(self._empty)
        proto = model.graph.node.add()
        proto.ParseFromString(node)
        names = [*proto.input, *dict.fromkeys(outer_names(proto))]
        fed = {name: place for place, name in enumerate(names) if name}
        for name, place in fed.items():
            model.graph.input.add(name=name, type=_type_of(operands[place], shapes[place]))
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in proto.output if name)
        session = _session(model.SerializeToString())
        ends = [each.type for each in (*session.get_inputs(), *session.get_outputs())]
        is_foreign = any(word in end for end in ends for word in _FOREIGN_TYPES)

        def run(given: Sequence[Data]) -> list[Data]:
            if is_foreign:
                values = {name: _to_runtime(given[place]) for name, place in fed.items()}
                results = map(_from_runtime, session.run_with_ort_values(None, values))
            else:
                results = iter(session.run(None, {name: given[at] for name, at in fed.items()}))
            return [next(results) if name else None for name in proto.output]

        return run


def anonymous(node: onnx.NodeProto) -> bytes:
    """Without what tells it from nodes that do the same."""
    same = onnx.NodeProto(
        op_type=node.op_type,
        domain=node.domain,
        attribute=node.attribute,
        input=[name and f"operand {place}" for place, name in enumerate(node.input)],
        output=[name and f"result {place}" for place, name in enumerate(node.output)],
    )
    if node.overload:
        same.overload = node.overload
    return bytes(same.SerializeToString())


@functools.cache
def _plain_sessions() -> Sessions:
    return Sessions(onnx.ModelProto(ir_version=8, opset_import=[helper.make_opsetid("", 17)]))


def cast(data: Array, dtype: DType) -> Array:
    node = helper.make_node("Cast", ["x"], ["y"], to=helper.np_dtype_to_tensor_dtype(dtype))
    return np.asarray(_plain_sessions().run(anonymous(node), [data])[0])
