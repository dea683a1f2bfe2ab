"""Usage: cut_conformance.py NAMEKEEP [CORPUS_DIR]. Start it through ./run.

Cuts models at random tensors, and holds each part's values against the whole model's.
"""

import json
import os
import pathlib
import random
import signal
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime
import tflite_models
import trials
import verdicts
from ai_edge_litert import schema_py_generated as schema
from lowering.litert import LiteRt
from trials import call, unless
from twins import networks

CUTS = int(os.environ.get("CUTS", "2"))
WHOLE_SECONDS = 60
LEVEL = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
RANDOM = ("Random", "Bernoulli", "Multinomial", "Dropout")


class OnnxModel:
    def __init__(self, path):
        self.path, self.proto = path, onnx.load(path, load_external_data=False)
        self.nodes = [node for node in self.proto.graph.node if node.op_type != "Constant"]

    def all_values(self):
        if any(node.op_type.startswith(RANDOM) for node in self.nodes):
            return {}
        model = onnx.load(self.path)
        known = {output.name for output in model.graph.output}
        results = [name for node in self.nodes for name in node.output if name]
        model.graph.output.extend(onnx.ValueInfoProto(name=n) for n in results if n not in known)
        session = verdicts.load(model.SerializeToString(), LEVEL)
        for recipe in verdicts.RECIPES:
            draw = np.random.default_rng(1)
            feeds = {v.name: verdicts.make_input(v, recipe, draw) for v in session.get_inputs()}
            if values := verdicts.attempt(session.run, results, feeds)[0]:
                return feeds | dict(zip(results, values, strict=True))
        return {}

    def edges(self):
        return {name: list(node.input) for node in self.nodes for name in node.output}

    def is_sound(self):
        return verdicts.attempt(onnx.checker.check_model, self.path)[1] is None

    def run(self, values):
        session = verdicts.load(self.path, LEVEL)
        results = session.run(None, {each.name: values[each.name] for each in session.get_inputs()})
        return {each.name: data for each, data in zip(session.get_outputs(), results, strict=True)}


class TfliteModel:
    def __init__(self, path):
        self.litert = LiteRt(path.read_bytes(), None, 1)

    def all_values(self):
        feeds, edges = self.litert.step(), self.edges()
        return feeds | {
            self.litert.name(number): verdicts.attempt(self.tensor, number)[0]
            for number in range(len(self.litert.graph.tensors))
            if self.litert.name(number) in edges
            and self.litert.graph.tensors[number].type != schema.TensorType.RESOURCE
        }

    def tensor(self, number):
        return np.array(self.litert.native.GetTensor(int(number), 0))

    def edges(self):
        def names(numbers):
            return [self.litert.name(n) for n in ([] if numbers is None else numbers) if n >= 0]

        operators = self.litert.graph.operators or []
        return {name: names(op.inputs) for op in operators for name in names(op.outputs)}

    def is_sound(self):
        return True  # LiteRT has verified it.

    def run(self, values):
        native, graph = self.litert.native, self.litert.graph
        feeds = {int(n): values[self.litert.name(n)] for n in graph.inputs}
        for number, data in feeds.items():
            native.ResizeInputTensor(number, np.array(data.shape, "i"), False, 0)
        native.AllocateTensors(0)
        for number, data in feeds.items():
            native.SetTensor(number, data, 0)
        native.Invoke(0)
        results = {self.litert.name(n): self.tensor(n) for n in graph.outputs}
        for signature in self.litert.model.signatureDefs or []:
            if signature.subgraphIndex == 0:
                assert {end.tensorIndex for end in signature.inputs or []} <= set(graph.inputs)
                assert {end.tensorIndex for end in signature.outputs} <= set(graph.outputs)
        return results


def agree(got, wanted):
    """onnxruntime's last bits depend on which other tensors are outputs."""
    if wanted.dtype.kind != "f" or (got.dtype, got.shape) != (wanted.dtype, wanted.shape):
        return verdicts.digest(got) == verdicts.digest(wanted)
    peak = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    share = max(1e-5, 8 * np.finfo(wanted.dtype).eps)
    return np.allclose(got, wanted, rtol=0, atol=share * peak, equal_nan=True)


