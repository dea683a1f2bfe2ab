load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:library.bzl", "namekeep_library")

namekeep_library(
    name = "synthetic_model",
    srcs = ["synthetic_model.cc"],
    hdrs = ["synthetic_model.h"],
    deps = [
        "//converters/onnx",
        "//ir:module",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

cc_binary(
    name = "make_model",
    srcs = ["make_model.cc"],
    deps = [
        ":synthetic_model",
        "@abseil-cpp//absl/strings:strings",
    ],
)

cc_binary(
    name = "onnx_benchmark",
    testonly = True,
    srcs = ["onnx_benchmark.cc"],
    deps = [
        ":benchmark_main",
        ":synthetic_model",
        "//converters/onnx",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_rules",
        "@google_benchmark//:benchmark",
    ],
)

namekeep_library(
    name = "benchmark_main",
    testonly = True,
    srcs = ["benchmark_main.cc"],
    hdrs = ["benchmark_main.h"],
    deps = ["@google_benchmark//:benchmark"],
    alwayslink = True,
)

cc_binary(
    name = "text_benchmark",
    testonly = True,
    srcs = ["text_benchmark.cc"],
    deps = [
        ":benchmark_main",
        "//converters/netdef",
        "//converters/text",
        "//ir:module",
        "//passes:name_fix",
        "@abseil-cpp//absl/strings:strings",
        "@google_benchmark//:benchmark",
    ],
)

cc_binary(
    name = "matching_benchmark",
    testonly = True,
    srcs = ["matching_benchmark.cc"],
    deps = [
        ":benchmark_main",
        "//converters/text",
        "//ir:module",
        "//matching:diff",
        "//matching:restore",
        "@abseil-cpp//absl/strings:strings",
        "@google_benchmark//:benchmark",
    ],
)
