load("//bazel:library.bzl", "namekeep_library")

namekeep_library(
    name = "format",
    hdrs = ["format.h"],
    visibility = ["//visibility:public"],
    deps = ["//ir:internal"],
)

namekeep_library(
    name = "formats",
    srcs = glob(["*.cc"]),
    hdrs = ["formats.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":format",
        "//converters/dot",
        "//converters/netdef:binary",
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/onnx:rules",
        "//converters/safetensors",
        "//converters/text",
        "//converters/tflite",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:wire",
        "@re2",
    ],
)
