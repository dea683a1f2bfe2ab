"""Counts each workload's instructions at two sizes. Start it through ./linearity."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# One tower of the `deep` shape, and four.
SMALL, LARGE = 750, 3000
# Of the instructions for each node. Quadratic work would approach LARGE / SMALL.
MAX_GROWTH = 1.25


def count(program: Path, nodes: int, workloads: list[str]) -> dict[str, float]:
    """Instructions for each node, by workload."""
    with tempfile.TemporaryDirectory() as folder:
        callgrind = [
            "valgrind",
            "--quiet",
            "--tool=callgrind",
            "--toggle-collect=CountedRun",
            "--dump-after=CountedRun",
            f"--callgrind-out-file={folder}/dump",
        ]
        subprocess.run([*callgrind, str(program), str(nodes), *workloads], check=True)
        counts = {}
        for number, name in enumerate(workloads, 1):
            dump = Path(folder, f"dump.{number}").read_bytes()
            total = re.search(rb"^totals: ([1-9]\d*)", dump, re.MULTILINE)
            if total is None:
                sys.exit(f"callgrind counted nothing for {name}")
            counts[name] = int(total[1]) / nodes
        return counts


def count_in_halves(program: Path, nodes: int, workloads: list[str]) -> dict[str, float]:
    middle = len(workloads) // 2
    with ThreadPoolExecutor() as pool:
        first = pool.submit(count, program, nodes, workloads[:middle])
        return count(program, nodes, workloads[middle:]) | first.result()


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/linearity", description=__doc__)
    parser.add_argument("program", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "text", nargs="?", default="", help="show the workloads with this in their name"
    )
    options = parser.parse_args()
    if shutil.which("valgrind") is None:
        sys.exit("this needs valgrind on PATH")
    listed = subprocess.check_output([options.program], text=True).split()
    workloads = [name for name in listed if options.text in name]
    if not workloads:
        sys.exit(f'no workload has "{options.text}" in its name')
    small, large = (count_in_halves(options.program, n, workloads) for n in (SMALL, LARGE))
    growth = {name: large[name] / small[name] for name in workloads}
    for name in workloads:
        if options.text or growth[name] > MAX_GROWTH:
            print(f"{name}: {small[name]:.0f}, then {large[name]:.0f} instructions for each node")
    worst = max(growth, key=lambda name: growth[name])
    print(
        f"{len(growth)} workloads, from {SMALL} to {LARGE} nodes: work for each node changes by "
        f"a factor of at most {growth[worst]:.2f} ({worst}); {MAX_GROWTH} is allowed"
    )
    sys.exit(growth[worst] > MAX_GROWTH)


if __name__ == "__main__":
    main()
