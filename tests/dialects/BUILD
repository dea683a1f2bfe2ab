load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tests:test.bzl", "namekeep_test")

cc_binary(
    name = "operator_rows",
    testonly = True,
    srcs = ["operator_rows.cc"],
    deps = [
        "//dialects",
        "//support:text",
    ],
)
