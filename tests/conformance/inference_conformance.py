"""Usage: inference_conformance.py NAMEKEEP [CORPUS_DIR]. Start it through ./run.

Holds `list --infer` against onnxruntime, LiteRT and onnx.shape_inference: on ONNX's backend tests,
on the lowering's cases, and on the corpus.
"""

import collections
import os
import pathlib
import pickle
import sys
import tempfile
import warnings

import numpy as np
import onnx
import trials
import verdicts
from lowering_conformance import cases
from shapes import children, claims
from shapes.runs import OnnxRuns, good_runs, runs_of

LEAST_SHARE = 0.95
MOST_FAILURES = 5
SMALL = 16  # Operands of up to so many elements may be axes, sizes or scales.


def without_types(model):
    """Only the inputs keep theirs."""
    graphs = [model.graph]
    for graph in graphs:
        del graph.value_info[:]
        for output in graph.output:
            output.ClearField("type")
        graphs += [a.g for node in graph.node for a in node.attribute if a.HasField("g")]
    return model


def coverage(model, rows):
    """Of the results whose every size onnx gives as a number or an input's symbol."""
    theirs, _ = verdicts.attempt(lambda: onnx.shape_inference.infer_shapes(model, data_prop=True))
    symbols = {d.dim_param for each in model.graph.input for d in each.type.tensor_type.shape.dim}
    counts = collections.Counter()
    for each in [*theirs.graph.value_info, *theirs.graph.output] if theirs else []:
        tensor = each.type.tensor_type
        if (
            each.name in rows
            and tensor.HasField("shape")
            and all(
                d.HasField("dim_value") or d.dim_param in symbols - {""} for d in tensor.shape.dim
            )
        ):
            shape = rows[each.name]["shape"]
            is_known = shape is not None and None not in shape
            counts.update(["theirs", "both"] if is_known else ["theirs"])
    return counts


def failures(rows, values, title=""):
    return [f"FAIL {title}{why}" for _, why in claims.contradictions(rows, values)][:MOST_FAILURES]


def judge_model(namekeep, source, folder):
    path = folder / f"model{source.suffix}"
    if trials.call(namekeep, "fix", source, "-o", path).returncode:
        return
    listings = {"": claims.listing(namekeep, path, "--infer")}
    if source.suffix == ".onnx":
        bare = without_types(onnx.load(path, load_external_data=False))
        onnx.save(bare, folder / "bare.onnx")
        listings["without types, "] = claims.listing(namekeep, folder / "bare.onnx", "--infer")
        yield coverage(bare, listings["without types, "])
    runs, _ = verdicts.attempt(runs_of, path)
    for _, values in list(good_runs(runs, 2)) if runs else []:
        yield children.RAN
        for title, rows in listings.items():
            # What the file states, and nothing contradicts, is the file's affair.
            own = {
                n: r
                for n, r in rows.items()
                if title or r.get("inferred") or r["kind"] == "input" or source.suffix != ".onnx"
            }
            yield from failures(own, values, title)


def with_constants(model, feeds):
    """The small inputs after the first become initializers."""
    for each in list(model.graph.input):
        data = feeds[each.name]
        is_list = isinstance(data, np.ndarray) and data.size <= SMALL and data.dtype.kind in "iufb"
        if is_list and (each is not model.graph.input[0] or data.dtype.kind == "i"):
            model.graph.initializer.append(onnx.numpy_helper.from_array(data, each.name))
            model.graph.input.remove(each)
    return model


def with_symbols(model, feeds):
    for each in with_constants(model, feeds).graph.input:
        for dim in each.type.tensor_type.shape.dim:
            if dim.dim_value > 1:
                dim.dim_param = f"s{dim.dim_value}"
    return model


def as_array(data):
    if isinstance(data, onnx.TensorProto):
        return onnx.numpy_helper.to_array(data)
    return np.asarray(data) if isinstance(data, np.generic) else data


def judge_backend_test(namekeep, source, folder):
    data, (inputs, outputs) = pickle.loads(source.read_bytes())
    model, path = onnx.load_from_string(data), folder / "model.onnx"
    feeds = {v.name: as_array(x) for v, x in zip(model.graph.input, inputs, strict=True)}
    expected = {v.name: as_array(x) for v, x in zip(model.graph.output, outputs, strict=True)}
    listings = {}
    for edit in lambda same, _: same, with_constants, with_symbols:
        bare = without_types(edit(onnx.load_from_string(data), feeds))
        onnx.save(bare, path)
        listings[edit.__name__] = rows = claims.listing(namekeep, path, "--infer")
        yield coverage(bare, rows)
        yield from failures(rows, feeds | expected, f"{edit.__name__}: ")
    path.write_bytes(data)
    if values := verdicts.attempt(lambda: OnnxRuns(path).run(feeds))[0]:
        yield children.RAN
        for title, rows in listings.items():
            yield from failures(rows, values, f"{title}, in onnxruntime: ")


def backend_tests(folder):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from onnx.backend.test.case.node import collect_testcases

        tests = collect_testcases(None)
    for test in tests:
        whole = test.model.SerializeToString(), test.data_sets[0]
        (folder / f"{test.name}.pickle").write_bytes(pickle.dumps(whole))
    return trials.corpus_models(folder, ".pickle")


def lowering_cases(folder):
    for name, case in cases():
        (folder / name).with_suffix(".tflite").write_bytes(case.packed())
    return trials.corpus_models(folder, ".tflite")


def run_all(title, paths, judge, namekeep):
    counts = children.run_all(f"Inference, on {title}", paths, judge, namekeep)
    if counts["theirs"]:
        print(f"     {counts['both']} of the {counts['theirs']} shapes that onnx knows are known")
    if counts["both"] < LEAST_SHARE * counts["theirs"]:
        sys.exit(f"that is less than {LEAST_SHARE:.0%}")


def main(namekeep, corpus=None):
    parts = os.environ.get("CONFORMANCE_PARTS", "backend cases corpus").split()
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        if "backend" in parts:
            run_all("ONNX's backend tests", backend_tests(folder), judge_backend_test, namekeep)
        if "cases" in parts:
            run_all("TFLite's operators", lowering_cases(folder), judge_model, namekeep)
    if corpus is not None and "corpus" in parts:
        run_all(
            "the corpus", trials.corpus_models(corpus, ".onnx", ".tflite"), judge_model, namekeep
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
