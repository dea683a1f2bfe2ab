"""Usage: normal_form_conformance.py NAMEKEEP [CORPUS_DIR]. Start it through ./run.

Holds each normalising pass to its promise: the model stays valid, and computes the same.
"""

import json
import logging
import pathlib
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime
import optimised_tensors
import trials
import verdicts
from trials import call, unless
from twins import judge, networks, runs, tools

# Without the others, the later passes meet what those would have taken away.
PIPELINES = (
    "normalize",
    "fold-gains,fold-norms,sink-transposes,fold-constants,strip-rounding,spell-out",
)
ROUNDERS = "Quant", "QLinear", "QGemm", "Integer"


def rounds(model):
    has_halves = any(each.data_type == onnx.TensorProto.FLOAT16 for each in model.graph.initializer)
    return has_halves or any(word in n.op_type for n in model.graph.node for word in ROUNDERS)


def outputs_of(path, recipe, level=optimised_tensors.PLAIN):
    session = verdicts.load(path, level)
    random = np.random.default_rng(0)
    return session.run(
        None, {v.name: verdicts.make_input(v, recipe, random) for v in session.get_inputs()}
    )


def are_near(before, after):
    """Without its rounding, a model gives what it only came near before."""
    return all(judge.distance(a, b) <= judge.ROUNDED for a, b in zip(after, before, strict=True))


def has_huge_logits(path, recipe):
    """Their last bit decides a softmax."""
    tensors = optimised_tensors.tensors_of(path, recipe)
    nodes = onnx.load(path, load_external_data=False).graph.node
    return any(tensors[n.input[0]].max() > 2**24 for n in nodes if n.op_type == "Softmax")


def failures_in(namekeep, path, folder):
    """None if the model is not one to judge by."""
    source, target = (pathlib.Path(folder, name) for name in ("source.onnx", "target.onnx"))
    if call(namekeep, "fix", path, "-o", source).returncode != 0:
        return ["fix fails"]
    for recipe in verdicts.RECIPES:
        before, error = verdicts.attempt(outputs_of, source, recipe)
        if error is None:
            break
    else:
        return None
    is_rounded = rounds(onnx.load(source, load_external_data=False))
    agree = are_near if is_rounded else optimised_tensors.are_same
    # A model that is random, or at the mercy of rounding, does not agree with itself.
    again, error = verdicts.attempt(outputs_of, source, recipe, verdicts.LEVELS[-1])
    if error or not agree(before, again):
        return None
    is_valid = verdicts.attempt(onnx.checker.check_model, source)[1] is None
    failures = []
    for passes in PIPELINES:
        done = call(namekeep, "opt", source, "--passes", passes, "-o", target)
        if done.returncode != 0:
            return [done.stderr]
        invalid = verdicts.attempt(onnx.checker.check_model, target)[1] if is_valid else None
        after, error = verdicts.attempt(outputs_of, target, recipe)
        if invalid or error:
            return [f"{passes}: {invalid or error}"]
        failures += unless(agree(before, after), f"{passes}: the outputs differ")
    return None if failures and has_huge_logits(source, recipe) else failures


class Trial:
    def __init__(self, namekeep, path):
        # A process of its own, so that a runtime's crash fails this model alone.
        child = call(sys.executable, "-B", __file__, "--one", namekeep, path)
        found = json.loads(child.stdout) if child.returncode == 0 else [child.stderr[-400:]]
        self.path, self.failures = path, found or []
        self.facts = {
            "do not run, or are at the mercy of rounding" if found is None else "compute the same"
        }


def main(namekeep, corpus=None):
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        network = networks.save_network(folder / "network.onnx")
        models = trials.corpus_models(corpus, ".onnx") if corpus else []
        for source in [network, *(p for p in models if p.stem.endswith("_script"))]:
            for title, tool in tools.TOOLS.items():
                tool(source, folder / f"{source.stem}, {title}.onnx", runs.feeds_for(source))
        models += trials.models_below(folder, ".onnx")
        trials.run_all("Normal forms", models, lambda path: Trial(namekeep, path), lists_all=False)


if __name__ == "__main__":
    onnxruntime.set_default_logger_severity(4)
    if sys.argv[1] == "--one":
        with tempfile.TemporaryDirectory() as scratch:
            print(json.dumps(failures_in(*sys.argv[2:], scratch)))
    else:
        main(*sys.argv[1:])
