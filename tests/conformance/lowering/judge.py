"""Compares a lowered model with LiteRT, tensor by tensor."""

import numpy as np
import onnx
import onnxruntime
from ai_edge_litert import schema_py_generated as schema
from trials import unless

NAMES = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
STEPS = 10
# Of the range of a tensor.
FLOAT_TOLERANCE = 1e-4
DYNAMIC_RANGE_TOLERANCE = 0.05
# In steps of an integer, where LiteRT's kernel approximates; see docs/lowering.md.
WIDER_BOUNDS = {
    ("EXP", "int16"): 400,
    ("GELU", "int16"): 32,
    ("LOG", "int16"): 8,
    ("LSTM", "int16"): 64,
    ("RSQRT", "int16"): 128,
    ("SOFTMAX", "int16"): 16,
    ("TANH", "int16"): 16,
    ("UNIDIRECTIONAL_SEQUENCE_LSTM", "int16"): 64,
}
OWN = "#own"


def operators_of(model, graph):
    codes = [model.operatorCodes[operator.opcodeIndex] for operator in graph.operators or []]
    return [NAMES[max(code.builtinCode, code.deprecatedBuiltinCode)] for code in codes]


def graphs_of(graph):
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from graphs_of(attribute.g)


def sizes_of(info):
    return [d.dim_value if d.HasField("dim_value") else -1 for d in info.type.tensor_type.shape.dim]


class Session:
    def __init__(self, model, is_optimised):
        options = onnxruntime.SessionOptions()
        options.log_severity_level, options.intra_op_num_threads = 4, 1
        # Without it, sums of products saturate on processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        if not is_optimised:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        self.names = [output.name for output in model.graph.output]
        self.inputs = {each.name for each in model.graph.input}
        self.state = {}

    def run(self, feeds):
        """Carries the state on, where `feeds` does not give it."""
        feeds = {name: value for name, value in (self.state | feeds).items() if name in self.inputs}
        values = dict(zip(self.names, self.session.run(None, feeds), strict=True))
        self.state = {
            name: values[f"{name}/next"] for name in self.inputs if f"{name}/next" in values
        }
        return feeds | {name.removesuffix(OWN): value for name, value in values.items()}


def exposing(model, names, cut=()):
    """With `names` among its outputs. The readers of those in `cut` get an input instead."""
    copy = onnx.ModelProto()
    copy.CopyFrom(model)
    graph = copy.graph
    infos = {info.name: info for info in [*model.graph.value_info, *model.graph.output]}
    outputs = dict.fromkeys([*(output.name for output in graph.output), *names])
    for node in graph.node:
        graph.input.extend(infos[name] for name in node.output if name in cut)
        node.output[:] = [name + OWN * (name in cut) for name in node.output]
    del graph.output[:]
    graph.output.extend(onnx.ValueInfoProto(name=name + OWN * (name in cut)) for name in outputs)
    return copy


