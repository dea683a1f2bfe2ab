"""Writes compile_commands.json at the top of the checkout, for clangd and editors."""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GENERATED = re.compile(r"^(-I|-isystem|-iquote)?(bazel-out|external)/")
OWN_INCLUDES = re.compile(r"^-Ibazel-out/[^/]+/bin/(?!external/).*/_virtual_includes/")
GCC_ONLY = {"-fno-canonical-system-headers", "-Wno-free-nonheap-object"}


def bazel(*arguments: str) -> str:
    command = [str(ROOT / "bazelw"), *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    # The extension needs a Python that has nanobind.
    targets = "mnemonic(CppCompile, //... - //python/...)"
    query = ["aquery", "--config=apart", "--output=jsonproto", targets]
    graph = json.loads(bazel(*query))
    base = Path(bazel("info", "output_base").strip())
    real = {"external": base / "external", "bazel-out": bazel("info", "output_path").strip()}

    # Bazel's own links to the headers exist only after a build.
    includes = base / "editor_includes"
    includes.mkdir(exist_ok=True)
    (includes / "namekeep").unlink(missing_ok=True)
    (includes / "namekeep").symlink_to(ROOT)

    entries: dict[str, dict[str, object]] = {}
    for action in graph["actions"]:
        words: list[str] = action["arguments"]
        source = words[words.index("-c") + 1]
        if GENERATED.match(source):
            continue
        arguments = [
            GENERATED.sub(lambda match: f"{match[1] or ''}{real[match[2]]}/", word)
            for word in words
            if word not in GCC_ONLY and not OWN_INCLUDES.match(word)
        ]
        arguments.append(f"-I{includes}")
        entries[source] = {"directory": str(ROOT), "file": source, "arguments": arguments}
    (ROOT / "compile_commands.json").write_text(json.dumps(list(entries.values()), indent=1))
    print(f"Wrote compile_commands.json, for {len(entries)} files")


if __name__ == "__main__":
    main()
