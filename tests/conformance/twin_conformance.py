"""Usage: twin_conformance.py NAMEKEEP [CORPUS_DIR]. Start it through ./run.

Anonymises the quantised, half-precision, optimised and otherwise exported twins of float models,
restores their names, and judges those by running both.
"""

import collections
import json
import logging
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

import huggingface_hub
import numpy as np
import onnx
import onnxruntime
import optimised_tensors
import trials
from onnxruntime.quantization import qdq_loss_debug
from trials import unless
from twins import judge, networks, runs, tools

LEAST_SHARES = collections.defaultdict(
    lambda: 0.95, {"other exporter": 0.9, "Kokoro as published": 0.9}
)
TFLITE_TWINS = [
    ("mlperf__kws_ref_model_float32", "mlperf__kws_ref_model"),
    ("mlperf__pretrainedResnet", "mlperf__pretrainedResnet_quant"),
    ("mlperf__vww_96_float", "mlperf__vww_96_int8"),
]
FIRST_WITH_AXES = 13  # The opset in which DequantizeLinear got its axis.
MINILM = "Xenova/all-MiniLM-L6-v2"
KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
PIPER = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
CALLS_FUNCTIONS = "expexp__llama_forward"
PHONEMES = np.random.default_rng(0).integers(1, 100, (1, 15))


def published(repository):
    """Its float model, and its quantised one."""
    names = "onnx/model.onnx", "onnx/model_quantized.onnx"
    return [pathlib.Path(huggingface_hub.hf_hub_download(repository, name)) for name in names]


def all_names(path):
    graph = onnx.load(path, load_external_data=False).graph
    results = (name for node in graph.node for name in node.output)
    return {*results, *(each.name for each in [*graph.initializer, *graph.node])}


