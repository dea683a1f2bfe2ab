"""Presents what is installed on the machine under its upstream labels."""

visibility("//...")

_HEADER = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])
"""

def _installed(headers, libraries, abseil = [], programs = []):
    return struct(headers = headers, libraries = libraries, abseil = abseil, programs = programs)

# `headers` lie under include/; `libraries` gives each target's shared libraries.
_LIBRARIES = {
    "cli11": _installed(["CLI"], {"cli11": []}),
    "flatbuffers": _installed(["flatbuffers"], {"flatbuffers": ["flatbuffers"]}),
    "google_benchmark": _installed(["benchmark"], {"benchmark": ["benchmark"]}),
    "googletest": _installed(["gmock", "gtest"], {
        "gtest": ["gmock", "gtest"],
        "gtest_main": ["gmock_main", "gmock", "gtest"],
    }),
    "libyaml": _installed(["yaml.h"], {"libyaml": ["yaml"]}),
    "protobuf": _installed(
        ["google/protobuf", "utf8_range.h", "utf8_validity.h"],
        {"protobuf": ["protobuf"]},
        abseil = ["log:absl_check", "log:absl_log", "strings:cord"],
        programs = ["protoc"],
    ),
    "rapidjson": _installed(["rapidjson"], {"rapidjson": []}),
    "re2": _installed(["re2"], {"re2": ["re2"]}, abseil = ["strings"]),
}

_DEBIAN_RULES = {"bazel_skylib": "tools/skylib", "rules_cc": "rules/cc"}

def _library(name, deps, linkopts):
    return "cc_library(name = %r, deps = %r, linkopts = %r)\n" % (name, deps, linkopts)

def _write_root(ctx, prefix, headers, targets):
    """Writes the root package: `headers` as system headers, then `targets`."""
    include = "%s/include/" % prefix
    if not ctx.path(include + headers[0]).exists:
        fail("%s%s does not exist. Install what bazel/environment.txt lists into that prefix." % (include, headers[0]))
    for header in headers:
        ctx.symlink(include + header, "include/" + header)
    ctx.file("BUILD", _HEADER + """
cc_library(
    name = "headers",
    hdrs = glob(["include/**"]),
    includes = ["include"],
    linkopts = ["'-L{lib}'", "'-Wl,-rpath,{lib}'", "-pthread"],
)
""".format(lib = prefix + "/lib") + targets)

def _wrap_library(ctx, prefix, library):
    deps = [":headers"] + ["@abseil-cpp//absl/" + target for target in library.abseil]
    for program in library.programs:
        ctx.symlink("%s/bin/%s" % (prefix, program), program)
    _write_root(ctx, prefix, library.headers, "exports_files(%r)\n" % library.programs + "".join([
        _library(name, deps, ["-l" + lib for lib in libs])
        for name, libs in library.libraries.items()
    ]))

def _pkg_config_words(text, key, start):
    for line in text.splitlines():
        if line.startswith(key):
            return [word for word in line.replace(",", " ").split(" ") if word.startswith(start)]
    return []

def _wrap_abseil(ctx, prefix):
    # Abseil's pkg-config files hold its dependency graph.
    folder = ctx.path(prefix + "/lib/pkgconfig")
    targets = {}
    for path in folder.readdir() if folder.exists else []:
        if path.basename.startswith("absl_"):
            text = ctx.read(path)
            name = path.basename.removesuffix(".pc")
            targets[name] = _library(
                name,
                [":headers"] + [":" + dep for dep in _pkg_config_words(text, "Requires:", "absl_")],
                _pkg_config_words(text, "Libs:", "-l"),
            )
    _write_root(ctx, prefix, ["absl"], "".join(sorted(targets.values())))

    # Upstream names a target for its header, or for its package.
    for package in ctx.path(prefix + "/include/absl").readdir():
        if not package.is_dir:
            continue
        names = [package.basename] + [header.basename.removesuffix(".h") for header in package.readdir()]
        if package.basename == "base":
            names.append("core_headers")
        text = _HEADER
        for name in sorted({name: None for name in names}):
            known = [each for each in ["absl_%s_%s" % (package.basename, name), "absl_" + name] if each in targets]
            if known:
                text += _library(name, ["//:" + known[0]], [])
        ctx.file("absl/%s/BUILD" % package.basename, text)

def _forward_to_native_python(ctx):
    # Bazel 7 loads rules_python before any cc_test builds, but uses nothing from it.
    ctx.file("BUILD", "")
    ctx.file("python/BUILD", "")
    ctx.file("python/defs.bzl", "".join([
        "def {0}(**kwargs):\n    native.{0}(**kwargs)\n".format(name)
        for name in ["py_binary", "py_library", "py_test"]
    ]))

def wrap_installed(ctx, name, prefix):
    """Fills the repository of `ctx` with the installed copy of a dependency.

    Args:
      ctx: a repository context.
      name: the dependency's name in the registry.
      prefix: the folder that holds include/ and lib/.

    Returns:
      Whether there is such a copy.
    """
    if name in _DEBIAN_RULES:
        folder = ctx.getenv("NAMEKEEP_BAZEL_RULES")
        if not folder:
            return False
        for entry in ctx.path("%s/%s" % (folder, _DEBIAN_RULES[name])).readdir():
            if entry.basename != "WORKSPACE":
                ctx.symlink(entry, entry.basename)
    elif name == "rules_python":
        _forward_to_native_python(ctx)
    elif name == "abseil-cpp":
        _wrap_abseil(ctx, prefix)
    else:
        _wrap_library(ctx, prefix, _LIBRARIES[name])
    return True
