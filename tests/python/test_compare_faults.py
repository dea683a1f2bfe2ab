"""`compare` finds a planted fault at its layer, and none in a faithful twin.

With $CORPUS it tries the exports and the TFLite models below that folder too. `campaign` has more.
"""

import contextlib
import logging
import os
import random
import warnings
from pathlib import Path

import namekeep
import numpy as np
import onnx
import pytest
import trials
from ai_edge_litert.interpreter import Interpreter
from campaign import cases, score
from lowering import structure_cases
from onnx import helper, numpy_helper
from twins import networks, runs, tools

CORPUS = os.environ.get("CORPUS")
FOUND = trials.models_below(CORPUS, ".onnx", ".tflite") if CORPUS else []
EXPORTS = [path for path in FOUND if path.stem.endswith(("_script", "_dynamo"))]
LAYERS = ("Conv", "Gemm", "MatMul")
SEEDS = range(int(os.environ.get("FAULTS", "1")))


@pytest.fixture(params=[None, *EXPORTS], ids=lambda path: path.stem if path else "own")
def model(request):
    logging.disable(logging.WARNING)
    yield request.param or networks.save_network(Path("network.onnx"))
    logging.disable(logging.NOTSET)


def anonymize(source, target, _feeds):
    hidden = namekeep.load(source)
    hidden.anonymize()
    hidden.save(target)


def anonymize_and_quantize(source, target, feeds):
    tools.TOOLS["static QDQ"](source, "quantised.onnx", feeds)
    anonymize("quantised.onnx", target, feeds)


TWINS = {
    "plain": lambda source, target, _feeds: onnx.save(onnx.load(source), target),
    "anonymized": anonymize,
    "quantised and anonymized": anonymize_and_quantize,
    **{title: tool for title, tool in tools.TOOLS.items() if "by channel" not in title},
}


def plant_fault(source, target, seed):
    """Gives a random layer weights of its own with a quarter negated. Returns its result."""
    proto = onnx.load(source)
    weights = {each.name: each for each in proto.graph.initializer}
    layers = [n for n in proto.graph.node if n.op_type in LAYERS and n.input[1] in weights]
    layer = random.Random(seed).choice(layers)
    data = numpy_helper.to_array(weights[layer.input[1]])
    wrong = np.where(np.random.default_rng(seed).random(data.shape) < 0.25, -data, data)
    if sum(layer.input[1] in node.input for node in proto.graph.node) > 1:
        layer.input[1] += "_own"
        weights[layer.input[1]] = proto.graph.initializer.add()
    weights[layer.input[1]].CopyFrom(numpy_helper.from_array(wrong, layer.input[1]))
    onnx.save(proto, target)
    return layer.output[0]


def fused_with(source, name, twin):
    """It, and the bias and activation that a tool may join to its layer."""
    names, graph = [name], onnx.load(source).graph
    # There, a FusedGemm takes in more activations.
    joined = ("Add", "Relu", "Tanh") if twin == "extended level" else ("Add", "Relu")
    for node in graph.node:
        if node.op_type in joined and names[-1] in node.input and len(names) < 3:
            names.append(node.output[0])
    return names


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("twin", TWINS)
def test_a_faithful_twin_agrees(model, twin):
    TWINS[twin](model, Path("twin.onnx"), runs.feeds_for(model))
    result = namekeep.compare(model, "twin.onnx")
    assert [(row.name, row.why) for row in result.tensors if not row.agrees] == []
    assert onnx.load(model).graph.output[0].name in [row.name for row in result.tensors]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("twin", TWINS)
def test_a_fault_is_found_at_its_layer_and_nowhere_else(model, twin, seed):
    name = plant_fault(model, "faulty.onnx", seed + list(TWINS).index(twin))
    TWINS[twin](Path("faulty.onnx"), Path("twin.onnx"), runs.feeds_for(model))
    result = namekeep.compare(model, "twin.onnx")
    may_fuse = twin not in ("plain", "anonymized")
    assert result.first_divergence in (fused_with(model, name, twin) if may_fuse else [name])
    assert [(row.name, row.why) for row in result.tensors if not row.agrees][1:] == []


