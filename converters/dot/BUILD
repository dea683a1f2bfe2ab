load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "dot",
    srcs = ["dot.cc"],
    hdrs = ["dot.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":excerpt",
        "//converters/file:model_io",
        "//converters/file:output_target",
        "//converters/file:write_options",
        "//ir:entities",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:name_map",
        "//ir:status_macros",
        "//ir:type_text",
        "//ir:utf8",
        "//ir:walk",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "excerpt",
    srcs = ["excerpt.cc"],
    hdrs = ["excerpt.h"],
    deps = [
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
