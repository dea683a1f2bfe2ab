"""The rule for this project's unit tests."""

load("@rules_cc//cc:defs.bzl", "cc_test")

def namekeep_test(name, deps = [], size = "small", **kwargs):
    cc_test(
        name = name,
        size = size,
        deps = deps + ["@googletest//:gtest_main"],
        **kwargs
    )
