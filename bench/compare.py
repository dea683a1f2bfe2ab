"""Times whole processes of namekeep and its Python peers. Start it through ./compare."""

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
    peer_script: str
    synthetic: list[tuple[str, int]]


TASKS = {
    "fix": Task([["fix"]], "onnx-ir", "onnx_ir_fix.py", [("same", 1_000_000), ("scopes", 80_000)]),
    "prefix": Task(
        # The peer renames nodes too, and so does the second.
        [["rename", "--prefix=p_"], ["rename", "--prefix=p_", "--kind=value", "--kind=node"]],
        "onnx.compose",
        "onnx_add_prefix.py",
        [("clean", 1_000_000)],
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
    start = time.perf_counter()
    process = subprocess.Popen(
        [*command, output], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(seconds, usage.ru_maxrss / 1024) if process.returncode == 0 else None


def measure_own(command: list[str | Path], output: Path) -> Cost:
    runs = [measure(command, output) for _ in range(OWN_RUNS)]
    costs = [run for run in runs if run is not None]
    if len(costs) < len(runs):
        sys.exit(f"this fails: {' '.join(map(str, command))}")
    return Cost(statistics.median(c.seconds for c in costs), max(c.mebibytes for c in costs))


def compare(task: Task, namekeep: Path, model: Path, output: Path) -> None:
    peer = measure([sys.executable, Path(__file__).with_name(task.peer_script), model], output)
    for arguments in task.commands:
        ours = measure_own([namekeep, *arguments, model, "-o"], output)
        row = f"| {model.stem} | {' '.join(arguments)} | {ours} |"
        if peer is None:
            print(row, "fails | | |", flush=True)
            continue
        speed, memory = peer.seconds / ours.seconds, peer.mebibytes / ours.mebibytes
        print(row, f"{peer} | {speed:.1f}x | 1/{memory:.1f} |", flush=True)


def make_model(maker: Path, shape: str, nodes: int, folder: Path) -> Path:
    path = folder / f"{shape}_{nodes}.onnx"
    with path.open("wb") as file:
        subprocess.run([maker, shape, str(nodes)], stdout=file, check=True)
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
        maker = options.bazel_bin / "bench/make_model"
        models = options.models or [make_model(maker, *each, folder) for each in task.synthetic]
        print(f"| Model | Command | namekeep | {task.peer} | Speed | Memory |\n{'|---' * 6}|")
        for model in models:
            compare(task, options.bazel_bin / "cli/namekeep", model, folder / "out.onnx")


if __name__ == "__main__":
    main()
