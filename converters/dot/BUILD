load("//bazel:library.bzl", "namekeep_library")

namekeep_library(
    name = "dot",
    srcs = [
        "dot.cc",
        "excerpt.cc",
        "excerpt.h",
    ],
    hdrs = ["dot.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//converters:format",
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
    ],
)
