"""Usage: for_campaign.py FOLDER. Exports whole pretrained models, with samples of inputs."""

import pathlib
import sys

import numpy as np
import onnx
import timm
import torch
import transformers
from with_litert_torch import Encoder, export

SENTENCES = [
    "The ferry leaves at dawn, weather permitting, from the northern pier.",
    "Add two eggs and stir until the batter is smooth.",
    "Nobody expected the old bridge to outlast the new one.",
    "Prices rose sharply in the third quarter of last year.",
]


def image():
    """Noise at all scales, as photographs have."""
    layers = (torch.randn(1, 3, size, size) for size in (2, 4, 8, 16, 32, 64))
    return (sum(torch.nn.functional.interpolate(each, 112, mode="bicubic") for each in layers) / 2,)


def sound():
    seconds = torch.arange(160_000) / 16_000
    pitch = 150 + 100 * torch.rand(1) + 20 * torch.sin(3 * seconds)
    voice = sum(torch.sin(torch.cumsum(pitch * k, 0) / 2546) / k for k in range(1, 12))
    wave = 0.1 * voice * torch.sin(5 * seconds).relu() + 0.003 * torch.randn(len(seconds))
    features = transformers.WhisperFeatureExtractor()(wave.numpy(), sampling_rate=16_000)
    return (torch.tensor(np.array(features.input_features)),)


def models():
    images = [image() for _ in SENTENCES]
    yield "resnet18", timm.create_model("resnet18.a1_in1k", pretrained=True), images
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenize = transformers.AutoTokenizer.from_pretrained(name)
    tokens = [tokenize(each, padding="max_length", max_length=24) for each in SENTENCES]
    texts = [(torch.tensor([t.input_ids]), torch.tensor([t.attention_mask])) for t in tokens]
    yield "minilm", Encoder(name), texts
    yield "dinov2", Encoder("facebook/dinov2-small"), images
    whisper = Encoder("openai/whisper-tiny")
    whisper.model = whisper.model.encoder
    yield "whisper", whisper, [sound() for _ in range(2)]


def main(folder):
    torch.manual_seed(0)
    for name, model, samples in models():
        stem = pathlib.Path(folder, name)
        export(stem, model, samples)
        inputs = [each.name for each in onnx.load(f"{stem}.torch.onnx").graph.input]
        stacked = map(np.stack, zip(*samples, strict=True))
        np.savez(f"{stem}.npz", **dict(zip(inputs, stacked, strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
