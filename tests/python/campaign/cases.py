"""The twins of a model: through each of onnxruntime's tools, and across formats."""

import logging

import namekeep
import numpy as np
from twins import runs, tools

from .score import Case


def samples_for(model):
    """Those in NAME.npz beside it, or else random ones."""
    stored = model.with_name(model.name.partition(".")[0] + ".npz")
    if not stored.exists():
        return [runs.feeds_for(model)]
    arrays = dict(np.load(stored))
    return [dict(zip(arrays, each, strict=True)) for each in zip(*arrays.values(), strict=True)]


def cases_of(model, folder):
    """For NAME.torch.onnx, also those of NAME.tflite and of each NAME.*.tflite."""
    logging.disable(logging.WARNING)
    samples, stem = samples_for(model), model.name.partition(".")[0]
    sample, title = tuple(samples[0].values()), f"{model.parent.name}/{stem}"
    for tool, make in tools.TOOLS.items():
        make(model, twin := folder / "twin.onnx", samples)
        yield Case(f"{title}, {tool}", model, twin, sample)
    plain = model.with_name(f"{stem}.tflite")
    for twin in sorted([*model.parent.glob(plain.name), *model.parent.glob(f"{stem}.*.tflite")]):
        yield Case(f"{title}, ONNX against {twin.name}", model, twin, sample)
        if twin != plain:
            yield Case(f"{title}, TFLite against {twin.name}", plain, twin, sample)
        converted = namekeep.load(twin)
        converted.convert("onnx")
        converted.save(folder / "converted.onnx")
        yield Case(f"{title}, {twin.name} converted", twin, folder / "converted.onnx", sample)
