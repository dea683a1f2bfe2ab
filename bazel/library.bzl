"""The rule for this project's libraries."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load(":units.bzl", "as_unit")
load(":used_targets.bzl", "USED_TARGETS")

visibility("//...")

# Visibility guards private targets, but cannot hide a public one from a layer.
_MAY_DEPEND_ON = {
    "converters/": ["//support", "//ir", "//dialects", "//converters:format", "//converters/file"],
    "dialects": ["//support", "//ir"],
    "ir": ["//support"],
    "lowering": ["//support", "//ir", "//dialects", "//passes", "//converters/onnx"],
    "matching": ["//support", "//ir", "//dialects", "//passes", "//lowering"],
    "names": ["//support", "//ir:escape", "//ir:name_table", "//passes:name_profile"],
    "passes": ["//support", "//ir", "//dialects", "//names"],
    "support": ["//ir:escape"],
}

_ABSEIL = ["@abseil-cpp//%s:%s" % (package, name) for package, names in USED_TARGETS["abseil-cpp"].items() for name in names]

def _check_layers(name, deps):
    package = native.package_name()
    for layer, allowed in _MAY_DEPEND_ON.items():
        if not package.startswith(layer):
            continue
        for dep in deps:
            if dep.startswith("//") and dep not in allowed and dep.partition(":")[0] not in allowed:
                fail("//%s:%s may not depend on %s; see docs/architecture.md" % (package, name, dep))

def _check_other_repositories(name, deps):
    for dep in deps:
        repository, _, rest = dep.removeprefix("@").partition("//")
        package, _, target = rest.partition(":")
        if dep.startswith("@") and repository in USED_TARGETS:
            target = target or package.rpartition("/")[2] or repository
            if target not in USED_TARGETS[repository].get(package, []):
                fail("%s depends on %s; list that in bazel/used_targets.bzl" % (name, dep))

def namekeep_library(name, srcs = [], deps = [], testonly = None, **kwargs):
    """A cc_library, compiled as one unit, whose headers are "namekeep/PACKAGE/FILE.h".

    Args:
      name: the library's name.
      srcs: its sources, and the headers that only they include.
      deps: as for cc_library, but for abseil, which every library gets.
      testonly: as for cc_library.
      **kwargs: for cc_library.
    """
    _check_layers(name, deps)
    _check_other_repositories(name, deps)
    deps = deps + _ABSEIL
    shared = {
        "include_prefix": "namekeep/" + native.package_name(),
        "strip_include_prefix": "/" + native.package_name(),
        "tags": kwargs.get("tags"),
        "testonly": testonly,
        # Otherwise `bazel build` compiles all that it depends on again, for a shared object.
        "linkstatic": True,
    }
    unit = as_unit(name, [path for path in srcs if path.endswith(".cc")], testonly)
    hidden = list(unit.deps)

    # Only `hdrs` get the prefix.
    own_headers = [path for path in srcs if path.endswith(".h")]
    if own_headers:
        hidden.append(name + "_headers")
        cc_library(name = hidden[-1], hdrs = own_headers, deps = deps, visibility = ["//visibility:private"], **shared)
    cc_library(name = name, srcs = unit.srcs, deps = deps, implementation_deps = hidden, **(shared | kwargs))
