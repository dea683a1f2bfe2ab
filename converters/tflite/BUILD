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
        ":internal",
        "//converters:format",
        "//converters/file",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
    ],
)

namekeep_library(
    name = "internal",
    srcs = glob(["*/*.cc"]),
    hdrs = glob(["*/*.h"]),
    deps = [
        "//converters:format",
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
        "//support:wire",
        "@flatbuffers",
    ],
)
