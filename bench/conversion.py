"""Compares `convert` with other converters of TFLite to ONNX. Start it through ./conversion."""

import argparse
import math
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from ai_edge_litert.interpreter import Interpreter
from timing import OWN_RUNS, measure, summary

ROUNDS = 30
ROUND_SECONDS = 0.02
PEERS = ["tf2onnx", "tflite2onnx"]
TFLITE2ONNX = "import sys, tflite2onnx; tflite2onnx.convert(*sys.argv[1:])"


def commands(namekeep: Path, model: Path) -> dict[str, list[str | Path]]:
    tf2onnx: list[str | Path] = [sys.executable, "-m", "tf2onnx.convert", "--opset=17"]
    return {
        "namekeep": [namekeep, "convert", model, "-o"],
        "tf2onnx": [*tf2onnx, "--tflite", model, "--output"],
        "tflite2onnx": [sys.executable, "-c", TFLITE2ONNX, model],
    }


def names_kept(tensors: list[dict[str, Any]], converted: Path) -> str:
    """Of the source's tensors, those whose name the result has, and has with the same shape."""
    graph = onnx.shape_inference.infer_shapes(onnx.load(converted)).graph
    shapes = {
        info.name: [dim.dim_value or 1 for dim in info.type.tensor_type.shape.dim]
        for info in [*graph.input, *graph.value_info, *graph.output]
    } | {tensor.name: list(tensor.dims) for tensor in graph.initializer}
    present = {name for node in graph.node for name in node.output}
    present |= {each.name for each in [*graph.input, *graph.initializer]}
    kept = [tensor for tensor in tensors if tensor["name"] in present]
    alike = sum(shapes.get(tensor["name"]) == list(tensor["shape"]) for tensor in kept)
    return f"{len(kept)} ({alike}) of {len(tensors)}"


class Runner:
    """A model in onnxruntime, on one thread and with a batch of 1."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self.session = onnxruntime.InferenceSession(path, options)
        random = np.random.default_rng(0)
        self.feeds = {}
        for each in self.session.get_inputs():
            shape = [size if isinstance(size, int) else 1 for size in each.shape]
            dtype = onnx.helper.tensor_dtype_to_np_dtype(
                onnx.TensorProto.DataType.Value(each.type[len("tensor(") : -1].upper())
            )
            # From 2, since an input may be an index, a length, or what ends a loop.
            self.feeds[each.name] = np.asarray(2 + 8 * random.random(shape), dtype)
        self.seconds(3)
        self.repeats = math.ceil(ROUND_SECONDS / self.seconds(3))

    def seconds(self, repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            self.session.run(None, self.feeds)
        return (time.perf_counter() - start) / repeats


def compare(namekeep: Path, model: Path, peers: list[str], folder: Path) -> None:
    try:
        tensors = [t for t in Interpreter(model_path=str(model)).get_tensor_details() if t["name"]]
    except ValueError as error:
        print(f"LiteRT, {model.name}: {error}", file=sys.stderr)
        return
    costs: dict[str, float] = {}
    runners: dict[str, Runner] = {}
    for tool in ["namekeep", *peers]:
        command = commands(namekeep, model)[tool]
        output = folder / f"{tool}.onnx"
        cost = summary(
            [measure([*command, output], output) for _ in range(OWN_RUNS if not costs else 1)]
        )
        if cost is None and not costs:
            return
        try:
            if cost is not None:
                runners[tool], costs[tool] = Runner(output), cost.seconds
        except Exception as error:  # noqa: BLE001 - onnxruntime's errors share no base class.
            print(f"{tool}, {model.name}: {error}", file=sys.stderr)
    # In turns, so that a slow spell of the machine falls on all.
    rounds = [{t: r.seconds(r.repeats) for t, r in runners.items()} for _ in range(ROUNDS)]
    for tool in ["namekeep", *peers]:
        if tool not in runners:
            print(f"| {model.stem} | {tool} | fails | | |", flush=True)
            continue
        ours = statistics.median(each["namekeep"] / each[tool] for each in rounds)
        micros = 1e6 * statistics.median(each[tool] for each in rounds)
        print(
            f"| {model.stem} | {tool} | {names_kept(tensors, folder / f'{tool}.onnx')} |",
            f"{costs[tool]:.3f} s, {costs[tool] / costs['namekeep']:.0f}x |",
            f"{micros:.0f} us, {ours:.2f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bazel-bin", required=True, type=Path)
    parser.add_argument(
        "models", nargs="+", type=Path, help="those that namekeep or LiteRT refuses are skipped"
    )
    parser.add_argument("--peer", action="append", choices=PEERS, help="the default is all")
    options = parser.parse_args()
    print("| Model | Tool | Names (same shape) | Conversion | One run, and ours over it |")
    print("|---" * 5 + "|")
    for model in options.models:
        with tempfile.TemporaryDirectory() as folder:
            compare(options.bazel_bin / "cli/namekeep", model, options.peer or PEERS, Path(folder))


if __name__ == "__main__":
    main()
