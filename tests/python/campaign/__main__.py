"""Usage: python -m campaign [--faults N] [--first-seed N] MODEL.onnx..."""

import argparse
import concurrent.futures
import functools
import sys
import tempfile
from pathlib import Path

from . import cases, score


def run(model, seeds):
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        for case in cases.cases_of(model, Path(folder)):
            for each in score.outcomes_of(case, seeds, Path(folder)):
                mark = "ok  " if each.is_blame_right else "MISS"
                figures = f"{each.fault or 'faithful'}: {each.snr_db:.1f} dB, {each.verdict}"
                print(f"{mark} {each.title}: {figures}; {each.why}", flush=True)
                outcomes.append(each)
    return outcomes


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--faults", type=int, default=4, help="For each twin")
    parser.add_argument("--first-seed", type=int, default=0)
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.faults)
    with concurrent.futures.ProcessPoolExecutor(2) as pool:
        results = pool.map(functools.partial(run, seeds=seeds), given.models)
        counts = score.counts_of(each for outcomes in results for each in outcomes)
    for what, count in counts.items():
        print(f"{count:5} {what}")
    return not score.is_met(counts)


if __name__ == "__main__":
    sys.exit(main())
