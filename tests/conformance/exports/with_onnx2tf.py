"""Usage: with_onnx2tf.py FOLDER MODEL.torch.onnx... Converts networks of images to TFLite."""

import contextlib
import pathlib
import shutil
import sys
import tempfile

import numpy as np
import onnx
import onnx2tf

# Without this file in its working folder, onnx2tf would download one.
SAMPLES = "calibration_image_sample_data_20x128x128x3_float32.npy"
TWINS = {"float32": "", "float16": ".half", "full_integer_quant": ".static"}
NEWEST_IR_VERSION = 10


def convert(source, folder):
    model, random = onnx.load(source), np.random.default_rng(0)
    model.ir_version = min(model.ir_version, NEWEST_IR_VERSION)
    onnx.save(model, folder / source.name)
    onnx.save(model, "model.onnx")
    [image] = model.graph.input
    _, channels, height, width = (dim.dim_value for dim in image.type.tensor_type.shape.dim)
    np.save(SAMPLES, random.random((20, 128, 128, 3), np.float32))
    np.save("images.npy", random.standard_normal((4, height, width, channels), np.float32))
    mean, deviation = np.zeros(channels, np.float32), np.ones(channels, np.float32)
    onnx2tf.convert(
        "model.onnx",
        output_folder_path="out",
        output_integer_quantized_tflite=True,
        custom_input_op_name_np_data_path=[[image.name, "images.npy", mean, deviation]],
        non_verbose=True,
    )
    for kind, suffix in TWINS.items():
        name = source.name.replace(".torch.onnx", f"{suffix}.tflite")
        shutil.copy(f"out/model_{kind}.tflite", folder / name)


if __name__ == "__main__":
    target, *sources = (pathlib.Path(each).resolve() for each in sys.argv[1:])
    for each in sources:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            convert(each, target)
