"""The build back end: hatchling's wheel, repaired so that it needs nothing of the build machine."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import hatchling.build
from hatchling.build import build_sdist
from native_extension import build_extension

__all__ = ["build_sdist", "build_wheel"]


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        _tool(
            "wheel",
            "unpack",
            "--dest",
            scratch / "tree",
            scratch / hatchling.build.build_wheel(folder),
        )
        (tree,) = (scratch / "tree").iterdir()
        (metadata,) = tree.glob("*.dist-info")
        tag = build_extension(scratch, tree / "namekeep", metadata / "licenses/third-party")
        (metadata / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: namekeep\nRoot-Is-Purelib: false\nTag: {tag}\n"
        )
        _tool("wheel", "pack", "--dest-dir", tree.parent, tree)
        _tool(
            "auditwheel", "repair", "--wheel-dir", scratch / "repaired", *tree.parent.glob("*.whl")
        )
        (repaired,) = (scratch / "repaired").iterdir()
        Path(wheel_directory, repaired.name).write_bytes(repaired.read_bytes())
        return repaired.name


def _tool(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)