def test_a_wrong_attribute_or_operator_is_found_too():
    source = networks.save_network(Path("network.onnx"))
    for place, change in (
        (2, lambda node: node.attribute[0].CopyFrom(helper.make_attribute("pads", [2, 2, 0, 0]))),
        (8, lambda node: setattr(node, "op_type", "Tanh")),
    ):
        proto = onnx.load(source)
        change(proto.graph.node[place])
        onnx.save(proto, "faulty.onnx")
        anonymize("faulty.onnx", "twin.onnx", None)
        found = namekeep.compare(source, "twin.onnx").first_divergence
        assert found == proto.graph.node[place].output[0]


def test_a_sample_of_the_campaign(folder):
    models = (
        networks.save_network(Path("network.onnx")),
        networks.save_encoder(Path("encoder.onnx")),
    )
    outcomes = [
        outcome
        for model in models
        for case in cases.cases_of(model, folder)
        for outcome in score.outcomes_of(case, range(3), folder)
    ]
    counts = score.counts_of(outcomes)
    assert counts["faults"] >= 40
    assert score.is_met(counts), [each for each in outcomes if not each.is_blame_right]


def litert_runs(path):
    """With arrays of numbers, as LiteRT itself shows."""
    try:
        interpreter = Interpreter(str(path))
        interpreter.allocate_tensors()
    except (RuntimeError, ValueError):
        return False
    ends = interpreter.get_input_details() + interpreter.get_output_details()
    return interpreter.get_output_details() and all(e["dtype"] != np.bytes_ for e in ends)


def converts(path):
    """Which models must is for `lowering_conformance.py` to judge."""
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(namekeep.Error):
        return namekeep.load(path).convert("onnx").changed


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "path",
    [p for p in FOUND if p.suffix == ".tflite" and converts(p) and litert_runs(p)],
    ids=lambda p: p.stem,
)
def test_a_faithful_conversion_has_no_layer_at_fault(path):
    converted = namekeep.load(path)
    converted.convert("onnx")
    converted.save("converted.onnx")
    assert namekeep.compare(path, path).snr_db == np.inf
    for pair in (path, "converted.onnx"), ("converted.onnx", path):
        rows = namekeep.compare(*pair).tensors
        assert [(row.name, row.why) for row in rows if not row.agrees] == []


def save_stateful_twins(anonymized):
    graph = structure_cases.with_variable()
    total = structure_cases.increase(graph, structure_cases.handle(graph), (3,))
    graph.add("NEG", [total])
    Path("state.tflite").write_bytes(graph.packed())
    converted = namekeep.load("state.tflite")
    converted.convert("onnx")
    if anonymized:
        converted.anonymize()
    converted.save("state.onnx")


@pytest.mark.parametrize("anonymized", [False, True])
def test_state_that_only_the_converted_model_hands_out_is_no_divergence(anonymized):
    save_stateful_twins(anonymized)
    assert namekeep.compare("state.onnx", "state.tflite").agrees

    proto = onnx.load("state.onnx")
    state = proto.graph.output.pop().name
    proto.graph.node.remove(next(node for node in proto.graph.node if state in node.output))
    assert namekeep.compare("state.onnx", proto).first_divergence == state


def test_the_outputs_of_stateful_twins_are_paired_by_their_place():
    save_stateful_twins(anonymized=True)
    proto = onnx.load("state.onnx")
    [last] = [node for node in proto.graph.node if node.op_type == "Neg"]
    last.op_type, last.output[0] = "Exp", "wrong"
    proto.graph.output[0].name = "wrong"
    for pair in (proto, "state.tflite"), ("state.tflite", proto):
        [row] = [row for row in namekeep.compare(*pair).tensors if not row.agrees]
        assert "wrong" in (row.name, row.other)
        assert row.max_error > 0
