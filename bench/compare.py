"""Times whole processes of `namekeep fix` and onnx-ir. Start it through ./compare."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PEER = Path(__file__).with_name("onnx_ir_fix.py")
SYNTHETIC = [("same", 1_000_000), ("scopes", 80_000)]
OWN_RUNS = 5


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


def compare(namekeep: Path, model: Path, output: Path) -> str:
    runs = [measure([namekeep, "fix", model, "-o"], output) for _ in range(OWN_RUNS)]
    costs = [run for run in runs if run is not None]
    if len(costs) < len(runs):
        sys.exit(f"`namekeep fix` fails on {model}")
    ours = Cost(statistics.median(c.seconds for c in costs), max(c.mebibytes for c in costs))
    peer = measure([sys.executable, PEER, model], output)
    if peer is None:
        return f"| {model.stem} | {ours} | fails | | |"
    speed, memory = peer.seconds / ours.seconds, peer.mebibytes / ours.mebibytes
    return f"| {model.stem} | {ours} | {peer} | {speed:.0f}x | 1/{memory:.1f} |"


def make_model(maker: Path, shape: str, nodes: int, folder: Path) -> Path:
    path = folder / f"{shape}_{nodes}.onnx"
    with path.open("wb") as file:
        subprocess.run([maker, shape, str(nodes)], stdout=file, check=True)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bazel-bin", required=True, type=Path)
    parser.add_argument("models", nargs="*", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        maker = options.bazel_bin / "bench/make_model"
        models = options.models or [make_model(maker, *each, folder) for each in SYNTHETIC]
        print("| Model | namekeep | onnx-ir | Speed | Memory |\n|---|---|---|---|---|")
        for model in models:
            print(
                compare(options.bazel_bin / "cli/namekeep", model, folder / "out.onnx"), flush=True
            )


if __name__ == "__main__":
    main()
