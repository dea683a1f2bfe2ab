"""Runs whole models with no help from namekeep, to tell what a fault does to their outputs."""

import concurrent.futures
import multiprocessing

import numpy as np
import onnxruntime
from ai_edge_litert.interpreter import Interpreter, OpResolverType


def _onnx_outputs(path, arrays):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(path, options)
    feeds = {}
    for given, data in zip(session.get_inputs(), arrays, strict=True):
        feeds[given.name] = data
    return session.run(None, feeds)


def _tflite_outputs(path, arrays, kernels=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES):
    runner = Interpreter(str(path), experimental_op_resolver_type=kernels).get_signature_runner()
    feeds = {}
    for (name, given), data in zip(sorted(runner.get_input_details().items()), arrays, strict=True):
        scale, zero = given["quantization"]
        if scale:
            limits = np.iinfo(given["dtype"])
            data = (np.rint(data / scale) + zero).clip(limits.min, limits.max)
        feeds[name] = data.astype(given["dtype"])
    results = runner(**feeds)
    grids = {name: each["quantization"] for name, each in runner.get_output_details().items()}
    return [(results[n].astype(float) - grids[n][1]) * (grids[n][0] or 1) for n in sorted(results)]


def _outputs(path, arrays):
    if path.suffix == ".onnx":
        return _onnx_outputs(path, arrays)
    try:
        return _tflite_outputs(path, arrays)
    except RuntimeError:
        return _tflite_outputs(path, arrays, OpResolverType.AUTO)


def outputs_of(path, arrays):
    """None if it does not run. A planted fault may crash the runtime."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with concurrent.futures.ProcessPoolExecutor(1, context) as pool:
        result = pool.submit(_outputs, path, arrays)
        return None if result.exception() else result.result()


def snr_db(reference, outputs):
    """Of the worst output, and at most what float32 can tell."""
    ratios = [100]
    for ours, theirs in zip(reference, outputs, strict=True):
        if ours.size != theirs.size or not np.isfinite(theirs).all():
            return -np.inf
        noise = np.square(ours.ravel() - theirs.ravel().astype(float)).sum()
        ratios.append(10 * np.log10(np.square(ours.astype(float)).sum() / max(noise, 1e-300)))
    return min(ratios)
