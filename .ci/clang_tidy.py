"""Runs clang-tidy in parallel, skipping files that passed with the same contents."""

import argparse
import concurrent.futures
import functools
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

OWN_INCLUDE = re.compile(rb'^#include "namekeep/(.+)"', re.MULTILINE)


@functools.cache
def inputs_of(path: Path) -> frozenset[Path]:
    """The file and every header of this project that it includes, at any depth."""
    headers = [Path(name.decode()) for name in OWN_INCLUDE.findall(path.read_bytes())]
    return frozenset({path}).union(*map(inputs_of, headers))


def fingerprint(source: Path, options: argparse.Namespace) -> str:
    # The tools' folders are named for their pinned versions.
    digest = hashlib.sha256(f"{options.clang_tidy} {options.libraries} {source}".encode())
    settings = [folder / ".clang-tidy" for folder in source.parents]
    for path in [Path(__file__), *filter(Path.exists, settings), *sorted(inputs_of(source))]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def passes(source: Path, options: argparse.Namespace, include_root: str) -> bool:
    stamp: Path = options.cache / fingerprint(source, options)
    if stamp.exists():
        return True
    flags = ["-std=c++17", "-Wall", "-Wextra", "-I", include_root, "-isystem", options.libraries]
    result = subprocess.run(
        [options.clang_tidy, "--quiet", source, "--", *flags],
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode != 0:
        print((result.stdout + result.stderr).replace(f"{include_root}/namekeep/", ""), flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", required=True)
    parser.add_argument("--libraries", required=True, help="folder of third-party headers")
    parser.add_argument("--cache", required=True, type=Path)
    parser.add_argument("sources", nargs="+", type=Path)
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)

    with (
        tempfile.TemporaryDirectory() as include_root,
        concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool,
    ):
        Path(include_root, "namekeep").symlink_to(Path.cwd())
        results = list(pool.map(lambda path: passes(path, options, include_root), options.sources))
    print(f"clang-tidy finds {results.count(True)} of {len(results)} files clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
