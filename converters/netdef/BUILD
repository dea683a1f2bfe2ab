load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "netdef",
    srcs = ["netdef.cc"],
    hdrs = ["netdef.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":binary",
        "//converters:format",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
    ],
)

namekeep_library(
    name = "netdef_text",
    srcs = [
        "netdef_text.cc",
        "text_codec.cc",
        "text_codec.h",
    ],
    hdrs = ["netdef_text.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":binary",
        ":netdef",
        "//converters:format",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "//support:wire",
        "@protobuf",
    ],
)

namekeep_library(
    name = "binary",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "netdef*",
            "text_codec.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "netdef*",
            "text_codec.h",
        ],
    ),
    visibility = [
        "//bench:__pkg__",
        "//converters:__pkg__",
    ],
    deps = [
        "//converters:format",
        "//converters/file",
        "//dialects",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:utf8",
        "//support:wire",
    ],
)
