load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = [
    "//converters:__pkg__",
    "//tests:__subpackages__",
])

namekeep_library(
    name = "tflite",
    srcs = ["tflite.cc"],
    hdrs = ["tflite.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":reader",
        ":writer",
        "//converters/file",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "reader",
    srcs = glob([
        "layout/*.cc",
        "read/*.cc",
        "schema/*.cc",
    ]),
    hdrs = glob([
        "layout/*.h",
        "read/*.h",
        "schema/*.h",
    ]),
    deps = [
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
        "//support:wire",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/numeric:bits",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
        "@flatbuffers",
    ],
)

namekeep_library(
    name = "writer",
    srcs = glob(["write/*.cc"]),
    hdrs = glob(["write/*.h"]),
    deps = [
        ":reader",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/numeric:bits",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
        "@flatbuffers",
    ],
)
