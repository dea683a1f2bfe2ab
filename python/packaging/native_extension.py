"""Builds namekeep._native with Bazel."""

import importlib.metadata
import os
import shutil
import struct
import subprocess
import sys
import sysconfig
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerNeedSection


def build_extension(scratch: Path, package: Path, licences: Path) -> str:
    """Puts the extension in `package`, with libraries in `scratch`. Returns the wheel's tag."""
    # No server and no output stay behind. The disk cache has the objects of any earlier build.
    subprocess.run(
        [
            "./bazelw",
            "--batch",
            f"--output_base={scratch}/bazel",
            "build",
            f"--symlink_prefix={scratch}/",
            f"--repo_env=NAMEKEEP_PYTHON={sys.executable}",
            "//python:extension.so",
            "//python:licences",
        ],
        check=True,
    )
    built = scratch / "bin/python"
    # As //bazel:python.bzl decides.
    is_stable = sys.version_info >= (3, 12) and not sysconfig.get_config_var("Py_GIL_DISABLED")
    suffix = ".abi3.so" if is_stable else sysconfig.get_config_var("EXT_SUFFIX")
    extension = shutil.copyfile(built / "extension.so", package / f"_native{suffix}")
    _use_portable_re2(extension, scratch)

    (licences / "nanobind").mkdir(parents=True)
    subprocess.run(["tar", "--extract", "--file", built / "licences.tar"], cwd=licences, check=True)
    for file in importlib.metadata.files("nanobind") or []:
        if file.name == "LICENSE":
            shutil.copy(file.locate(), licences / "nanobind")
    # Its header holds its licence.
    table = importlib.metadata.distribution("nanobind").locate_file(
        "nanobind/ext/robin_map/include/tsl/robin_map.h"
    )
    (licences / "nanobind/robin_map").write_text(table.read_text().partition("*/")[0] + "*/\n")

    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    abi = "cp312-abi3" if is_stable else f"{python}-{python}{sys.abiflags}"
    return f"{abi}-{sysconfig.get_platform().replace('-', '_')}"


def _patchelf(*arguments: str | Path) -> str:
    return subprocess.check_output(["patchelf", *arguments], text=True).strip()


def _use_portable_re2(extension: Path, scratch: Path) -> None:
    """Points the extension at a copy of a prebuilt RE2 that loads with an older libstdc++."""
    run_path = _patchelf("--print-rpath", extension)
    for name in _patchelf("--print-needed", extension).split():
        if name.startswith("libre2.") and (found := shutil.which(name, os.R_OK, run_path)):
            copy = shutil.copyfile(found, scratch / name)
            _call_terminate_directly(copy)
            _patchelf("--set-rpath", run_path, copy)
            _patchelf("--set-rpath", f"{scratch}:{run_path}", extension)


def _call_terminate_directly(library: Path) -> None:
    """GCC 14 calls std::terminate through a new function, and so asks for a new libstdc++.

    A private libstdc++ crashes beside onnxruntime's, so this rewrites that one import.
    """
    image = library.read_bytes()
    with library.open("r+b") as file:
        needs = ELFFile(file).get_section_by_name(".gnu.version_r")
        assert isinstance(needs, GNUVerNeedSection)
        versions = {each.name: each.entry for _, names in needs.iter_versions() for each in names}
        if "CXXABI_1.3.15" not in versions:
            return
        new, old = versions["CXXABI_1.3.15"], versions["GLIBCXX_3.4"]
        start = struct.Struct("=IHHI")
        place = new.vna_flags, new.vna_other
        for before, after in [
            (b"\0__cxa_call_terminate\0", b"\0_ZSt9terminatev"),
            (
                start.pack(new.vna_hash, *place, new.vna_name),
                start.pack(old.vna_hash, *place, old.vna_name),
            ),
        ]:
            file.seek(image.index(before))
            file.write(after.ljust(len(before), b"\0"))
