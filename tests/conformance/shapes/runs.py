"""Runs a model of either format, and gives every tensor of its main graph."""

import numpy as np
import onnx
import verdicts
from ai_edge_litert import schema_py_generated as schema
from lowering.litert import LiteRt


class OnnxRuns:
    """With `keeps_types`, the runtime sees the stated shapes, and optimises by them."""

    def __init__(self, path, keeps_types=False):
        model = onnx.load(path)
        graph = model.graph
        self.outputs = [each.name for each in graph.output]
        self.names = list(self.outputs)
        self.is_random = any(
            node.op_type.startswith(("Random", "Bernoulli", "Multinomial")) for node in graph.node
        )
        if not keeps_types:
            results = [name for node in graph.node for name in node.output if name]
            self.names = list(dict.fromkeys(self.outputs + results))
            del graph.value_info[:], graph.output[:]
            graph.output.extend(onnx.ValueInfoProto(name=name) for name in self.names)
        self.session = verdicts.load(model.SerializeToString(), verdicts.LEVELS[keeps_types])

    def feeds(self):
        """Several, with other sizes for the free axes. Not all need run."""
        for recipe in [{"first": 3, "others": 5, "integer": 1}, *verdicts.RECIPES]:
            random = np.random.default_rng(1)
            yield {
                v.name: verdicts.make_input(v, recipe, random) for v in self.session.get_inputs()
            }

    def run(self, feeds):
        return feeds | dict(zip(self.names, self.session.run(self.names, feeds), strict=True))


class TfliteRuns:
    is_random = False

    def __init__(self, path, keeps_types=False):
        self.data = path.read_bytes()
        litert = LiteRt(self.data, None, 1)
        self.outputs = [litert.name(number) for number in litert.graph.outputs]

    def feeds(self):
        for free_size in 1, 3:
            litert, _ = verdicts.attempt(LiteRt, self.data, None, free_size)
            if litert:
                yield {
                    litert.name(number): litert.values_for(int(number), given, shape)
                    for number, given, shape in zip(
                        litert.graph.inputs, litert.inputs, litert.shapes, strict=True
                    )
                }

    def run(self, feeds):
        litert = LiteRt(self.data, None, 1)
        native, graph = litert.native, litert.graph
        inputs = {int(number): feeds[litert.name(number)] for number in graph.inputs}
        for number, data in inputs.items():
            native.ResizeInputTensor(number, np.array(data.shape, "i"), False, 0)
        native.AllocateTensors(0)
        litert.interpreter.reset_all_variables()
        for number, data in inputs.items():
            native.SetTensor(number, data, 0)
        native.Invoke(0)
        results = [int(n) for op in graph.operators or [] for n in op.outputs if n >= 0]
        hidden = (schema.TensorType.RESOURCE, schema.TensorType.VARIANT)
        return feeds | {
            litert.name(number): verdicts.attempt(native.GetTensor, number, 0)[0]
            for number in results
            if graph.tensors[number].type not in hidden
        }


def runs_of(path, keeps_types=False):
    return (OnnxRuns if path.suffix == ".onnx" else TfliteRuns)(path, keeps_types)


def good_runs(runs, most):
    """Pairs of feeds and values, for the first few feeds that run."""
    feeds = runs.feeds()
    while most > 0 and (given := verdicts.attempt(next, feeds)[0]) is not None:
        if values := verdicts.attempt(runs.run, given)[0]:
            most -= 1
            yield given, values
