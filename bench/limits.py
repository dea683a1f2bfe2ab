"""Runs every command on extreme models, under caps. Start it through ./limits."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from extreme_models import SHAPES

MAX_BYTES = 2 << 30
MAX_SECONDS = 10
COMMANDS = [
    "check {model}",
    "list {model}",
    "list {model} --infer",
    "fix {model} -o {out} --map-out {out}.json",
    "rename {model} --prefix p_ -o {out}",
    "legalize {model} --profile c --max-length 12 -o {out}",
    "autoname {model} -o {out}",
    "anonymize {model} -o {out}",
    "diff {model} {out}",
    "restore {out} --from {model} --dry-run",
    "opt {model} --passes sort,eliminate-identities,dce --dry-run",
    "convert {model} --to ir -o /dev/null",
    "convert {model} --to dot -o /dev/null",
    "convert {model} --to onnx -o /dev/null",
]


def cap() -> None:
    # Memory of the process's own. Mapped input is the kernel's to drop.
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))


def run(command: list[str], errors: Path) -> tuple[float, float, str]:
    """Seconds, mebibytes, and why it broke a cap, if it did."""
    start = time.perf_counter()
    with errors.open("wb") as file:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=file, preexec_fn=cap)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    why = f"signal {-process.returncode}" if process.returncode < 0 else ""
    if b"out of memory" in errors.read_bytes():
        why = "out of memory"
    return time.perf_counter() - start, usage.ru_maxrss / 1024, why


def main(namekeep: str, *chosen: str) -> None:
    failures = 0
    print("| Model | Slowest command | Most memory |\n|---|---|---|")
    for shape in chosen or SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            model, out, errors = (Path(folder, name) for name in ("model", "out", "errors"))
            # In a child, so that this process stays small for those that it starts.
            if os.fork() == 0:
                model.write_bytes(SHAPES[shape]())
                os._exit(0)
            os.wait()
            costs = []
            for command in COMMANDS:
                words = command.format(model=model, out=out).split()
                seconds, mebibytes, why = run([namekeep, *words], errors)
                costs.append((seconds, mebibytes, words[0]))
                if why:
                    failures += 1
                    print(f"FAIL {shape}: {command}: {why}", flush=True)
        slowest, largest = max(costs), max(costs, key=lambda cost: cost[1])
        print(
            f"| {shape} | `{slowest[2]}`, {slowest[0]:.1f} s |",
            f"`{largest[2]}`, {largest[1]:.0f} MiB |",
            flush=True,
        )
    sys.exit(failures > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