class Comparison:
    """`distances` has the greatest difference of each sort, for the summary."""

    def __init__(self, litert, model, by_layer=None):
        self.litert, self.model, self.distances = litert, model, {}
        graph = litert.graph
        self.writers, self.used, self.has_dynamic_range = {}, set(), False
        for name, operator in zip(operators_of(litert.model, graph), graph.operators, strict=True):
            inputs = [] if operator.inputs is None else [i for i in operator.inputs if i >= 0]
            outputs = [] if operator.outputs is None else list(operator.outputs)
            self.used.update(inputs, outputs)
            self.writers |= {
                i: name for i in [*outputs, *inputs] if i in outputs or graph.tensors[i].isVariable
            }
            gives_floats = any(graph.tensors[i].type == schema.TensorType.FLOAT32 for i in outputs)
            self.has_dynamic_range |= gives_floats and any(map(litert.is_scaled, inputs[1:]))
        # LiteRT does not fill those of a loop's outputs that nothing reads.
        read = {
            *graph.outputs,
            *(i for each in graph.operators if each.inputs is not None for i in each.inputs),
        }
        self.unfilled = {i for i, name in self.writers.items() if name == "WHILE"} - read
        self.variables = [i for i in self.used if graph.tensors[i].isVariable]
        self.by_layer = any(map(litert.is_scaled, self.writers)) if by_layer is None else by_layer

    def judge_interface(self):
        litert, graph = self.litert, self.model.graph
        state = [each.name for each in graph.input[len(litert.graph.inputs) :]]
        wanted = [litert.name(index) for index in litert.graph.inputs] + state
        yield from unless([each.name for each in graph.input] == wanted, "the inputs differ")
        wanted = [litert.name(index) for index in litert.graph.outputs] + [
            f"{s}/next" for s in state
        ]
        yield from unless([each.name for each in graph.output] == wanted, "the outputs differ")
        for index, info in zip(litert.graph.inputs, graph.input, strict=False):
            stated = litert.native.TensorSizeSignature(int(index), litert.number)
            yield from unless(list(stated) == sizes_of(info), f"the shape of {info.name}")
        graphs = list(graphs_of(graph))
        read = {name for each in graphs for node in each.node for name in node.input}
        read |= {output.name for output in graph.output} | set(state)
        unread = {tensor.name for each in graphs for tensor in each.initializer} - read
        yield from unless(not unread, f"nothing reads {unread}")
        present = read | {name for node in graph.node for name in node.output}
        present |= {each.name for each in graph.input}
        missing = {litert.name(index) for index in self.used} - present
        yield from unless(not missing, f"{missing} are missing")

    def judge_tensor(self, index, wanted, got, label):
        if (got.shape, got.dtype) != (wanted.shape, wanted.dtype):
            yield f"{label} is {got.dtype}{got.shape}, not {wanted.dtype}{wanted.shape}"
            return
        writer, sort, limit = self.writers.get(index), "exact", 0
        numbers, unit = wanted.astype(np.float64), 1
        if writer and wanted.dtype.kind == "f":
            unit = abs(numbers[np.isfinite(numbers)]).max(initial=1e-30)
            sort, limit = "float, of the range", FLOAT_TOLERANCE
            if self.has_dynamic_range:
                sort, limit = "dynamic-range, of the range", DYNAMIC_RANGE_TOLERANCE
        elif writer and self.litert.is_scaled(index):
            key = (writer, wanted.dtype.name)
            sort = f"{' on '.join(key) if key in WIDER_BOUNDS else 'quantised'}, in steps"
            limit = WIDER_BOUNDS.get(key, 1)
        differs = (got != wanted) & ~(np.isnan(numbers) & (got != got))
        distance = abs(got[differs].astype(np.float64) - numbers[differs]).max(initial=0) / unit
        self.note(sort, distance)
        yield from unless(
            distance <= limit,
            f"{label} ({writer}, {wanted.dtype}) is off by {distance:.3g}, over {limit}",
        )

    def measure_free_run(self, feeds):
        """No bound holds for this; it must run, and the summary tells how far it strays."""
        got = Session(self.model, is_optimised=True).run(feeds)
        for index in self.litert.graph.outputs:
            wanted = self.litert.tensor(index)
            is_float = wanted.dtype.kind == "f"
            sort = f"outputs of a free run, {'of the range' if is_float else 'in steps'}"
            distance = abs(got[self.litert.name(index)] - wanted.astype(np.float64)).max(initial=0)
            self.note(sort, distance / (abs(wanted).max(initial=1e-30) if is_float else 1))

    def note(self, sort, distance):
        self.distances[sort] = max(distance, self.distances.get(sort, 0))

    def judge_values(self):
        """A quantised layer has a tight bound only when it is fed LiteRT's own inputs."""
        litert, graph = self.litert, self.model.graph
        feeds = litert.step()
        shown = {
            i: litert.name(i) for i in self.used - self.unfilled if litert.tensor(i) is not None
        }
        given = {each.name for each in graph.input}
        results = {shown[i] for i in self.writers if i in shown} - given
        names = [name for name in shown.values() if name not in given]
        cut = results if self.by_layer else ()
        sessions = {
            "": Session(exposing(self.model, names, cut), is_optimised=False),
            ", optimised,": Session(exposing(self.model, cut, cut), is_optimised=True),
        }
        if cut:
            self.measure_free_run(feeds)
        declared = {info.name: sizes_of(info) for info in [*graph.value_info, *graph.output]}
        declared |= {tensor.name: list(tensor.dims) for tensor in graph.initializer}
        state = {}
        for step in range(STEPS if len(given) > len(feeds) else 1):
            feeds = litert.step() if step else feeds
            wanted = {name: litert.tensor(index) for index, name in shown.items()}
            for suffix, session in sessions.items():
                got = session.run(feeds | state | {name: wanted[name] for name in cut})
                for index, name in shown.items():
                    ours = f"{name}/next" if index in self.variables else name
                    if ours in got and (name in results or not step or index in self.variables):
                        yield from self.judge_tensor(index, wanted[name], got[ours], ours + suffix)
            state = {shown[index]: wanted[shown[index]] for index in self.variables if cut}
            for name in results:
                sizes = zip(declared[name], wanted[name].shape, strict=True)
                yield from unless(
                    all(ours in (-1, size) for ours, size in sizes), f"the shape of {name}"
                )
