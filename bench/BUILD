load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:library.bzl", "namekeep_library")

package(default_testonly = True)

namekeep_library(
    name = "workloads",
    srcs = [
        "encodings.cc",
        "peak_memory.cc",
        "shapes.cc",
        "workloads.cc",
    ],
    hdrs = [
        "encodings.h",
        "peak_memory.h",
        "shapes.h",
        "workloads.h",
    ],
    deps = [
        "//api",
        "//converters/file",
        "//converters/names:map_file",
        "//converters/names:remap",
        "//converters/netdef",
        "//converters/netdef:binary",
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/safetensors",
        "//converters/text",
        "//converters/tflite",
        "//ir:internal",
        "//lowering:tfl_to_onnx",
        "//matching:diff",
        "//matching:restore",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:dead_code",
        "//passes:identity_elimination",
        "//passes:interface",
        "//passes:legalize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:name_profile",
        "//passes:rename",
        "//passes:rename_rules",
        "//passes:rewriter",
        "//passes:topological_sort",
        "//support:status_macros",
        "//support:wire",
        "//tests/support:samples",
    ],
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
        ":workloads",
        "//ir:internal",
        "//support:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings",
        "@google_benchmark//:benchmark",
    ],
)

cc_binary(
    name = "matching_benchmark",
    srcs = ["matching_benchmark.cc"],
    deps = [
        ":benchmark_main",
        "//converters/text",
        "//ir:internal",
        "//matching:diff",
        "//matching:restore",
        "//support:status_macros",
        "@abseil-cpp//absl/status:status",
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
        ":workloads",
        "//converters/onnx",
        "//ir:internal",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

cc_binary(
    name = "time_fix",
    srcs = ["time_fix.cc"],
    deps = [
        "//converters/onnx",
        "//ir:internal",
        "//passes:name_fix",
        "@abseil-cpp//absl/status:statusor",
    ],
)

cc_binary(
    name = "time_inference",
    srcs = ["time_inference.cc"],
    deps = [
        "//converters/onnx",
        "//dialects:inference",
        "//ir:internal",
        "@abseil-cpp//absl/status:statusor",
    ],
)

# Manual, since only an installed prefix and the registry have protoc.
genrule(
    name = "floor_classes",
    srcs = ["floor.proto"],
    outs = [
        "floor.pb.cc",
        "floor.pb.h",
    ],
    cmd = "$(execpath @protobuf//:protoc) -Ibench --cpp_out=$(RULEDIR) $<",
    tags = ["manual"],
    tools = ["@protobuf//:protoc"],
)

cc_binary(
    name = "floor",
    srcs = [
        "floor.cc",
        ":floor_classes",
    ],
    copts = ["-w"],
    tags = ["manual"],
    deps = [
        "//converters/onnx",
        "//support:file",
        "//support:wire",
        "@abseil-cpp//absl/hash",
        "@protobuf",
    ],
)
