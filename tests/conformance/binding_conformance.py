"""Usage: binding_conformance.py NAMEKEEP [COUNT]. Start it through ./run.

On random models that define names twice: what onnxruntime ran, `fix` keeps equal or refuses.
"""

import json
import pathlib
import random
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime
import trials
import verdicts
from onnx import TensorProto, helper, numpy_helper
from trials import call, unless

NAMES = "abcd"
FEEDS = [{"x": np.float32([2, 3]), "flag": np.array(flag)} for flag in (True, False)]


def info(name):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [2])


def data(choose, name=""):
    return numpy_helper.from_array(np.float32([choose.choice([5, 7, 11, 13])] * 2), name)


def random_graph(choose, outer, path):
    """Mostly constants are repeated, since onnxruntime accepts little else."""
    weights = [data(choose, choose.choice(NAMES)) for _ in range(choose.choice([0, 0, 1, 2]))]
    known = [*outer, *(weight.name for weight in weights)]
    nodes, total = [], "x"
    for index in range(choose.randint(2, 6)):
        result, roll = f"{path}{index}", choose.random()
        if roll < (0.45 if path == "m" else 0.1):
            known.append(choose.choice(NAMES))
            nodes.append(helper.make_node("Constant", [], known[-1:], value=data(choose)))
            continue
        if roll > 0.9 and len(path) < 6:
            branches = {
                f"{side}_branch": random_graph(choose, known, result + side[0])
                for side in ("then", "else")
            }
            nodes.append(helper.make_node("If", ["flag"], [result], **branches))
            known.append(result)
            continue
        if choose.random() < 0.12:
            result = choose.choice(NAMES)
        operand = choose.choice(NAMES if choose.random() < 0.1 else known)
        nodes.append(helper.make_node(choose.choice(["Sub", "Mul"]), [total, operand], [result]))
        known.append(total := result)
    nodes.append(helper.make_node("Sub", [total, choose.choice(known)], [path + "y"]))
    if choose.random() < 0.15:
        nodes.append(nodes.pop(choose.randrange(len(nodes))))
    outputs = [path + "y", *([choose.choice(known)] if path == "m" and roll < 0.3 else [])]
    return helper.make_graph(nodes, path, [], list(map(info, outputs)), weights)


def random_model(seed):
    choose = random.Random(seed)
    graph = random_graph(choose, ["x"], "m")
    graph.input.extend([info("x"), helper.make_tensor_value_info("flag", TensorProto.BOOL, [])])
    if graph.initializer and choose.random() < 0.2:
        graph.input.append(info(graph.initializer[0].name))
    return helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)])


def results(path):
    """At each optimisation level; None where onnxruntime does not run the model."""

    def run(level):
        session = verdicts.load(path, level)
        return [verdicts.digest(session.run(None, feeds)) for feeds in FEEDS]

    return [verdicts.attempt(run, level)[0] for level in verdicts.LEVELS]


class Trial:
    def __init__(self, namekeep, path):
        self.namekeep, self.path, self.facts = namekeep, path, set()
        onnx.save(random_model(int(path.stem)), path)
        self.failures = list(self.judge(path.with_suffix(".fixed.onnx")))

    def judge(self, fixed):
        before = results(self.path)
        fix = call(self.namekeep, "fix", self.path, "-o", fixed)
        check = json.loads(call(self.namekeep, "check", self.path, "--json", "--all").stdout)
        foretold = any("refuses" in each["advice"] for each in check["models"][0]["diagnostics"])
        yield from unless(fix.returncode == 2 * foretold, f"check did not foretell: {fix.stderr}")
        runs = "run" if any(before) else "do not run"
        if fix.returncode:
            self.facts.add(f"{runs}, and are refused")
            yield from unless(not fixed.exists(), "a refusal wrote a file")
            chosen = call(self.namekeep, "fix", self.path, "-o", fixed, "--bind-in-order")
            yield from unless(not chosen.returncode, f"--bind-in-order failed: {chosen.stderr}")
            return
        if fixed.read_bytes() != self.path.read_bytes():
            self.facts.add(f"{runs}, and are repaired")
        for old, new in zip(before, results(fixed), strict=True):
            yield from unless(old in (None, new), "the results changed")


def main(namekeep, count="600"):
    onnxruntime.set_default_logger_severity(4)
    with tempfile.TemporaryDirectory() as folder:
        paths = [pathlib.Path(folder, f"{seed}.onnx") for seed in range(int(count))]
        facts = trials.run_all(
            "Names defined twice", paths, lambda path: Trial(namekeep, path), lists_all=False
        )
    if min(facts["run, and are refused"], facts["run, and are repaired"]) < len(paths) / 100:
        sys.exit("too few of the models put `fix` to the test")


if __name__ == "__main__":
    main(*sys.argv[1:])
