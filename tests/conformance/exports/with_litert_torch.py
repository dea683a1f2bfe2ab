"""Usage: with_litert_torch.py FOLDER. Exports pretrained models to ONNX, and to TFLite."""

import pathlib
import sys

import litert_torch
import timm
import torch
import transformers
from ai_edge_quantizer import quantizer, recipe


class Encoder(torch.nn.Module):
    def __init__(self, name, **settings):
        super().__init__()
        self.model = transformers.AutoModel.from_pretrained(name, **settings)

    def forward(self, *inputs):
        return self.model(*inputs).last_hidden_state


def models():
    image = torch.randn(1, 3, 112, 112)
    yield "resnet18", timm.create_model("resnet18.a1_in1k", pretrained=True), (image,)
    yield "dinov2", Encoder("facebook/dinov2-small", num_hidden_layers=3), (image,)
    tokens = torch.randint(1000, 2000, (1, 14)), torch.ones(1, 14, dtype=torch.int64)
    yield "minilm", Encoder("sentence-transformers/all-MiniLM-L6-v2"), tokens


def export(stem, model, samples):
    """The static twin is calibrated on the samples, each of which is a tuple of inputs."""
    torch.onnx.export(model.eval(), samples[0], f"{stem}.torch.onnx", external_data=False)
    litert_torch.convert(model, samples[0]).export(f"{stem}.tflite")
    dynamic = quantizer.Quantizer(f"{stem}.tflite", recipe.dynamic_wi8_afp32())
    dynamic.quantize().export_model(f"{stem}.dynamic.tflite")
    if samples[0][0].is_floating_point():
        static = quantizer.Quantizer(f"{stem}.tflite", recipe.static_wi8_ai8())
        feeds = [{"args_0": sample[0].numpy()} for sample in samples]
        ranges = static.calibrate({"serving_default": feeds})
        static.quantize(ranges).export_model(f"{stem}.static.tflite")


def main(folder):
    torch.manual_seed(0)
    for name, model, inputs in models():
        export(pathlib.Path(folder, name), model, [inputs])


if __name__ == "__main__":
    main(*sys.argv[1:])
