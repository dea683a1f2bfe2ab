load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "model_file",
    srcs = ["model_file.cc"],
    hdrs = ["model_file.h"],
    deps = [
        "//converters/file:model_io",
        "//converters/file:path_error",
        "//converters/file:write_options",
        "//converters/onnx",
        "//converters/onnx:model_reader",
        "//converters/tflite",
        "//converters/tflite:model_reader",
        "//converters/tflite:source",
        "//ir:escape",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
