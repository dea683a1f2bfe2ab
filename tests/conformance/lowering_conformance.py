"""Usage: lowering_conformance.py NAMEKEEP [CORPUS_DIR]. Start it through ./run."""

import json
import pathlib
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime
import operator_cases
import trials
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from trials import call, unless

TOLERANCE = 1e-4  # Of a tensor's largest magnitude.
FREE_SIZES = (1, 3)
CASES = operator_cases.models()
OPERATORS = {name.rpartition("_")[0] for name in CASES}


def run_litert(data, free_size):
    """The interpreter with every tensor kept, and its inputs by index."""
    interpreter = Interpreter(
        model_content=data,
        experimental_preserve_all_tensors=True,
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )
    random, inputs = np.random.default_rng(free_size), {}
    for detail in interpreter.get_input_details():
        shape = [free_size if size < 0 else size for size in detail["shape_signature"]]
        scale = 4 if len(interpreter.get_tensor_details()) < 9 else 1  # To reach each clamp.
        inputs[detail["index"]] = np.asarray(scale * random.standard_normal(shape), detail["dtype"])
        interpreter.resize_tensor_input(detail["index"], shape)
    interpreter.allocate_tensors()
    for index, array in inputs.items():
        interpreter.set_tensor(index, array)
    interpreter.invoke()
    return interpreter, inputs


def run_onnx(model, feeds):
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return dict(zip([o.name for o in model.graph.output], session.run(None, feeds), strict=True))


def with_every_output(model):
    copy = onnx.ModelProto()
    copy.CopyFrom(model)
    graph = copy.graph
    names = [t.name for t in graph.initializer] + [node.output[0] for node in graph.node]
    known = {output.name for output in graph.output}
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in names if name not in known)
    return copy


def sizes_of(info):
    return [d.dim_value if d.HasField("dim_value") else -1 for d in info.type.tensor_type.shape.dim]


def tensor_of(interpreter, detail):
    try:
        return interpreter.get_tensor(detail["index"])
    except ValueError:  # An empty tensor has no memory to show.
        return np.zeros(detail["shape"], detail["dtype"]) if 0 in detail["shape"] else None


def judge_tensor(name, wanted, got):
    if got is None or (got.shape, got.dtype) != (wanted.shape, wanted.dtype):
        found = "missing" if got is None else f"{got.dtype}{got.shape}"
        yield f"{name} is {found}, not {wanted.dtype}{wanted.shape}"
    elif wanted.size:
        wanted, got = wanted.astype(np.float64), got.astype(np.float64)
        limit = TOLERANCE * np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
        agrees = np.allclose(got, wanted, rtol=0, atol=limit, equal_nan=True)
        yield from unless(agrees, f"{name} is off by {np.abs(got - wanted).max()}, over {limit}")


class Trial:
    """One model, converted, and compared tensor by tensor."""

    def __init__(self, namekeep, path, must_convert):
        self.namekeep, self.path, self.facts = namekeep, path, set()
        with tempfile.TemporaryDirectory() as folder:
            try:
                self.failures = list(self.judge(pathlib.Path(folder), must_convert))
            except Exception as error:  # noqa: BLE001 - The judges share no base class.
                self.failures = [f"{type(error).__name__}: {error}"]

    def is_convertible(self):
        """By LiteRT's own view of the first graph."""
        try:
            interpreter = Interpreter(model_path=str(self.path))
            operators = {op["op_name"] for op in interpreter._get_ops_details()}
        except (ValueError, RuntimeError):
            return False
        types = {np.dtype(detail["dtype"]).name for detail in interpreter.get_tensor_details()}
        is_supported = operators <= OPERATORS and types <= set(operator_cases.TYPES)
        return is_supported and bool(interpreter.get_output_details())

    def judge(self, folder, must_convert):
        output, fixed, name_map = folder / "m.onnx", folder / "fixed.tflite", folder / "map.json"
        result = call(self.namekeep, "convert", self.path, "-o", output, "--map-out", name_map)
        if result.returncode:
            self.facts.add("are refused, for operators or tensors that are not supported")
            is_due = not must_convert and not self.is_convertible()
            yield from unless(is_due and "not supported: " in result.stderr, result.stderr)
            yield from unless(result.returncode == 2 and not output.exists(), "a bad refusal")
            return
        model = onnx.load(output)
        onnx.checker.check_model(model, full_check=True)
        # Only its first graph matters, and there the names are as `convert` fixes them.
        twin = self.path.with_suffix(".twin")
        call(self.namekeep, "fix", twin if twin.exists() else self.path, "-o", fixed)
        stored = json.loads(name_map.read_text())
        mapped = {*stored["unchanged_values"], *(entry["new"] for entry in stored["renames"])}
        self.facts.add("convert and pass onnx.checker")
        is_dynamic = any(-1 in sizes_of(each) for each in model.graph.input)
        for free_size in FREE_SIZES if is_dynamic else FREE_SIZES[:1]:
            yield from self.judge_run(fixed.read_bytes(), model, mapped, free_size)
        self.facts.add("agree with LiteRT in every tensor")
        self.facts |= {"do so at two batch sizes"} if is_dynamic else set()

    def judge_run(self, data, model, mapped, free_size):
        interpreter, inputs = run_litert(data, free_size)
        ends = [
            (interpreter.get_input_details(), model.graph.input),
            (interpreter.get_output_details(), model.graph.output),
        ]
        for theirs, ours in ends:
            same = [d["name"] for d in theirs] == [info.name for info in ours]
            yield from unless(same, "the interface's names or order differ")
        for detail, info in zip(*ends[0], strict=True):
            yield from unless(list(detail["shape_signature"]) == sizes_of(info), "an input's shape")

        feeds = {d["name"]: inputs[d["index"]] for d in interpreter.get_input_details()}
        everything = feeds | run_onnx(with_every_output(model), feeds)
        optimised = run_onnx(model, feeds)
        declared = {i.name: sizes_of(i) for i in [*model.graph.value_info, *model.graph.output]}
        used = {i for op in interpreter._get_ops_details() for i in [*op["inputs"], *op["outputs"]]}
        for detail in interpreter.get_tensor_details():
            name = detail["name"]
            if detail["index"] not in used:
                continue
            wanted = tensor_of(interpreter, detail)
            yield from unless(name in mapped, f"{name} is not in the map")
            yield from judge_tensor(name, wanted, everything.get(name))
            if name in optimised:
                yield from judge_tensor(f"{name}, optimised,", wanted, optimised[name])
            sizes = zip(declared.get(name, wanted.shape), wanted.shape, strict=True)
            yield from unless(all(ours in (-1, size) for ours, size in sizes), f"{name}'s shape")


def main(namekeep, corpus=None):
    with tempfile.TemporaryDirectory() as folder:
        for name, data in CASES.items():
            pathlib.Path(folder, name).write_bytes(data)
        paths = trials.models_below(folder, ".tflite")
        title = f"Lowering, {len(OPERATORS)} operators"
        trials.run_all(title, paths, lambda path: Trial(namekeep, path, True), lists_all=False)
    if corpus is not None:
        paths = trials.corpus_models(corpus, ".tflite", ".circle")
        trials.run_all("Lowering", paths, lambda path: Trial(namekeep, path, False))


if __name__ == "__main__":
    main(*sys.argv[1:])
