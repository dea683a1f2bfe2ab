load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "onnx",
    srcs = ["onnx.cc"] + glob([
        "*/*.cc",
        "*/*.h",
    ]),
    hdrs = ["onnx.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":rules",
        "//converters:format",
        "//converters/file",
        "//dialects",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:wire",
    ],
)

namekeep_library(
    name = "rules",
    srcs = ["rules.cc"],
    hdrs = [
        "fields.h",
        "rules.h",
    ],
    visibility = [
        "//converters:__pkg__",
        "//lowering:__pkg__",
    ],
    deps = [
        "//ir:internal",
        "//support:wire",
    ],
)
