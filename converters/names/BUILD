load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//visibility:private"])

namekeep_library(
    name = "column_titles",
    srcs = ["column_titles.cc"],
    hdrs = ["column_titles.h"],
    deps = [
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "csv",
    srcs = ["csv.cc"],
    hdrs = ["csv.h"],
    deps = [
        ":encoding",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "destinies",
    srcs = ["destinies.cc"],
    hdrs = ["destinies.h"],
    deps = [
        "//ir:holders",
        "//ir:name_map",
        "//ir:stored_map",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

namekeep_library(
    name = "encoding",
    srcs = ["encoding.cc"],
    hdrs = ["encoding.h"],
    deps = [
        "//converters/file:unicode",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "json_cursor",
    srcs = ["json_cursor.cc"],
    hdrs = ["json_cursor.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        ":encoding",
        "//ir:escape",
        "//ir:size_limits",
        "//ir:utf8",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@nlohmann_json//:json",
    ],
)

namekeep_library(
    name = "json_map",
    srcs = ["json_map.cc"],
    hdrs = ["json_map.h"],
    deps = [
        ":json_cursor",
        "//ir:escape",
        "//ir:holders",
        "//ir:name_map",
        "//ir:status_macros",
        "//ir:stored_map",
        "//ir:utf8",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "json_mentions",
    srcs = ["json_mentions.cc"],
    hdrs = ["json_mentions.h"],
    deps = [
        ":json_cursor",
        ":mentions",
        "//ir:name_map",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "line_mentions",
    srcs = ["line_mentions.cc"],
    hdrs = ["line_mentions.h"],
    deps = [
        ":csv",
        ":encoding",
        ":mentions",
        "//ir:escape",
        "//ir:name_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "map_file",
    srcs = ["map_file.cc"],
    hdrs = ["map_file.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":encoding",
        ":json_cursor",
        ":json_map",
        ":table_map",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:name_map",
        "//ir:status_macros",
        "//ir:stored_map",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "mentions",
    hdrs = ["mentions.h"],
    deps = ["//ir:name_map"],
)

namekeep_library(
    name = "remap",
    srcs = ["remap.cc"],
    hdrs = ["remap.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":destinies",
        ":encoding",
        ":json_cursor",
        ":json_mentions",
        ":line_mentions",
        ":mentions",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:name_map",
        "//ir:status_macros",
        "//ir:stored_map",
        "//ir:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "table_map",
    srcs = ["table_map.cc"],
    hdrs = ["table_map.h"],
    deps = [
        ":column_titles",
        ":csv",
        ":encoding",
        "//ir:escape",
        "//ir:holders",
        "//ir:status_macros",
        "//ir:stored_map",
        "//ir:utf8",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
