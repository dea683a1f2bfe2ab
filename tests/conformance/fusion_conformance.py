"""Usage: fusion_conformance.py NAMEKEEP OPT [CORPUS_DIR]. Start it through ./run.

Holds the consumer example's fusions against onnxruntime, and its maps against the calibrator.
"""

import json
import logging
import pathlib
import re
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime
import trials
import verdicts
from onnx import helper, numpy_helper
from onnxruntime import quantization
from trials import call, unless

PASSES = "fusions,eliminate-identities,rename{prefix=p_}"
TOLERANCE = 1e-4  # Of the greatest element.


def make_network(path):
    random = np.random.default_rng(1)
    shapes = {"filter": (4, 3, 3, 3), "w": (4, 300), "b": (300,)}
    weights = [
        numpy_helper.from_array(random.standard_normal(shape).astype(np.float32), name)
        for name, shape in shapes.items()
    ]
    nodes = [
        helper.make_node("Conv", ["x", "filter"], ["image"], "conv", pads=[1] * 4),
        helper.make_node("GlobalAveragePool", ["image"], ["pooled"], "pool"),
        helper.make_node("Flatten", ["pooled"], ["flat"], "flatten"),
        helper.make_node("Gemm", ["flat", "w", "b"], ["scores"], "head"),
        helper.make_node("Identity", ["scores"], ["y"], "copy"),
    ]
    x = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, ["batch", 3, 8, 8])
    y = helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, ["batch", 300])
    graph = helper.make_graph(nodes, "net", [x], [y], weights)
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10), path
    )


def unfuse(model):
    """Exporters have fused nearly all. This splits each Gemm, and normalises each Conv's result."""
    random = np.random.default_rng(2)
    weights = {weight.name: weight for weight in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        given = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        result, inner = node.output[0], node.output[0] + "_inner"
        if node.op_type == "Conv" and node.input[1] in weights:
            names = [f"{result}_{part}" for part in ("scale", "shift", "mean", "variance")]
            for name in names:
                data = random.uniform(0.5, 1.5, weights[node.input[1]].dims[0])
                model.graph.initializer.append(numpy_helper.from_array(data.astype("f"), name))
            node.output[0] = inner
            nodes += [node, helper.make_node("BatchNormalization", [inner, *names], [result])]
        elif node.op_type == "Gemm" and len(node.input) == 3 and not given.get("transA"):
            x, w, bias = node.input
            if given.get("transB"):
                nodes.append(helper.make_node("Transpose", [w], [w := result + "_weight"]))
            nodes.append(helper.make_node("MatMul", [x, w], [inner], node.name))
            nodes.append(helper.make_node("Add", [bias, inner], [result]))
        else:
            nodes.append(node)
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return model


def load(path):
    return verdicts.load(path, onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL)


def feeds_for(session):
    random = np.random.default_rng(1)
    recipe = {"first": 2, "others": 8, "integer": 1}
    return {
        value.name: verdicts.make_input(value, recipe, random) for value in session.get_inputs()
    }


def are_close(first, second):
    return np.max(np.abs(first - second)) <= TOLERANCE * max(np.max(np.abs(first)), 1)


class Samples(quantization.CalibrationDataReader):
    def __init__(self, path):
        self.left = iter([feeds_for(load(path))])

    def get_next(self):
        return next(self.left, None)


def calibrate(model):
    calibrator = quantization.create_calibrator(
        model, augmented_model_path=str(model.with_suffix(".augmented.onnx"))
    )
    calibrator.collect_data(Samples(model))
    quantization.write_calibration_table(calibrator.compute_data(), str(model.parent))
    return model.with_name("calibration.json")


def ranges_in(text):
    entries = json.loads(text)["data"]
    return {
        name: np.array([entry[end]["data"] for end in ("lowest", "highest")])
        for name, entry in entries.items()
    }


class Trial:
    def __init__(self, namekeep, opt, path):
        self.namekeep, self.opt, self.path = namekeep, opt, path
        self.facts, self.failures = set(), []
        with tempfile.TemporaryDirectory() as folder:
            for way in ("as it is", "unfused", "unfused, with external data"):
                model = pathlib.Path(folder, way, "old", "model.onnx")
                model.parent.mkdir(parents=True)
                proto = onnx.load(path)
                onnx.save(
                    proto if way == "as it is" else unfuse(proto),
                    model,
                    save_as_external_data="external" in way,
                )
                self.failures += [f"{way}: {why}" for why in self.judge(way, model)]

    def judge(self, way, model):
        fused, name_map = model.parents[1] / "model.onnx", model.parents[1] / "map.json"
        run = call(self.opt, model, "--passes", PASSES, "-o", fused, "--map-out", name_map)
        if run.returncode:
            yield run.stderr
            return
        count = re.search(r"rewrote (\d+) node", run.stderr)
        self.facts |= {f"have fusions, {way}"} if count else set()
        kinds = [node.op_type for node in onnx.load(fused).graph.node]
        yield from unless("BatchNormalization" not in kinds, "a normalisation is left")
        onnx.checker.check_model(fused, full_check=True)

        before, after = load(model), load(fused)
        names = [each.name for each in before.get_outputs()]
        feeds = feeds_for(before)
        found = after.run(["p_" + name for name in names], {"p_" + k: v for k, v in feeds.items()})
        for name, old, new in zip(names, before.run(names, feeds), found, strict=True):
            yield from unless(are_close(old, new), f"{name} differs")
        if "external" not in way:
            yield from self.judge_table(model, fused, name_map)

    def judge_table(self, model, fused, name_map):
        run = call(self.namekeep, "remap", calibrate(model), "--map", name_map, "-o", "-")
        if run.returncode:
            yield run.stderr
            return
        carried = ranges_in(run.stdout)
        for name, wanted in ranges_in(calibrate(fused).read_text()).items():
            if name not in carried or not are_close(wanted, carried[name]):
                yield f"the carried table has {carried.get(name)} for {name}, and not {wanted}"


def main(namekeep, opt, corpus=None):
    logging.disable(logging.WARNING)
    onnxruntime.set_default_logger_severity(3)
    with tempfile.TemporaryDirectory() as folder:
        paths = [pathlib.Path(folder, "network.onnx")]
        make_network(paths[0])
        if corpus:
            paths += trials.corpus_models(pathlib.Path(corpus, "exports"), ".onnx")
        facts = trials.run_all("Fusions", paths, lambda path: Trial(namekeep, opt, path))
    if not facts["have fusions, unfused"]:
        sys.exit("nothing was fused")


if __name__ == "__main__":
    main(*sys.argv[1:])
