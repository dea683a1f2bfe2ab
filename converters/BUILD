load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "formats",
    srcs = ["formats.cc"],
    hdrs = ["formats.h"],
    deps = [
        "//converters/file:unicode",
        "//converters/netdef:schema",
        "//converters/netdef:source",
        "//converters/netdef:text_codec",
        "//converters/text:parser",
        "//converters/tflite:model_reader",
        "//converters/tflite:source",
        "//ir:module",
        "//ir:module_access",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "other_files",
    srcs = ["other_files.cc"],
    hdrs = ["other_files.h"],
    deps = [
        ":formats",
        "//converters/file:input_file",
        "//converters/file:sniff",
        "//converters/file:unicode",
        "//converters/netdef:fields",
        "//converters/onnx:fields",
        "//converters/wire:field",
        "@abseil-cpp//absl/strings:strings",
        "@re2",
    ],
)

namekeep_library(
    name = "read_model",
    srcs = ["read_model.cc"],
    hdrs = ["read_model.h"],
    deps = [
        ":formats",
        "//converters/file:path_error",
        "//converters/netdef:net_reader",
        "//converters/netdef:net_writer",
        "//converters/netdef:text_codec",
        "//converters/onnx:model_reader",
        "//converters/text:parser",
        "//converters/tflite:model_reader",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "write_model",
    srcs = ["write_model.cc"],
    hdrs = ["write_model.h"],
    deps = [
        ":formats",
        "//converters/file:output_file",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//converters/file:write_options",
        "//converters/netdef:net_writer",
        "//converters/netdef:text_codec",
        "//converters/onnx",
        "//converters/text:text_writer",
        "//converters/tflite",
        "//ir:ids",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
