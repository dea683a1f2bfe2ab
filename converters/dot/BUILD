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
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:utf8",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)
