load("@rules_cc//cc:defs.bzl", "cc_library")
load("//bazel:library.bzl", "namekeep_library")

package(
    default_testonly = True,
    default_visibility = [
        "//fuzz:__pkg__",
        "//tests:__subpackages__",
    ],
)

# Files spelled out with no code from the converters.
namekeep_library(
    name = "samples",
    srcs = [
        "ir_texts.cc",
        "name_cases.cc",
        "netdef_cases.cc",
        "onnx_bytes.cc",
        "onnx_notation.cc",
        "tflite_bytes.cc",
        "tflite_cases.cc",
        "zip_bytes.cc",
    ],
    hdrs = [
        "ir_texts.h",
        "name_cases.h",
        "netdef_cases.h",
        "onnx_bytes.h",
        "onnx_notation.h",
        "tflite_bytes.h",
        "tflite_cases.h",
        "zip_bytes.h",
    ],
    visibility = ["//:applications"],
    deps = [
        "//ir:internal",
        "@flatbuffers",
    ],
)

# What tests and fuzzers hold the passes and converters to.
namekeep_library(
    name = "promises",
    srcs = [
        "fix_promises.cc",
        "modules.cc",
        "plain_binding.cc",
        "plain_model.cc",
        "renaming_promises.cc",
        "round_trip.cc",
        "tflite_contents.cc",
    ],
    hdrs = [
        "fix_promises.h",
        "modules.h",
        "plain_binding.h",
        "plain_model.h",
        "renaming_promises.h",
        "round_trip.h",
        "tflite_contents.h",
    ],
    deps = [
        ":samples",
        "//converters/names:map_file",
        "//converters/onnx",
        "//converters/tflite",
        "//converters/tflite:internal",
        "//ir:internal",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_fix",
        "//passes:name_profile",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_rules",
        "//support:status_macros",
        "//testing",
        "@googletest//:gtest",
        "@protobuf",
    ],
)

namekeep_library(
    name = "scratch_folder",
    srcs = ["scratch_folder.cc"],
    hdrs = [
        "code_blocks.h",
        "scratch_folder.h",
    ],
)

namekeep_library(
    name = "wire_agreement",
    srcs = ["wire_agreement.cc"],
    hdrs = ["wire_agreement.h"],
    deps = [
        "//support:wire",
        "@googletest//:gtest",
        "@protobuf",
    ],
)

# --config=prebuilt-abseil links it into every program.
cc_library(
    name = "moving_tables",
    testonly = False,
    srcs = ["moving_tables.cc"],
    linkstatic = True,
    tags = ["manual"],
    visibility = ["//:__subpackages__"],
    deps = ["@abseil-cpp//absl/container:flat_hash_set"],
    alwayslink = True,
)
