"""The pinned source archives of the dependencies.

Each address and hash is the one that the Bazel Central Registry records for
that version. `overlay` replaces the archive's own build files, which
`packages` lists; `licences` are what a distributed program must carry.
"""

visibility("//...")

def _archive(url, integrity, folder = "", overlay = None, packages = [], licences = []):
    return struct(
        url = "https://github.com/" + url,
        integrity = "sha256-" + integrity,
        folder = folder,
        overlay = overlay,
        packages = packages,
        licences = licences,
    )

ARCHIVES = {
    "abseil-cpp": _archive(
        "abseil/abseil-cpp/releases/download/20260107.1/abseil-cpp-20260107.1.tar.gz",
        "QxTip8usicrCWi8jIocPND2BV5dWzv9/QxgDwskJAZU=",
        folder = "abseil-cpp-20260107.1",
        licences = ["LICENSE"],
    ),
    "bazel_skylib": _archive(
        "bazelbuild/bazel-skylib/releases/download/1.8.2/bazel-skylib-1.8.2.tar.gz",
        "bnjw5X3iaAH29WT6fEpI3Is2hz5BYlepK7sJN+6shEY=",
    ),
    "cli11": _archive(
        "CLIUtils/CLI11/archive/refs/tags/v2.6.2.tar.gz",
        "xuprLlYIs+qGF5mb1fR0IMcbLr243EdnwQNNHaV4VxE=",
        folder = "CLI11-2.6.2",
        licences = ["LICENSE"],
    ),
    "flatbuffers": _archive(
        "google/flatbuffers/archive/refs/tags/v25.12.19.tar.gz",
        "+BwxYrEEb+i4S5oNvdOD4k/bz4hYO5y2Ao+Q0E2QaWo=",
        folder = "flatbuffers-25.12.19",
        overlay = Label("//bazel:overlays/flatbuffers.BUILD"),
        packages = ["src"],
        licences = ["LICENSE"],
    ),
    "google_benchmark": _archive(
        "google/benchmark/archive/refs/tags/v1.9.5.tar.gz",
        "ljE0HIK6xKKIvvlR+LJrQfaQIXlBhOzpafhHOXfqo0A=",
        folder = "benchmark-1.9.5",
    ),
    "googletest": _archive(
        "google/googletest/releases/download/v1.17.0/googletest-1.17.0.tar.gz",
        "Zfq3AdmCnTjLd8FKzcQx0hCL/b+JeeQOuK5Wft8Qsnw=",
        folder = "googletest-1.17.0",
    ),
    "libyaml": _archive(
        "yaml/libyaml/releases/download/0.2.5/yaml-0.2.5.tar.gz",
        "xkKum3X+4SCy2WxxJTi9LPKDIo0jN98s8piOPAJnjvQ=",
        folder = "yaml-0.2.5",
        overlay = Label("//bazel:overlays/libyaml.BUILD"),
        licences = ["License"],
    ),
    "protobuf": _archive(
        "protocolbuffers/protobuf/releases/download/v33.5/protobuf-33.5.bazel.tar.gz",
        "aS6mNSQCWZxyAg0kh8i6zlxQQ5usICnthksyPl4hTos=",
        folder = "protobuf-33.5",
        overlay = Label("//bazel:overlays/protobuf.BUILD"),
        packages = [
            "src",
            "src/google/protobuf",
            "src/google/protobuf/io",
            "src/google/protobuf/stubs",
            "third_party",
            "third_party/utf8_range",
        ],
        licences = ["LICENSE", "third_party/utf8_range/LICENSE"],
    ),
    "rapidjson": _archive(
        "Tencent/rapidjson/archive/24b5e7a8b27f42fa16b96fc70aade9106cf7102f.tar.gz",
        "LSYBqC0tO34UOjyNQ+9hZnE5EDS8RokamBa3nPLT56g=",
        folder = "rapidjson-24b5e7a8b27f42fa16b96fc70aade9106cf7102f",
        overlay = Label("//bazel:overlays/rapidjson.BUILD"),
        licences = ["license.txt"],
    ),
    "re2": _archive(
        "google/re2/releases/download/2025-11-05/re2-2025-11-05.zip",
        "x7Gnp8aNLXz400PcVmVcG1qMiq3twBfbRT1MHYkTuEQ=",
        folder = "re2-2025-11-05",
        licences = ["LICENSE"],
    ),
    # Later versions need a second step in WORKSPACE, which no macro can take.
    "rules_cc": _archive(
        "bazelbuild/rules_cc/releases/download/0.1.5/rules_cc-0.1.5.tar.gz",
        "uLkYqF+RRMAfbP4PReTyg4x0E5Yaj/I7wMbN+LsHo7Y=",
        folder = "rules_cc-0.1.5",
    ),
    "rules_python": _archive(
        "bazelbuild/rules_python/releases/download/0.24.0/rules_python-0.24.0.tar.gz",
        "CoADsEQpTXhArH2dc+7wXWzraC11FngaTsYu6zRwJXg=",
        folder = "rules_python-0.24.0",
    ),
}

def unpack_archive(ctx, name):
    """Fills the repository of `ctx` from the archive `name`.

    Args:
      ctx: a repository context.
      name: a key of ARCHIVES.
    """
    archive = ARCHIVES[name]
    overlay = ctx.read(archive.overlay) if archive.overlay else None
    ctx.download_and_extract(archive.url, integrity = archive.integrity, stripPrefix = archive.folder)
    if overlay:
        for package in archive.packages:
            ctx.delete(package + "/BUILD")
            ctx.delete(package + "/BUILD.bazel")
        ctx.file("BUILD.bazel", overlay)