def judge(namekeep, source, folder):
    """Yields facts, and failures after "FAIL "."""
    model_of = OnnxModel if source.suffix == ".onnx" else TfliteModel
    path, part = folder / f"fixed{source.suffix}", folder / "part" / f"part{source.suffix}"
    part.parent.mkdir()
    call(namekeep, "fix", source, "-o", path)
    signal.alarm(WHOLE_SECONDS)  # Some never end on random inputs.
    whole, _ = verdicts.attempt(model_of, path)
    values = (whole and verdicts.attempt(whole.all_values)[0]) or {}
    signal.alarm(0)
    edges = whole.edges() if values else {}
    arrays = [name for name in edges if isinstance(values.get(name), np.ndarray)]
    if not arrays:
        return
    yield "run whole"
    draw = random.Random(source.name)
    for _ in range(CUTS):
        outputs = draw.sample(arrays, min(2, len(arrays)))
        start = outputs[0]
        for _ in range(draw.randrange(1, 9)):
            start = draw.choice([name for name in edges[start] if name in arrays] or [start])
        ends = [f"--output={name}" for name in outputs]
        for command in (
            ["cut", *ends],
            ["cut", *ends, *([] if start in outputs else [f"--input={start}"])],
            ["interface", *(f"--expose={name}" for name in outputs)],
        ):
            for old in part.parent.iterdir():
                old.unlink()
            result = call(namekeep, *command, path, "-o", part)
            if result.returncode and "--type" in result.stderr:
                yield "ask for a type at some cut"
                continue
            if result.returncode:
                yield f"FAIL {command}: {result.stderr}"
                continue
            got, error = verdicts.attempt(lambda: model_of(part).run(values))
            error = error or [name for name in outputs if not agree(got[name], values[name])]
            yield from unless(not error, f"FAIL {command}: {error}")
            if whole.is_sound() and not error and not model_of(part).is_sound():
                yield "run but fail onnx.checker at some cut, for a rank that nothing states"
                _, why = verdicts.attempt(onnx.checker.check_model, part)
                yield from unless("'shape'" in why, f"FAIL {command}: {why}")


class Trial:
    """In a process of its own, since a runtime may crash on a whole model."""

    def __init__(self, namekeep, path):
        self.path = path
        result = call(sys.executable, "-B", __file__, "--one", namekeep, path)
        lines = [json.loads(line) for line in result.stdout.splitlines() if line.startswith('"')]
        self.facts = {line for line in lines if not line.startswith("FAIL ")}
        self.failures = [line for line in lines if line.startswith("FAIL ")][:3]
        self.failures += unless(not (result.returncode and lines), result.stderr[-400:])


def main(namekeep, corpus=None):
    with tempfile.TemporaryDirectory() as folder:
        networks.save_network(pathlib.Path(folder, "network.onnx"))
        for name, data in tflite_models.models().items():
            pathlib.Path(folder, name).write_bytes(data)
        own = trials.models_below(folder, ".onnx", ".tflite")
        facts = trials.run_all("Cuts", own, lambda path: Trial(namekeep, path), lists_all=False)
        if facts["run whole"] != len(own):
            sys.exit("not every model of our own was cut")
    if corpus is not None:
        paths = trials.corpus_models(corpus, ".onnx", ".tflite")
        trials.run_all("Cuts of the corpus", paths, lambda p: Trial(namekeep, p), lists_all=False)


if __name__ == "__main__" and sys.argv[1] == "--one":
    onnxruntime.set_default_logger_severity(4)
    with tempfile.TemporaryDirectory() as scratch:
        for found in judge(sys.argv[2], pathlib.Path(sys.argv[3]), pathlib.Path(scratch)):
            print(json.dumps(found), flush=True)
elif __name__ == "__main__":
    main(*sys.argv[1:])
