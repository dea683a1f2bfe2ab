"""The rule for this project's libraries."""

load("@rules_cc//cc:defs.bzl", "cc_library")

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

def namekeep_library(name, deps = [], **kwargs):
    """A cc_library whose headers are included as "namekeep/PACKAGE/FILE.h"."""
    _check_layers(name, deps)
    cc_library(
        name = name,
        include_prefix = "namekeep/" + native.package_name(),
        strip_include_prefix = "/" + native.package_name(),
        deps = deps,
        **kwargs
    )
