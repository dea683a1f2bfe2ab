load("//bazel:library.bzl", "namekeep_library")

namekeep_library(
    name = "safetensors",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//api:__pkg__",
        "//bench:__pkg__",
        "//converters:__pkg__",
        "//fuzz:__pkg__",
    ],
    deps = [
        "//converters:format",
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "//support:wire",
    ],
)
