load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "text",
    srcs = glob(
        [
            "**/*.cc",
            "**/*.h",
        ],
        exclude = ["text.h"],
    ),
    hdrs = ["text.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//converters:format",
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
    ],
)
