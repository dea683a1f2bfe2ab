"""Wall time and peak memory of whole processes."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

OWN_RUNS = 5

Command = list[str | Path]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # 0 if it was not measured.
    printed: bytes = b""


def least_mebibytes() -> float:
    """Below this a peak tells nothing, since a child's starts at its parent's."""
    return 1.1 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(command: Command, output: Path) -> Cost | None:
    """Runs a command that may write `output`. If it fails, says why and returns None."""
    output.unlink(missing_ok=True)
    os.sync()  # Or one run would pay for writing out the last one's file.
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=printed, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            why = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            print(f"{Path(command[0]).name} ends with {process.returncode}: {why}", file=sys.stderr)
            return None
        printed.seek(0)
        # All of a long listing would raise this process's peak, and so every child's.
        return Cost(seconds, usage.ru_maxrss / 1024, printed.read(1 << 12))


def summary(runs: list[Cost | None]) -> Cost | None:
    """The median time and the largest memory, or None if a run failed."""
    costs = [run for run in runs if run is not None]
    if len(costs) < len(runs):
        return None
    return Cost(statistics.median(c.seconds for c in costs), max(c.mebibytes for c in costs))
