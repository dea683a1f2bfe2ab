load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//visibility:private"])

cc_binary(
    name = "namekeep",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":check_command",
        ":command",
        ":console",
        ":dispatch",
        ":fix_command",
        ":list_command",
        ":process",
        "@abseil-cpp//absl/status:status",
    ],
)

namekeep_library(
    name = "check_command",
    srcs = ["check_command.cc"],
    hdrs = ["check_command.h"],
    deps = [
        ":command",
        ":console",
        ":json_output",
        ":model_arguments",
        "//ir:plural",
        "//passes:name_check",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "command",
    hdrs = ["command.h"],
    deps = ["@abseil-cpp//absl/status:statusor"],
)

namekeep_library(
    name = "console",
    srcs = ["console.cc"],
    hdrs = ["console.h"],
    deps = [
        "//ir:diagnostic",
        "//ir:escape",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "dispatch",
    srcs = ["dispatch.cc"],
    hdrs = ["dispatch.h"],
    deps = [
        ":command",
        ":console",
        "//ir:escape",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
        "@cli11",
    ],
)

namekeep_library(
    name = "fix_command",
    srcs = ["fix_command.cc"],
    hdrs = ["fix_command.h"],
    deps = [
        ":command",
        ":console",
        ":model_arguments",
        ":rename_report",
        "//ir:status_macros",
        "//passes:name_fix",
    ],
)

namekeep_library(
    name = "json_output",
    srcs = ["json_output.cc"],
    hdrs = ["json_output.h"],
    deps = [
        ":console",
        "//ir:diagnostic",
        "//ir:utf8",
        "@abseil-cpp//absl/strings:strings",
        "@nlohmann_json//:json",
    ],
)

namekeep_library(
    name = "list_command",
    srcs = ["list_command.cc"],
    hdrs = ["list_command.h"],
    deps = [
        ":command",
        ":console",
        ":json_output",
        ":model_arguments",
        "//ir:escape",
        "//ir:locator",
        "//ir:name_listing",
        "//ir:status_macros",
        "//ir:type_text",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "model_arguments",
    srcs = ["model_arguments.cc"],
    hdrs = ["model_arguments.h"],
    deps = [
        ":command",
        ":console",
        "//converters:model_file",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "process",
    srcs = ["process.cc"],
    hdrs = ["process.h"],
    deps = [":command"],
)

namekeep_library(
    name = "rename_report",
    srcs = ["rename_report.cc"],
    hdrs = ["rename_report.h"],
    deps = [
        ":console",
        ":json_output",
        ":model_arguments",
        "//ir:escape",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "//ir:plural",
        "//passes:diagnostic_list",
        "//passes:pass",
        "@abseil-cpp//absl/strings:strings",
    ],
)
