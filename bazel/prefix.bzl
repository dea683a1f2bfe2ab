"""Presents the libraries of an installed prefix under their upstream labels."""

_HEADER = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])
"""

def _prefix(ctx):
    prefix = ctx.getenv("NAMEKEEP_PREFIX")
    if not prefix:
        fail("NAMEKEEP_PREFIX is not set. Run ./bazelw once, or build with " +
             "--enable_bzlmod to use the upstream dependencies.")
    return prefix

def _library(name, deps, linkopts):
    return "cc_library(name = %r, deps = %r, linkopts = %r)\n" % (name, deps, linkopts)

def _write_root(ctx, headers, targets):
    """Writes the root package: `headers` as system headers, then `targets`."""
    prefix = _prefix(ctx)
    for header in headers:
        ctx.symlink("%s/include/%s" % (prefix, header), "include/" + header)
    ctx.file("BUILD", _HEADER + """
cc_library(
    name = "headers",
    hdrs = glob(["include/**"]),
    includes = ["include"],
    linkopts = ["'-L{lib}'", "'-Wl,-rpath,{lib}'", "-pthread"],
)
""".format(lib = prefix + "/lib") + targets)

def _prefix_library_impl(ctx):
    _write_root(ctx, ctx.attr.headers, "".join([
        _library(name, [":headers"] + ctx.attr.deps, ["-l" + lib for lib in libs])
        for name, libs in ctx.attr.libraries.items()
    ]))

_prefix_library = repository_rule(
    implementation = _prefix_library_impl,
    attrs = {
        "deps": attr.string_list(),
        "headers": attr.string_list(doc = "Folders under include/."),
        "libraries": attr.string_list_dict(doc = "Target name to shared libraries."),
    },
)

def _pkg_config_words(text, key, start):
    for line in text.splitlines():
        if line.startswith(key):
            return [word for word in line.replace(",", " ").split(" ") if word.startswith(start)]
    return []

def _prefix_abseil_impl(ctx):
    # Abseil's pkg-config files hold its dependency graph.
    targets = []
    for path in ctx.path(_prefix(ctx) + "/lib/pkgconfig").readdir():
        if path.basename.startswith("absl_"):
            text = ctx.read(path)
            targets.append(_library(
                path.basename.removesuffix(".pc"),
                [":headers"] + [":" + dep for dep in _pkg_config_words(text, "Requires:", "absl_")],
                _pkg_config_words(text, "Libs:", "-l"),
            ))
    _write_root(ctx, ["absl"], "".join(sorted(targets)))
    for package, names in ctx.attr.packages.items():
        ctx.file("absl/%s/BUILD" % package, _HEADER + "".join([
            _library(name, ["//:absl_" + name], [])
            for name in names
        ]))

_prefix_abseil = repository_rule(
    implementation = _prefix_abseil_impl,
    attrs = {"packages": attr.string_list_dict(doc = "Package under absl/ to its targets.")},
)

def _installed_rules_impl(ctx):
    folder = ctx.getenv("NAMEKEEP_BAZEL_RULES")
    if not folder:
        ctx.download_and_extract(ctx.attr.url, integrity = ctx.attr.integrity, stripPrefix = ctx.attr.strip_prefix)
        return
    for entry in ctx.path("%s/%s" % (folder, ctx.attr.folder)).readdir():
        if entry.basename != "WORKSPACE":
            ctx.symlink(entry, entry.basename)

_installed_rules = repository_rule(
    implementation = _installed_rules_impl,
    doc = "Rules from Debian's packages where ./bazelw found them, else from their release archive.",
    attrs = {
        "folder": attr.string(),
        "integrity": attr.string(),
        "strip_prefix": attr.string(),
        "url": attr.string(),
    },
)

def _native_python_rules_impl(ctx):
    ctx.file("BUILD", "")
    ctx.file("python/BUILD", "")
    ctx.file("python/defs.bzl", "".join([
        "def {0}(**kwargs):\n    native.{0}(**kwargs)\n".format(name)
        for name in ["py_binary", "py_library", "py_test"]
    ]))

_native_python_rules = repository_rule(
    implementation = _native_python_rules_impl,
    doc = "Bazel 7 loads rules_python before any cc_test builds, but uses nothing from it.",
)

# buildifier: disable=unnamed-macro
def prefix_dependencies():
    """Declares every dependency, taking libraries from $NAMEKEEP_PREFIX."""
    _installed_rules(
        name = "rules_cc",
        folder = "rules/cc",
        url = "https://github.com/bazelbuild/rules_cc/releases/download/0.0.9/rules_cc-0.0.9.tar.gz",
        integrity = "sha256-IDeHW5pEVtzkp50RKorohbvEqtlo5lh9ym5k86CQDN8=",
        strip_prefix = "rules_cc-0.0.9",
    )
    _installed_rules(
        name = "bazel_skylib",
        folder = "tools/skylib",
        url = "https://github.com/bazelbuild/bazel-skylib/releases/download/1.6.1/bazel-skylib-1.6.1.tar.gz",
        integrity = "sha256-nziIakBUjG6WwQa3UvJCEw7hGqoGila6flb0UR8z5PI=",
    )
    _native_python_rules(name = "rules_python")
    _prefix_abseil(
        name = "abseil-cpp",
        packages = {
            "base": ["base", "no_destructor", "prefetch"],
            "container": ["flat_hash_map", "flat_hash_set", "inlined_vector"],
            "functional": ["function_ref"],
            "hash": ["hash"],
            "numeric": ["bits"],
            "status": ["status", "statusor"],
            "strings": ["str_format", "strings"],
            "types": ["span"],
        },
    )
    _prefix_library(name = "cli11", headers = ["CLI"], libraries = {"cli11": []})
    _prefix_library(name = "flatbuffers", headers = ["flatbuffers"], libraries = {"flatbuffers": ["flatbuffers"]})
    _prefix_library(name = "nlohmann_json", headers = ["nlohmann"], libraries = {"json": []})
    _prefix_library(
        name = "re2",
        headers = ["re2"],
        libraries = {"re2": ["re2"]},
        deps = ["@abseil-cpp//:absl_strings"],
    )
    _prefix_library(
        name = "googletest",
        headers = ["gmock", "gtest"],
        libraries = {
            "gtest": ["gmock", "gtest"],
            "gtest_main": ["gmock_main", "gmock", "gtest"],
        },
    )
    _prefix_library(
        name = "google_benchmark",
        headers = ["benchmark"],
        libraries = {"benchmark": ["benchmark"]},
    )
    _prefix_library(
        name = "protobuf",
        headers = ["google/protobuf", "utf8_range.h", "utf8_validity.h"],
        libraries = {"protobuf": ["protobuf"]},
        deps = [
            "@abseil-cpp//:absl_absl_check",
            "@abseil-cpp//:absl_absl_log",
            "@abseil-cpp//:absl_cord",
        ],
    )
