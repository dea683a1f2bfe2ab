load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:library.bzl", "namekeep_library")

package(default_testonly = True)

namekeep_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = [
        "//converters/onnx",
        "//ir:module",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "encodings",
    srcs = ["encodings.cc"],
    hdrs = ["encodings.h"],
    deps = [
        "//converters/netdef:fields",
        "//converters/wire:emitter",
        "//converters/wire:encode",
        "//ir:ids",
        "//ir:module",
        "//tests/support:tflite_bytes",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "workloads",
    srcs = ["workloads.cc"],
    hdrs = ["workloads.h"],
    deps = [
        ":encodings",
        ":shapes",
        "//converters/names:map_file",
        "//converters/netdef",
        "//converters/onnx",
        "//converters/text",
        "//converters/tflite",
        "//ir:map_recorder",
        "//ir:module",
        "//ir:status_macros",
        "//lowering:tfl_to_onnx",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:name_profile",
        "//passes:rename",
        "//passes:rename_rules",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "peak_memory",
    srcs = ["peak_memory.cc"],
    hdrs = ["peak_memory.h"],
)

namekeep_library(
    name = "benchmark_main",
    srcs = ["benchmark_main.cc"],
    hdrs = ["benchmark_main.h"],
    deps = ["@google_benchmark//:benchmark"],
    alwayslink = True,
)

cc_binary(
    name = "naming_benchmark",
    srcs = ["naming_benchmark.cc"],
    deps = [
        ":benchmark_main",
        ":peak_memory",
        ":workloads",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@google_benchmark//:benchmark",
    ],
)

cc_binary(
    name = "matching_benchmark",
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

cc_binary(
    name = "count_work",
    srcs = ["count_work.cc"],
    deps = [
        ":workloads",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

cc_binary(
    name = "make_model",
    srcs = ["make_model.cc"],
    deps = [
        ":shapes",
        "//converters/onnx",
        "//ir:module",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

cc_binary(
    name = "time_fix",
    srcs = ["time_fix.cc"],
    deps = [
        "//converters/onnx",
        "//ir:module",
        "//passes:name_fix",
        "@abseil-cpp//absl/status:statusor",
    ],
)
