"""The rule for this project's libraries."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load(":used_targets.bzl", "USED_TARGETS")

visibility("//...")

# Visibility guards private targets, but cannot hide a public one from a layer.
_MAY_DEPEND_ON = {
    "converters/": ["//ir", "//converters/file", "//converters/wire"],
    "ir": [],
    "lowering": ["//ir", "//passes", "//converters/onnx"],
    "matching": ["//ir", "//passes"],
    "passes": ["//ir"],
}

def _check_layers(name, deps):
    package = native.package_name()
    for layer, allowed in _MAY_DEPEND_ON.items():
        if not package.startswith(layer):
            continue
        for dep in deps:
            if dep.startswith("//") and dep.partition(":")[0] not in allowed:
                fail("//%s:%s may not depend on %s; see docs/architecture.md" % (package, name, dep))

def _check_other_repositories(name, deps):
    for dep in deps:
        repository, _, rest = dep.removeprefix("@").partition("//")
        package, _, target = rest.partition(":")
        if dep.startswith("@") and repository in USED_TARGETS:
            target = target or package.rpartition("/")[2] or repository
            if target not in USED_TARGETS[repository].get(package, []):
                fail("%s depends on %s; list that in bazel/used_targets.bzl" % (name, dep))

def namekeep_library(name, deps = [], **kwargs):
    """A cc_library whose headers are included as "namekeep/PACKAGE/FILE.h"."""
    _check_layers(name, deps)
    _check_other_repositories(name, deps)
    cc_library(
        name = name,
        include_prefix = "namekeep/" + native.package_name(),
        strip_include_prefix = "/" + native.package_name(),
        deps = deps,
        **kwargs
    )
