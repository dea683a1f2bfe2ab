"""Times whole processes of namekeep and its peers, and prints a table."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import CASES, COMMANDS, FLOOR_MODELS, FLOORS, PREFIX_BOTH, WITH_MAP, Case, Tool, python
from timing import OWN_RUNS, Command, Cost, least_mebibytes, measure, summary

DOWNLOAD = "import sys, huggingface_hub as hub; print(hub.hf_hub_download(*sys.argv[1:]))"


class Bench:
    def __init__(self, programs: Path, models: Path, scratch: Path) -> None:
        self.programs, self.models, self.scratch = programs, models, scratch
        self.slow_runs: dict[tuple[tuple[str, ...], Path], Cost | None] = {}

    def find(self, model: str) -> Path | None:
        """Makes or downloads the model if need be."""
        path = self.models / model
        if path.exists():
            return path
        if "/" in model:
            # In another process, since each child's peak memory starts at this one's.
            download: Command = [sys.executable, "-c", DOWNLOAD, model, "onnx/model.onnx"]
            run = measure(download, self.scratch / "nothing")
            return Path(os.fsdecode(run.printed.strip())) if run else None
        makers = {".tflite": python("make_tflite.py"), ".safetensors": python("make_checkpoint.py")}
        maker = makers.get(path.suffix, (str(self.programs / "bench/make_model"),))
        shape = model.partition("_")[0]
        maker = python(f"make_{shape}.py") if shape in ("dense", "layers") else maker
        unfinished = path.with_stem("unfinished")
        subprocess.run([*maker, *path.stem.split("_"), unfinished], check=True)
        return unfinished.rename(path)

    def command(self, tool: Tool, model: Path, output: Path) -> Command:
        renamed = self.scratch / f"renamed{model.suffix}"
        paths: dict[str, str | Path] = {
            "{model}": model,
            "{renamed}": renamed,
            "{output}": output,
            "{map}": self.scratch / "map.json",
            "{legal}": self.scratch / "legal.onnx",
            "{its map}": self.scratch / "legal.json",
        }
        if "{libraries}" in tool.words:
            listed = subprocess.check_output(["ldd", self.programs / "cli/namekeep"], text=True)
            paths["{loader}"] = re.findall(r"\s(/\S*/ld-\S+)", listed)[0]
            paths["{libraries}"] = ":".join(re.findall(r"=> (\S+)", listed))
        return [paths.get(word, word.replace("{bin}", str(self.programs))) for word in tool.words]

    def run(self, tool: Tool, model: Path) -> Cost | None:
        output = self.scratch / f"out{model.suffix}"
        (self.scratch / "map.json").unlink(missing_ok=True)
        key = (tool.words, model)
        if key in self.slow_runs:
            cost = self.slow_runs[key]
        else:
            cost = measure(self.command(tool, model, output), output)
        if tool.runs == 1:
            self.slow_runs[key] = cost
        return Cost(float(cost.printed), 0) if cost and tool.prints_its_seconds else cost

    def compare(self, case: Case, model: Path) -> tuple[Cost | None, Cost | None]:
        if "{renamed}" in case.ours.words:
            renamed = self.scratch / f"renamed{model.suffix}"
            measure(self.command(PREFIX_BOTH, model, renamed), renamed)
        peer_model = (case.peer_model and self.find(case.peer_model)) or model
        own_runs: list[Cost | None] = []
        peer_runs: list[Cost | None] = []
        # In turns, with the peer's fewer runs spread evenly, so that a slow spell falls on both.
        for turn in range(case.ours.runs):
            if case.peer is not None and len(peer_runs) * case.ours.runs <= turn * case.peer.runs:
                peer_runs.append(self.run(case.peer, peer_model))
            own_runs.append(self.run(case.ours, model))
        return summary(own_runs), summary(peer_runs) if peer_runs else None


def print_floor(bench: Bench, names: list[str]) -> bool:
    """Returns whether all ran."""
    titles = ["Model", "Work", "It takes", *(f"Over {floor.title}" for floor in FLOORS)]
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")
    for name in names:
        if (model := bench.find(name)) is None:
            print(f"left out {name}, which cannot be downloaded", file=sys.stderr)
            continue
        if bench.run(WITH_MAP, model) is None:
            return False
        (bench.scratch / "out.onnx").replace(bench.scratch / "legal.onnx")
        (bench.scratch / "map.json").replace(bench.scratch / "legal.json")
        turns = [[bench.run(tool, model) for tool in COMMANDS] for _ in range(OWN_RUNS)]
        costs = [cost for runs in zip(*turns, strict=True) if (cost := summary(list(runs)))]
        if len(costs) < len(COMMANDS):
            return False
        for tool, cost in zip(COMMANDS, costs, strict=True):
            ratios = [f"{cost.seconds / floor.seconds:.2f}" for floor in costs[: len(FLOORS)]]
            print(f"| {' | '.join([label(name), tool.title, cost_cell(cost), *ratios])} |")
    return True


def label(model: str) -> str:
    if Path(model).is_absolute():
        return Path(model).name
    if "/" in model:
        return model.partition("/")[2]
    shape, size = Path(model).stem.split("_")
    title = {".tflite": "TFLite ", ".safetensors": "safetensors "}.get(Path(model).suffix, "")
    return f"{title}`{shape}` {int(size):,}"


def cost_cell(cost: Cost | None) -> str:
    if cost is None:
        return "fails"
    time = f"{cost.seconds:.2f} s" if cost.seconds >= 0.999 else f"{1000 * cost.seconds:.3g} ms"
    if not cost.mebibytes:
        return time
    if cost.mebibytes < least_mebibytes():
        return f"{time}, under {math.ceil(least_mebibytes())} MiB"
    return f"{time}, {cost.mebibytes:.0f} MiB"


def ratio_cell(ours: float, peer: float) -> str:
    if peer < 2 * ours:
        return f"{ours / peer:.2f}"
    return f"1/{peer / ours:.{0 if peer >= 10 * ours else 1}f}"


def row(case: Case, ours: Cost | None, peer: Cost | None) -> str:
    cells = [label(case.model).replace("|", "\\|"), case.ours.title, cost_cell(ours)]
    if case.peer is not None:
        on = f" on {label(case.peer_model)}" if case.peer_model else ""
        cells += [case.peer.title + on, cost_cell(peer)]
    if ours is not None and peer is not None:
        cells.append(ratio_cell(ours.seconds, peer.seconds))
        if min(ours.mebibytes, peer.mebibytes) >= least_mebibytes():
            cells.append(ratio_cell(ours.mebibytes, peer.mebibytes))
    return f"| {' | '.join(cells + [''] * (7 - len(cells)))} |"


def choose_cases(tasks: list[str], models: list[Path]) -> list[Case]:
    if not models:
        return [case for case in CASES if not tasks or case.task in tasks]
    cases = (
        case._replace(model=str(model.absolute()))
        for model in models
        for case in CASES
        if case.task in (tasks or ["tflite-tensors" if model.suffix == ".tflite" else "fix"])
    )
    return list(dict.fromkeys(cases))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/compare", description=__doc__)
    parser.add_argument("--bazel-bin", required=True, type=Path, help=argparse.SUPPRESS)
    tasks = [*dict.fromkeys(case.task for case in CASES), "floor"]
    parser.add_argument(
        "--task", choices=tasks, action="append", default=[], help="only these rows"
    )
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="FOLDER",
        help="keep the made models there, and use those it has",
    )
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the times")
    parser.add_argument("models", nargs="*", type=Path, help="in place of the usual ones")
    options = parser.parse_args()
    for model in options.models:
        if not model.is_file():
            parser.error(f"{model}: no such file")
    cases = choose_cases(options.task, options.models)
    if options.chart and not any(case.task == "fix" for case in cases):
        parser.error("--chart shows the task `fix`, which is not among those to run")
    return options


def main() -> None:
    options = parse_arguments()
    bars, has_failed = [], False
    with tempfile.TemporaryDirectory() as scratch:
        models = options.keep or Path(scratch)
        models.mkdir(parents=True, exist_ok=True)
        bench = Bench(options.bazel_bin, models, Path(scratch))
        print("| Model | Work | namekeep | Peer | It takes | Time ratio | Memory ratio |")
        print(f"{'|---' * 7}|")
        for case in choose_cases(options.task, options.models):
            model = bench.find(case.model)
            if model is None:
                print(f"left out {case.model}, which cannot be downloaded", file=sys.stderr)
                continue
            ours, peer = bench.compare(case, model)
            print(row(case, ours, peer), flush=True)
            has_failed |= ours is None
            if ours and peer and case.task == "fix":
                bars.append([label(case.model).replace("`", ""), ours.seconds, peer.seconds])
        if "floor" in options.task or not (options.task or options.models):
            given = [str(model.absolute()) for model in options.models]
            has_failed |= not print_floor(bench, given or list(FLOOR_MODELS))
    if options.chart and bars:
        subprocess.run([*python("chart.py"), options.chart, json.dumps(bars)], check=True)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
