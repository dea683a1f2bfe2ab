load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "formats",
    srcs = [
        "formats.cc",
        "non_model_files.cc",
        "read_model.cc",
        "write_model.cc",
    ],
    hdrs = [
        "formats.h",
        "non_model_files.h",
        "read_model.h",
        "write_model.h",
    ],
    deps = [
        "//converters/file",
        "//converters/netdef:binary",
        "//converters/netdef:text_codec",
        "//converters/onnx",
        "//converters/onnx:dialect",
        "//converters/onnx:reader",
        "//converters/text:syntax",
        "//converters/tflite",
        "//converters/tflite:reader",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:wire",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@re2",
    ],
)
