"""Usage: quantisation.py NAMEKEEP. Start it through ./run.

Holds `rename` and `remap` against onnxruntime's own quantiser and calibrator.
"""

import json
import logging
import pathlib
import subprocess
import sys
import tempfile

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime import quantization
from onnxruntime.quantization.CalTableFlatBuffers.TrtTable import TrtTable

# The second layer's node and result share a name, as many exporters have it.
LAYERS = [("/fc1/MatMul", "17"), ("fc2", "fc2"), ("n3", "val_3"), ("/head/MatMul", "logits:0")]
EXCLUDED = ["fc2", "n3"]
COMMANDS = [
    ["rename", "--prefix", "net/", "--kind", "node", "--kind", "value"],
    ["rename", "--kind", "node", "--set", "/fc1/MatMul=fc2", "--set", "fc2=/fc1/MatMul"],
    ["legalize", "--profile", "c"],
    ["autoname"],
    ["anonymize"],
]


def make_model(path):
    random = np.random.default_rng(1)
    nodes, weights, previous = [], [], "input.1"
    for i, (node, result) in enumerate(LAYERS):
        weight = random.standard_normal((8, 8)).astype(np.float32)
        weights.append(numpy_helper.from_array(weight, f"onnx::MatMul_{i}"))
        nodes.append(helper.make_node("MatMul", [previous, weights[-1].name], [result], node))
        previous = result
    first, last = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, 8])
        for name in ("input.1", previous)
    )
    graph = helper.make_graph(nodes, "mlp", [first], [last], weights)
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10), path
    )


def layers_left_in_float(model, excluded):
    """By position."""
    output = model.with_suffix(".int8.onnx")
    quantization.quantize_dynamic(model, output, nodes_to_exclude=excluded)
    layers = [node for node in onnx.load(output).graph.node if node.op_type.startswith("MatMul")]
    return [i for i, node in enumerate(layers) if node.op_type == "MatMul"]


class Samples(quantization.CalibrationDataReader):
    def __init__(self, name):
        self.left = iter([{name: np.arange(8, dtype=np.float32).reshape(1, 8)}])

    def get_next(self):
        return next(self.left, None)


def calibrate(model):
    """Writes calibration.json, .cache and .flatbuffers beside the model."""
    calibrator = quantization.create_calibrator(
        model, augmented_model_path=str(model.with_suffix(".augmented.onnx"))
    )
    calibrator.collect_data(Samples(onnx.load(model).graph.input[0].name))
    quantization.write_calibration_table(calibrator.compute_data(), str(model.parent))


def flat_entries(data):
    table = TrtTable.GetRootAs(data)
    entries = map(table.Dict, range(table.DictLength()))
    return sorted((each.Key(), each.Value()) for each in entries)


def failures(namekeep, command, old, new):
    def call(*arguments):
        subprocess.run([namekeep, *arguments], check=True, capture_output=True)

    name_map = new / "map.json"
    call(*command, old / "model.onnx", "-o", new / "model.onnx", "--map-out", name_map)

    def remapped(name):
        call("remap", old / name, "--map", name_map, "-o", new / "remapped")
        return (new / "remapped").read_bytes()

    lines = remapped("exclude.txt").decode().splitlines()
    for excluded in (lines, json.loads(remapped("exclude.json"))):
        if layers_left_in_float(new / "model.onnx", excluded) != [1, 2]:
            yield f"{excluded} excludes other nodes"
    calibrate(new / "model.onnx")
    for name, parse in [
        ("calibration.json", json.loads),
        ("calibration.cache", lambda text: sorted(text.splitlines())),
        ("calibration.flatbuffers", flat_entries),
    ]:
        if parse(remapped(name)) != parse((new / name).read_bytes()):
            yield f"the remapped {name} is not what calibrating the renamed model gives"


def main(namekeep):
    logging.disable(logging.WARNING)
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        old = pathlib.Path(folder)
        make_model(old / "model.onnx")
        if layers_left_in_float(old / "model.onnx", EXCLUDED) != [1, 2]:
            sys.exit("onnxruntime does not exclude the nodes that it is told to")
        (old / "exclude.txt").write_text("\n".join(EXCLUDED))
        (old / "exclude.json").write_text(json.dumps(EXCLUDED))
        calibrate(old / "model.onnx")
        for i, command in enumerate(COMMANDS):
            new = old / str(i)
            new.mkdir()
            found = list(failures(namekeep, command, old, new))
            print("FAIL" if found else "ok  ", *command, *(f"\n       {why}" for why in found))
            failed += bool(found)
    print(f"quantisation: {len(COMMANDS) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1])
