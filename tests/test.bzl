"""The rule for this project's unit tests."""

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//bazel:units.bzl", "as_unit")

def namekeep_test(name, srcs, deps = [], size = "small", **kwargs):
    """One program, compiled as one unit. Each of `srcs` has a namespace of its own."""
    unit = as_unit(name, srcs, testonly = True)
    cc_test(
        name = name,
        size = size,
        srcs = unit.srcs,
        deps = deps + unit.deps + ["@googletest//:gtest_main"],
        **kwargs
    )
