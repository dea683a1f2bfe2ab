"""Usage: lowering_conformance.py NAMEKEEP [CORPUS_DIR]. Start it through ./run."""

import collections
import itertools
import json
import os
import pathlib
import re
import sys
import tempfile

import onnx
import trials
from lowering import (
    arithmetic_cases,
    chain_cases,
    layer_cases,
    movement_cases,
    structure_cases,
    variants,
)
from lowering.judge import Comparison, operators_of, sizes_of
from lowering.litert import LiteRt, Probe
from trials import call, unless

FREE_SIZES = (1, 3, 4)
OPSETS = (None, *range(14, 24))
# Each operator's first few sets of options, and every so many after, come in other types too.
VARIED_FIRST, VARIED_STRIDE = 2, 5
# Float models whose later layers amplify the small errors of earlier ones past the bound.
JUDGED_BY_LAYER = ("basic-pitch__nmp", "mlperf__kws_ref_model_float32")
MANUAL = pathlib.Path(__file__).parents[2] / "docs/lowering.md"
DISTANCES = collections.defaultdict(float)


def cases():
    counts = collections.Counter()
    varied = (layer_cases, arithmetic_cases, movement_cases)
    for module in (*varied, chain_cases, structure_cases, variants):
        for op, graph in itertools.chain.from_iterable(family() for family in module.FAMILIES):
            number = counts[op] = counts[op] + 1
            yield f"{op}_{number}.tflite", graph
            is_varied = number <= VARIED_FIRST or number % VARIED_STRIDE == 0
            if is_varied and module in varied:
                for label, variant in variants.variants_of(op, graph):
                    if (op, label) not in variants.MISREAD:
                        yield f"{op}_{number}_{label}.tflite", variant


class Trial:
    """One model, converted, and compared tensor by tensor. `case` is absent for the corpus."""

    def __init__(self, namekeep, path, case=None, opset=None):
        self.namekeep, self.path, self.case, self.opset = namekeep, path, case, opset
        self.facts, self.operators, self.failures = set(), set(), []
        with tempfile.TemporaryDirectory() as folder:
            self.output = pathlib.Path(folder, "m.onnx")
            try:
                self.failures.extend(itertools.islice(self.judge(), 5))
            except Exception as error:  # noqa: BLE001 - The judges share no base class.
                self.failures.append(f"{type(error).__name__}: {error}")

    def convert(self, *options):
        command = [self.namekeep, "convert", self.path, "-o", self.output, *options]
        result = call(*command, *([f"--opset={self.opset}"] if self.opset else []))
        return call(*command) if re.search(r"needs? opset \d+ or later", result.stderr) else result

    def reference(self):
        """The bytes for LiteRT, with the names as `convert` fixes them."""
        if self.case:
            return (self.case.twin or self.case).packed()
        fixed = self.output.with_suffix(".tflite")
        call(self.namekeep, "fix", self.path, "-o", fixed)
        return fixed.read_bytes()

    def judge(self):
        inputs = self.case and self.case.inputs
        try:
            data = self.reference()
            litert = LiteRt(data, inputs, FREE_SIZES[0])
            litert.step()
            litert.name(litert.graph.outputs[0])
        except (ValueError, RuntimeError, TypeError, IndexError, FileNotFoundError):
            if self.case:
                raise
            self.facts.add("have no kernel in LiteRT, or no output")
            yield from self.judge_refusal()
            return
        yield from self.judge_entry(data, inputs, None)
        for signature in litert.model.signatureDefs or []:
            if signature.subgraphIndex:
                yield from self.judge_entry(data, inputs, signature)
                self.facts.add("do so for each of several signatures")
        for graph in litert.model.subgraphs:
            self.operators.update(operators_of(litert.model, graph))

    def judge_refusal(self):
        result = self.convert()
        if result.returncode == 0:
            onnx.checker.check_model(self.output, full_check=True)
        else:
            yield from unless(result.returncode == 2 and not self.output.exists(), "a bad refusal")

    def judge_entry(self, data, inputs, signature):
        name_map = self.output.with_suffix(f".{signature and signature.subgraphIndex}.json")
        options = ["--signature", signature.signatureKey.decode()] if signature else []
        result = self.convert("--map-out", name_map, *options)
        if result.returncode:
            self.facts.add("are refused, for narrow integers without scales")
            lacks_scales = re.search(
                r"_u?int(8|16)\.tflite.*(without scales|must be float)", result.stderr
            )
            yield from unless(self.case and lacks_scales, result.stderr)
            return
        model = onnx.load(self.output)
        onnx.checker.check_model(model, full_check=True)
        stored = json.loads(name_map.read_text())
        mapped = {*stored["unchanged_values"], *(entry["new"] for entry in stored["renames"])}
        by_layer = (
            False
            if self.case and self.case.runs_whole
            else self.path.stem in JUDGED_BY_LAYER or None
        )
        is_dynamic = any(-1 in sizes_of(each) for each in model.graph.input)
        for free_size in FREE_SIZES if is_dynamic else FREE_SIZES[:1]:
            litert = LiteRt(data, inputs, free_size, signature)
            comparison = Comparison(litert, model, by_layer)
            if self.case and self.case.twin:
                comparison.used -= {2}  # The twin's bias.
            unmapped = {litert.name(index) for index in comparison.used} - mapped
            yield from unless(not unmapped, f"{unmapped} are not in the map")
            yield from comparison.judge_interface()
            yield from comparison.judge_values()
            for sort, distance in comparison.distances.items():
                DISTANCES[sort] = max(distance, DISTANCES[sort])
        self.facts.add("convert, pass onnx.checker and agree with LiteRT in every tensor")


def run_all(title, paths, trial_of, lists_all=True):
    DISTANCES.clear()
    try:
        trials.run_all(title, paths, trial_of, lists_all)
    finally:
        for sort, distance in sorted(DISTANCES.items()):
            print(f"     the greatest difference, {sort}: {distance:.3g}")


def run_cases(namekeep, folder):
    wanted = re.compile(os.environ.get("CONFORMANCE_CASES", ""))
    by_path, operators, probe = {}, set(), Probe()
    for number, (name, case) in enumerate(cases()):
        if wanted.search(name) and (not case.is_optional or probe.can_run(case)):
            by_path[folder / name] = (case, OPSETS[number % len(OPSETS)])
            (folder / name).write_bytes(case.packed())

    def trial_of(path):
        trial = Trial(namekeep, path, *by_path[path])
        operators.update(trial.operators)
        return trial

    run_all("Lowering, by operator", list(by_path), trial_of, lists_all=False)
    section = MANUAL.read_text().split("## Operators")[1].split("\n## ")[0]
    rows = [line.split("|")[2] for line in section.splitlines() if line.startswith("| ")]
    listed = set(re.findall(r"\b[A-Z][A-Z0-9_]+\b", " ".join(rows)))
    if listed != operators and not wanted.pattern:
        sys.exit(f"the manual and the cases differ in {sorted(listed ^ operators)}")
    print(f"{len(operators):4} operators were judged")


def main(namekeep, corpus=None):
    with tempfile.TemporaryDirectory() as folder:
        run_cases(namekeep, pathlib.Path(folder))
    if corpus is not None:
        paths = trials.models_below(corpus, ".tflite", ".circle")
        run_all("Lowering", paths, lambda path: Trial(namekeep, path))


if __name__ == "__main__":
    main(*sys.argv[1:])
