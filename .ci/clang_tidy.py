"""Runs clang-tidy on each unit of the build, skipping those that passed with the same contents."""

import argparse
import bisect
import concurrent.futures
import functools
import hashlib
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

OWN_INCLUDE = re.compile(rb'^#include "namekeep/(.+)"', re.MULTILINE)
SETTINGS = Path(".clang-tidy")
# After a macro's name, a header that an earlier source included is no duplicate.
BETWEEN_SOURCES = b"#undef NAMEKEEP_NEXT_SOURCE\n"

Unit = list[Path]


def units_of(sources: list[Path]) -> list[Unit]:
    """The sources as bazel/units.bzl groups them, and all others by themselves."""
    query = ["./bazelw", "query", "--output=streamed_jsonproto", "kind(unit_source, //...)"]
    units = [
        [Path(label[2:].replace(":", "/")) for label in attribute["stringListValue"]]
        for line in subprocess.check_output(query, text=True).splitlines()
        for attribute in json.loads(line)["rule"]["attribute"]
        if attribute["name"] == "srcs"
    ]
    units += [[source] for source in set(sources).difference(*units)]
    # Largest first, so that no processor is left with a long one at the end.
    return sorted(units, key=lambda unit: -sum(path.stat().st_size for path in unit))


@functools.cache
def inputs_of(path: Path) -> frozenset[Path]:
    """The file and every header of this project that it includes, at any depth."""
    headers = [Path(name.decode()) for name in OWN_INCLUDE.findall(path.read_bytes())]
    return frozenset({path}).union(*map(inputs_of, headers))


def fingerprint(unit: Unit, options: argparse.Namespace) -> str:
    # The tools' folders are named for their pinned versions.
    digest = hashlib.sha256(f"{options.clang_tidy} {options.libraries} {unit}".encode())
    for path in [Path(__file__), SETTINGS, *sorted(frozenset().union(*map(inputs_of, unit)))]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def passes(unit: Unit, options: argparse.Namespace, scratch: str) -> bool:
    stamp: Path = options.cache / fingerprint(unit, options)
    if stamp.exists():
        return True
    # Joined as text, since some checks look at no included file.
    parts = [path.read_bytes() + BETWEEN_SOURCES for path in unit]
    joined = Path(scratch, f"{stamp.name}.cc")
    joined.write_bytes(b"".join(parts))
    flags = [
        "-std=c++17",
        "-Wall",
        "-Wextra",
        "-Wshadow",
        "-I",
        scratch,
        "-iquote.",
        f"-iquote{unit[0].parent}",
        *(f"-isystem{folder}" for folder in options.libraries),
    ]
    # The stable algorithms of libstdc++ 12 call what it has itself deprecated.
    flags.append("-U__DEPRECATED")
    result = subprocess.run(
        [options.clang_tidy, "--quiet", f"--config-file={SETTINGS}", joined, "--", *flags],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode == 0:
        stamp.touch()
        return True

    starts = [0, *itertools.accumulate(part.count(b"\n") for part in parts)]

    def own_place(match: re.Match[str]) -> str:
        index = bisect.bisect_left(starts, int(match[1])) - 1
        return f"{unit[index]}:{int(match[1]) - starts[index]}"

    report = re.sub(rf"{re.escape(str(joined))}:(\d+)", own_place, result.stdout + result.stderr)
    print(report.replace(f"{scratch}/namekeep/", ""), flush=True)
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", required=True)
    parser.add_argument(
        "--libraries", required=True, nargs="+", help="folders of third-party headers"
    )
    parser.add_argument("--cache", required=True, type=Path)
    parser.add_argument("sources", nargs="+", type=Path)
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    units = units_of(options.sources)

    with (
        tempfile.TemporaryDirectory() as scratch,
        concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool,
    ):
        Path(scratch, "namekeep").symlink_to(Path.cwd())
        results = list(pool.map(lambda unit: passes(unit, options, scratch), units))
    print(f"clang-tidy finds {results.count(True)} of {len(results)} units clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
