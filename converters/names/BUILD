load("//bazel:library.bzl", "namekeep_library")

namekeep_library(
    name = "map_file",
    srcs = [
        "column_titles.cc",
        "column_titles.h",
        "json_map.cc",
        "json_map.h",
        "map_file.cc",
        "table_map.cc",
        "table_map.h",
    ],
    hdrs = ["map_file.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "remap",
    srcs = glob(["side_files/*"]),
    hdrs = ["remap.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "//support:wire",
        "@flatbuffers",
        "@libyaml",
        "@re2",
    ],
)
