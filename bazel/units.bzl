"""Compiles a target's sources as one translation unit.

Most of a source's time goes into parsing the same headers as its neighbours.
"""

load("@rules_cc//cc:defs.bzl", "cc_library")

visibility("//...")

def _unit_source_impl(ctx):
    # From this repository's root, which is the one searched when it is a dependency.
    lines = ['#include "%s/%s"\n' % (source.label.package, source.label.name) for source in ctx.attr.srcs]
    ctx.actions.write(ctx.outputs.out, "".join(lines))

# .ci/clang_tidy.py finds the units by this rule's name.
unit_source = rule(
    implementation = _unit_source_impl,
    attrs = {
        "out": attr.output(),
        "srcs": attr.label_list(allow_files = [".cc"]),
    },
)

def as_unit(name, sources, testonly = None):
    """Joins `sources` for the target `name`, except under --config=apart.

    Args:
      name: the target's name.
      sources: its .cc files.
      testonly: as for the target.

    Returns:
      The `srcs` and `deps` that the target needs.
    """
    if len(sources) < 2:
        return struct(srcs = sources, deps = [])
    private = {"testonly": testonly, "visibility": ["//visibility:private"]}
    unit_source(name = name + "_unit", srcs = sources, out = name + "_unit.cc", **private)
    cc_library(name = name + "_sources", textual_hdrs = sources, **private)
    return struct(
        srcs = select({Label(":apart"): sources, "//conditions:default": [name + "_unit.cc"]}),
        deps = [name + "_sources"],
    )
