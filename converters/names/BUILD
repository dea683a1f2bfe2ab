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
    srcs = [
        "json_mentions.cc",
        "json_mentions.h",
        "line_mentions.cc",
        "line_mentions.h",
        "mentions.h",
        "name_outcomes.cc",
        "name_outcomes.h",
        "remap.cc",
    ],
    hdrs = ["remap.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
    ],
)
