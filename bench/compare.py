"""Times whole processes of namekeep and its peers. Start it through ./compare."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

OWN_RUNS = 5


class Task(NamedTuple):
    commands: list[list[str]]
    peer: str
    peer_command: list[str | Path]
    synthetic: list[tuple[str, int]]
    suffix: str = ".onnx"
    peer_runs: int = 1


def script(name: str) -> list[str | Path]:
    return [sys.executable, "-B", Path(__file__).with_name(name)]


TASKS = {
    "fix": Task(
        [["fix"]], "onnx-ir", script("onnx_ir_fix.py"), [("same", 1_000_000), ("scopes", 80_000)]
    ),
    "prefix": Task(
        # The peer renames nodes too, and so does the second.
        [["rename", "--prefix=p_"], ["rename", "--prefix=p_", "--kind=value", "--kind=node"]],
        "onnx.compose",
        script("onnx_add_prefix.py"),
        [("clean", 1_000_000)],
    ),
    # The peer is namekeep's own `fix`, and the second model the first with a prefix.
    "diff": Task(
        [["diff", "--ignore-names"]], "fix", [], [("clean", 1_000_000)], peer_runs=OWN_RUNS
    ),
    "tflite-weights": Task(
        [["rename", "--prefix=p_"]],
        "cp",
        ["cp"],
        [("weights", 256), ("outside", 640)],
        ".tflite",
        OWN_RUNS,
    ),
    "tflite-tensors": Task(
        [["rename", "--prefix=p_"]],
        "schema classes",
        script("litert_repack.py"),
        [("tensors", 100_000)],
        ".tflite",
    ),
}


class Cost(NamedTuple):
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def measure(command: list[str | Path], output: Path) -> Cost | None:
    """Wall time and peak resident memory, or None if the command fails."""
    output.unlink(missing_ok=True)
    os.sync()  # Or one run would pay for writing out the last one's file.
    start = time.perf_counter()
    whole = command if command[1] == "diff" else [*command, output]
    process = subprocess.Popen(whole, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(seconds, usage.ru_maxrss / 1024) if process.returncode == 0 else None


def summary(runs: list[Cost | None]) -> Cost | None:
    costs = [run for run in runs if run is not None]
    if len(costs) < len(runs):
        return None
    return Cost(statistics.median(c.seconds for c in costs), max(c.mebibytes for c in costs))


def compare(task: Task, namekeep: Path, model: Path, output: Path) -> None:
    commands: list[list[str | Path]] = [[namekeep, *each, model, "-o"] for each in task.commands]
    peer_command: list[str | Path] = [*task.peer_command, model]
    if task is TASKS["diff"]:
        renamed = output.with_stem("renamed")
        measure([namekeep, "rename", "--prefix=p_", "--kind=value,node", model, "-o"], renamed)
        commands = [[namekeep, *task.commands[0], model, renamed]]
        peer_command = [namekeep, "fix", model, "-o"]
    peer_runs, own_runs = [], []
    # In turns, so that a slow spell of the machine falls on both.
    for turn in range(OWN_RUNS):
        if turn < task.peer_runs:
            peer_runs.append(measure(peer_command, output))
        own_runs.append([measure(command, output) for command in commands])
    peer = summary(peer_runs)
    for i, arguments in enumerate(task.commands):
        ours = summary([runs[i] for runs in own_runs])
        if ours is None:
            sys.exit(f"this fails: {' '.join(map(str, commands[i]))}")
        row = f"| {model.stem} | {' '.join(arguments)} | {ours} |"
        if peer is None:
            print(row, "fails | | |", flush=True)
            continue
        speed, memory = peer.seconds / ours.seconds, peer.mebibytes / ours.mebibytes
        print(row, f"{peer} | {speed:.2f}x | 1/{memory:.1f} |", flush=True)


def make_model(bazel_bin: Path, shape: str, count: int, path: Path) -> Path:
    if path.suffix == ".tflite":
        subprocess.run([*script("make_tflite.py"), shape, str(count), path], check=True)
        return path
    with path.open("wb") as file:
        subprocess.run([bazel_bin / "bench/make_model", shape, str(count)], stdout=file, check=True)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bazel-bin", required=True, type=Path)
    parser.add_argument("--task", choices=TASKS, default="fix")
    parser.add_argument("models", nargs="*", type=Path)
    options = parser.parse_args()
    task = TASKS[options.task]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        models = options.models or [
            make_model(options.bazel_bin, shape, count, folder / f"{shape}_{count}{task.suffix}")
            for shape, count in task.synthetic
        ]
        print(f"| Model | Command | namekeep | {task.peer} | Speed | Memory |\n{'|---' * 6}|")
        for model in models:
            compare(task, options.bazel_bin / "cli/namekeep", model, folder / f"out{task.suffix}")


if __name__ == "__main__":
    main()
