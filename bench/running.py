"""Times `compare` on two ONNX models, against loading and running both in onnxruntime."""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import Command, measure, summary

RUNS = 3
PLAIN = """import sys, numpy, onnxruntime
for path in sys.argv[1:3]:
    onnxruntime.InferenceSession(path).run(None, dict(numpy.load(sys.argv[3])))"""
OURS = "import sys, namekeep; print(namekeep.compare(*sys.argv[1:3], inputs=sys.argv[3]).summary)"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs=2, type=Path, help="With their weights within them")
    parser.add_argument("inputs", type=Path, help="A .npz file with one sample")
    given = parser.parse_args()
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for code in PLAIN, OURS:
            command: Command = [sys.executable, "-c", code, *given.models, given.inputs]
            costs.append(summary([measure(command, Path(folder, "none")) for _ in range(RUNS)]))
    plain, ours = costs
    if not (plain and ours):
        return 1
    weights = sum(path.stat().st_size for path in given.models) / 2**20
    print(
        f"{plain.seconds:.2f} s | {ours.seconds:.2f} s | {ours.seconds / plain.seconds:.1f}x | "
        f"{weights:.0f} MiB | {ours.mebibytes:.0f} MiB"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
