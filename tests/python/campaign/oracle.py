"""Runs whole models with no help from namekeep, to tell what a fault does to their outputs."""

import concurrent.futures
import multiprocessing

import numpy as np
import onnxruntime
from ai_edge_litert.interpreter import Interpreter, OpResolverType


def _ends_of(runner):
    return (
        sorted(each.items()) for each in (runner.get_input_details(), runner.get_output_details())
    )


def _stored(data, details):
    scale, zero = details["quantization"]
    if scale:
        limits = np.iinfo(details["dtype"])
        data = (np.rint(data / scale) + zero).clip(limits.min, limits.max)
    return data.astype(details["dtype"])


def _reals(data, details):
    scale, zero = details["quantization"]
    return (data.astype(float) - zero) * (scale or 1)


def _onnx_outputs(path, arrays, model):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(path, options)
    if model.suffix == ".onnx":
        names = (each.name for each in session.get_inputs())
        return session.run(None, dict(zip(names, arrays, strict=True)))
    # A conversion has the names and the scales of its source.
    inputs, outputs = _ends_of(Interpreter(str(model)).get_signature_runner())
    feeds = {end["name"]: _stored(data, end) for (_, end), data in zip(inputs, arrays, strict=True)}
    return [_reals(session.run([end["name"]], feeds)[0], end) for _, end in outputs]


def _tflite_outputs(path, arrays, kernels=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES):
    runner = Interpreter(str(path), experimental_op_resolver_type=kernels).get_signature_runner()
    inputs, outputs = _ends_of(runner)
    results = runner(**{key: _stored(x, end) for (key, end), x in zip(inputs, arrays, strict=True)})
    return [_reals(results[key], end) for key, end in outputs]


def _outputs(path, arrays, model):
    if path.suffix == ".onnx":
        return _onnx_outputs(path, arrays, model)
    try:
        return _tflite_outputs(path, arrays)
    except RuntimeError:
        return _tflite_outputs(path, arrays, OpResolverType.AUTO)


def outputs_of(path, case):
    """In a process of its own, since a planted fault may crash the runtime."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with concurrent.futures.ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_outputs, path, case.sample, case.model).result()


def snr_db(reference, outputs):
    """Of the worst output, and at most what float32 can tell."""
    ratios = [100]
    for ours, theirs in zip(reference, outputs, strict=True):
        if ours.size != theirs.size or not np.isfinite(theirs).all():
            return -np.inf
        noise = np.square(ours.ravel() - theirs.ravel().astype(float)).sum()
        ratios.append(10 * np.log10(np.square(ours.astype(float)).sum() / max(noise, 1e-300)))
    return min(ratios)
