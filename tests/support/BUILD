load("//bazel:library.bzl", "namekeep_library")

package(
    default_testonly = True,
    default_visibility = [
        "//fuzz:__pkg__",
        "//tests:__subpackages__",
    ],
)

namekeep_library(
    name = "modules",
    srcs = ["modules.cc"],
    hdrs = ["modules.h"],
    deps = [
        "//ir:diagnostic",
        "//ir:module",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "name_cases",
    srcs = ["name_cases.cc"],
    hdrs = ["name_cases.h"],
    deps = [
        ":onnx_bytes",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

namekeep_library(
    name = "onnx_bytes",
    srcs = ["onnx_bytes.cc"],
    hdrs = ["onnx_bytes.h"],
    deps = ["@abseil-cpp//absl/strings:strings"],
)

namekeep_library(
    name = "plain_binding",
    srcs = ["plain_binding.cc"],
    hdrs = ["plain_binding.h"],
    deps = [
        ":plain_model",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "plain_model",
    srcs = ["plain_model.cc"],
    hdrs = ["plain_model.h"],
    deps = [
        ":onnx_bytes",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:strings",
        "@protobuf",
    ],
)

namekeep_library(
    name = "scratch_folder",
    srcs = ["scratch_folder.cc"],
    hdrs = ["scratch_folder.h"],
    deps = ["@googletest//:gtest"],
)

namekeep_library(
    name = "status_checks",
    hdrs = ["status_checks.h"],
    deps = [
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@googletest//:gtest",
    ],
)

namekeep_library(
    name = "program_fixture",
    hdrs = ["program_fixture.h"],
    deps = [":scratch_folder"],
)

namekeep_library(
    name = "round_trip",
    srcs = ["round_trip.cc"],
    hdrs = ["round_trip.h"],
    deps = [
        ":status_checks",
        "//converters/names:map_file",
        "//converters/onnx",
        "//converters/tflite",
        "//ir:diagnostic",
        "//ir:map_recorder",
        "//ir:module",
        "//ir:status_macros",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_rules",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "tflite_bytes",
    srcs = ["tflite_bytes.cc"],
    hdrs = ["tflite_bytes.h"],
    visibility = ["//:applications"],
    deps = ["@flatbuffers"],
)

namekeep_library(
    name = "tflite_cases",
    srcs = ["tflite_cases.cc"],
    hdrs = ["tflite_cases.h"],
    deps = [
        ":tflite_bytes",
        ":zip_bytes",
    ],
)

namekeep_library(
    name = "tflite_contents",
    srcs = ["tflite_contents.cc"],
    hdrs = ["tflite_contents.h"],
    deps = [
        ":status_checks",
        "//converters/tflite",
        "//converters/tflite:schema",
        "//converters/tflite:source",
        "//converters/tflite:table",
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:name_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "zip_bytes",
    srcs = ["zip_bytes.cc"],
    hdrs = ["zip_bytes.h"],
    deps = ["@abseil-cpp//absl/strings:strings"],
)

namekeep_library(
    name = "ir_texts",
    srcs = ["ir_texts.cc"],
    hdrs = ["ir_texts.h"],
    deps = [
        "//ir:ids",
        "//ir:module",
        "//ir:type_text",
        "//ir:walk",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "netdef_cases",
    srcs = ["netdef_cases.cc"],
    hdrs = ["netdef_cases.h"],
    deps = ["@abseil-cpp//absl/strings:strings"],
)

namekeep_library(
    name = "fix_promises",
    srcs = ["fix_promises.cc"],
    hdrs = ["fix_promises.h"],
    deps = [
        ":plain_binding",
        ":plain_model",
        ":status_checks",
        "//converters/onnx",
        "//ir:module",
        "//passes:name_fix",
        "@abseil-cpp//absl/strings:strings",
        "@googletest//:gtest",
    ],
)

namekeep_library(
    name = "renaming_promises",
    srcs = ["renaming_promises.cc"],
    hdrs = ["renaming_promises.h"],
    deps = [
        ":plain_binding",
        ":plain_model",
        ":round_trip",
        ":status_checks",
        "//ir:name_map",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_profile",
        "//passes:rename",
        "//passes:rename_rules",
        "@abseil-cpp//absl/strings:strings",
        "@googletest//:gtest",
    ],
)

namekeep_library(
    name = "wire_agreement",
    srcs = ["wire_agreement.cc"],
    hdrs = ["wire_agreement.h"],
    deps = [
        "//converters/wire:field",
        "@googletest//:gtest",
        "@protobuf",
    ],
)

namekeep_library(
    name = "code_blocks",
    hdrs = ["code_blocks.h"],
    deps = [
        "@abseil-cpp//absl/strings:strings",
    ],
)