class Twins:
    def __init__(self, namekeep, folder):
        self.namekeep, self.folder = namekeep, folder
        self.counts = collections.defaultdict(collections.Counter)
        self.failures = []

    def run(self, command, model, *options):
        output = self.folder / f"{command}{model.suffix}"
        subprocess.run(
            [self.namekeep, command, model, *options, "-o", output], check=True, capture_output=True
        )
        return output

    def restored(self, twin, reference):
        return self.run("restore", self.run("anonymize", twin), "--from", reference)

    def count(self, title, model, verdicts):
        found = collections.defaultdict(list)
        for verdict, what in verdicts:
            found[verdict].append(what)
            self.counts[title][verdict] += 1
        missed = f"missed {found['missed'][:8]}" if found["missed"] else ""
        print(f"{title}, {model.stem}: {len(found['right'])} right", missed, flush=True)
        self.fail(title, model, unless(not found["wrong"], f"wrong: {found['wrong']}"))

    def fail(self, title, model, failures):
        self.failures += [f"{title}, {model.stem}: {failure}" for failure in failures]

    def judge_twin(self, title, model, twin, feeds):
        restored = self.restored(twin, model)
        both = (runs.onnx_activations(path, feeds.values()) for path in (model, twin))
        is_exact = title in ("extended level", "fused attention")
        verdicts = judge.by_kept_names(*both, runs.onnx_names(restored), is_exact=is_exact)
        self.count(title, model, verdicts)
        if "QDQ" in title:
            self.fail(title, model, self.debugging_faults(model, twin, restored))

    @staticmethod
    def debugging_faults(model, twin, restored):
        """Equal weights may stand in for each other."""
        found = []
        for path in (twin, restored):
            pairs = qdq_loss_debug.create_weight_matching(str(model), str(path)).values()
            found.append(sorted(judge.distance(p["dequantized"], p["float"]) for p in pairs))
        return unless(
            found[0] == found[1], f"qdq_loss_debug pairs otherwise: {list(map(len, found))}"
        )

    def diff_faults(self, model, twin):
        command = [self.namekeep, "diff", model, twin, "--json", "--all"]
        report = json.loads(trials.call(*command).stdout)
        sides = [{(i["kind"], i["name"]) for i in report[side]} for side in ("removed", "added")]
        twice = {item for item in sides[0] & sides[1] if item[0] == "node" and item[1]}
        return unless(not twice, f"diff has both removed and added {twice}")

    def map_faults(self, model, twin, tool, feeds):
        """Anonymised, quantised and reversed, it has the names of the twin."""
        name_map, hidden_twin = self.folder / "map.json", self.folder / "hidden_twin.onnx"
        name_map.unlink(missing_ok=True)
        hidden = self.run("anonymize", model, "--map-out", name_map)
        inputs = (given.name for given in onnx.load(hidden).graph.input)
        tool(hidden, hidden_twin, dict(zip(inputs, feeds.values(), strict=True)))
        back = self.run("rename", hidden_twin, "--map", name_map, "--reverse", "--loose")
        odd = sorted(all_names(back) ^ all_names(twin))
        return unless(not odd, f"the reversed map differs on {len(odd)}, such as {odd[:6]}")

    def try_tools(self, model):
        feeds, twin = runs.feeds_for(model), self.folder / "twin.onnx"
        for title, tool in tools.TOOLS.items():
            if "by channel" in title and onnx.load(model).opset_import[0].version < FIRST_WITH_AXES:
                continue
            tool(model, twin, feeds)
            self.judge_twin(title, model, twin, feeds)
            if title in tools.QUANTIZERS:
                self.fail(title, model, self.diff_faults(model, twin))
                self.fail(title, model, self.map_faults(model, twin, tool, feeds))

    def try_tool(self, title, tool, model):
        feeds, twin = runs.feeds_for(model), self.folder / "twin.onnx"
        tool(model, twin, feeds)
        self.judge_twin(title, model, twin, feeds)

    def try_exporters(self, model):
        other = re.sub(
            "script|dynamo", lambda m: "dynamo" if m[0] == "script" else "script", model.name
        )
        reference, inputs = model.with_name(other), runs.feeds_for(model).values()
        both = (runs.onnx_activations(path, inputs) for path in (reference, model))
        given = runs.onnx_names(self.restored(model, reference))
        self.count("other exporter", model, judge.by_data(*both, given, bound=judge.EXACT))

    def try_tflite(self, reference, twin):
        inputs = [runs.tflite_input(twin)]
        both = (runs.tflite_activations(path, inputs) for path in (reference, twin))
        given = runs.tflite_names(self.restored(twin, reference))
        self.count("TFLite int8", twin, judge.by_data(*both, given, bound=judge.ROUNDED))

    def try_minilm(self):
        model, quantized = published(MINILM)
        self.judge_twin("MiniLM as published", model, quantized, runs.feeds_for(model))
        model = pathlib.Path(shutil.copy(model, self.folder / "MiniLM.onnx"))
        self.try_tools(model)
        self.try_tool("fused attention", tools.fused_attention, model)

    def try_kokoro(self):
        style = np.random.default_rng(0).normal(0, 0.1, (1, 256)).astype(np.float32)
        feeds = {"input_ids": PHONEMES, "style": style, "speed": np.ones(1, np.float32)}
        self.judge_twin("Kokoro as published", *published(KOKORO), feeds)

    def try_piper(self):
        """Its constants and shapes count too."""
        model = pathlib.Path(huggingface_hub.hf_hub_download(*PIPER))
        feeds = {
            "input": PHONEMES,
            "input_lengths": np.array([PHONEMES.size]),
            "scales": np.ones(3, np.float32),
        }
        found = optimised_tensors.verdict_on(self.namekeep, "onnxslim", model, self.folder, feeds)
        verdicts = [(verdict, name) for verdict in ("wrong", "missed") for name in found[verdict]]
        self.count("Piper after onnxslim", model, verdicts + [("right", "")] * found["restored"])


def main(namekeep, corpus=None):
    logging.disable(logging.WARNING)
    onnxruntime.set_default_logger_severity(4)
    with tempfile.TemporaryDirectory() as folder:
        twins = Twins(namekeep, pathlib.Path(folder))
        twins.try_tools(networks.save_network(twins.folder / "network.onnx"))
        found = {p.stem: p for p in trials.models_below(corpus or folder, ".onnx", ".tflite")}
        for model in (p for p in found.values() if p.stem.endswith(("_script", "_dynamo"))):
            twins.try_tools(model)
            twins.try_exporters(model)
            if model.stem.startswith("bert"):
                twins.try_tool("fused attention", tools.fused_attention, model)
        if CALLS_FUNCTIONS in found:
            twins.try_tool("functions in float16", tools.float16, found[CALLS_FUNCTIONS])
        for pair in TFLITE_TWINS:
            if found.keys() >= set(pair):
                twins.try_tflite(*(found[stem] for stem in pair))
        if not os.environ.get("CONFORMANCE_SAMPLE"):
            twins.try_minilm()
            twins.try_kokoro()
            twins.try_piper()
    for title, counts in twins.counts.items():
        due = counts["right"] + counts["missed"]
        print(f"{title}: {counts['right']} of {due} have their names, {counts['wrong']} wrong")
        enough = counts["right"] >= LEAST_SHARES[title] * due > 0
        twins.failures += unless(enough, f"{title}: too few names came back")
    sys.exit("\n".join(twins.failures) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
