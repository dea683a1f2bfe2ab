load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:library.bzl", "namekeep_library")
load("//bazel:package.bzl", "installer", "program_tarball")

package(default_visibility = ["//visibility:private"])

# Set by ./bazelw.
config_setting(
    name = "prefix_has_static_protobuf",
    define_values = {"prefix_has_static_protobuf": "true"},
    # The package's default does not reach a config_setting.
    visibility = ["//visibility:private"],
)

# To load the shared library takes a quarter of a short run. In another project's
# build, protobuf may not be the prefix's.
STATIC_PROTOBUF = [] if repo_name() else [
    "-Wl,--as-needed",
    "-l:libprotobuf.a",
    "-l:libutf8_validity.a",
    "-labsl_die_if_null",
    # The loader looks for each symbol in this order, and these two have most.
    "-lstdc++",
    "-lc",
]

cc_binary(
    name = "namekeep",
    srcs = ["main.cc"],
    # Where an install has its libraries; see //bazel:pack.sh.
    linkopts = ["-Wl,-rpath,$$ORIGIN/../lib/namekeep"] + select({
        ":prefix_has_static_protobuf": STATIC_PROTOBUF,
        "//conditions:default": [],
    }),
    visibility = ["//visibility:public"],
    deps = [
        ":anonymize_command",
        ":autoname_command",
        ":check_command",
        ":command",
        ":console",
        ":convert_command",
        ":diff_command",
        ":dispatch",
        ":fix_command",
        ":legalize_command",
        ":list_command",
        ":opt_command",
        ":process",
        ":remap_command",
        ":rename_command",
        ":restore_command",
        "@abseil-cpp//absl/status:status",
    ],
)

program_tarball(
    name = "tarball",
    out = "namekeep.tar.gz",
    docs = [
        "//:CONTRIBUTING.md",
        "//:LICENSE",
        "//:README.md",
        "//docs:manual",
    ],
    licences = "@namekeep_licences//:all_files",
    program = ":namekeep",
    visibility = ["//visibility:public"],
)

installer(
    name = "install",
    tarball = ":tarball",
    visibility = ["//visibility:public"],
)

namekeep_library(
    name = "check_report",
    srcs = ["check_report.cc"],
    hdrs = ["check_report.h"],
    deps = [
        ":command",
        ":console",
        ":json_output",
        ":rename_report",
        "//ir:diagnostic",
        "//ir:plural",
        "//passes:illegal_names",
        "//passes:name_check",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "model_search",
    srcs = ["model_search.cc"],
    hdrs = ["model_search.h"],
    deps = [
        "//converters:formats",
        "//converters:other_files",
        "//converters/file:path_error",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "ordered_work",
    srcs = ["ordered_work.cc"],
    hdrs = ["ordered_work.h"],
    linkopts = ["-pthread"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

namekeep_library(
    name = "check_command",
    srcs = ["check_command.cc"],
    hdrs = ["check_command.h"],
    deps = [
        ":check_report",
        ":command",
        ":console",
        ":model_input",
        ":model_search",
        ":name_arguments",
        ":ordered_work",
        "//ir:escape",
        "//ir:status_macros",
        "//passes:name_check",
        "//passes:name_profile",
        "@abseil-cpp//absl/status:status",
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
        ":pass_command",
        "//ir:module",
        "//passes:name_fix",
        "//passes:pass",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "json_output",
    srcs = ["json_output.cc"],
    hdrs = ["json_output.h"],
    deps = [
        ":console",
        "//converters/names:json_cursor",
        "//ir:diagnostic",
        "//ir:utf8",
        "@abseil-cpp//absl/strings:strings",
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
        ":model_input",
        "//ir:escape",
        "//ir:locator",
        "//ir:module_access",
        "//ir:name_listing",
        "//ir:status_macros",
        "//ir:type_text",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/strings:strings",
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
        ":destination",
        ":json_output",
        "//converters/onnx",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "//ir:name_table",
        "//ir:plural",
        "//passes:diagnostic_list",
        "//passes:pass",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "anonymize_command",
    srcs = ["anonymize_command.cc"],
    hdrs = ["anonymize_command.h"],
    deps = [
        ":command",
        ":name_arguments",
        ":pass_command",
        "//ir:module",
        "//passes:anonymize",
        "//passes:pass",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "autoname_command",
    srcs = ["autoname_command.cc"],
    hdrs = ["autoname_command.h"],
    deps = [
        ":command",
        ":pass_command",
        "//ir:module",
        "//passes:autoname",
        "//passes:pass",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "destination",
    srcs = ["destination.cc"],
    hdrs = ["destination.h"],
    deps = [
        ":command",
        ":console",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//ir:escape",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "legalize_command",
    srcs = ["legalize_command.cc"],
    hdrs = ["legalize_command.h"],
    deps = [
        ":command",
        ":name_arguments",
        ":pass_command",
        "//ir:module",
        "//ir:status_macros",
        "//passes:legalize",
        "//passes:name_profile",
        "//passes:pass",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "map_arguments",
    srcs = ["map_arguments.cc"],
    hdrs = ["map_arguments.h"],
    deps = [
        ":command",
        ":console",
        ":destination",
        "//converters/file:input_file",
        "//converters/file:output_file",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//converters/names:map_file",
        "//ir:diagnostic",
        "//ir:map_recorder",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:source",
        "//ir:status_macros",
        "//ir:stored_map",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "model_input",
    srcs = ["model_input.cc"],
    hdrs = ["model_input.h"],
    deps = [
        ":command",
        ":console",
        ":destination",
        "//converters:formats",
        "//converters:read_model",
        "//ir:module",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "name_arguments",
    srcs = ["name_arguments.cc"],
    hdrs = ["name_arguments.h"],
    deps = [
        ":command",
        "//ir:escape",
        "//ir:holders",
        "//ir:name_map",
        "//ir:status_macros",
        "//passes:name_profile",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "pass_command",
    srcs = ["pass_command.cc"],
    hdrs = ["pass_command.h"],
    deps = [
        ":command",
        ":console",
        ":destination",
        ":init_net_arguments",
        ":map_arguments",
        ":model_input",
        ":rename_report",
        "//converters:formats",
        "//converters:read_model",
        "//converters:write_model",
        "//converters/file:write_options",
        "//converters/onnx",
        "//ir:module",
        "//ir:status_macros",
        "//passes:pass",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "remap_command",
    srcs = ["remap_command.cc"],
    hdrs = ["remap_command.h"],
    deps = [
        ":command",
        ":console",
        ":destination",
        ":json_output",
        ":map_arguments",
        ":rename_report",
        "//converters/file:input_file",
        "//converters/file:output_file",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//converters/names:remap",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:holders",
        "//ir:plural",
        "//ir:status_macros",
        "//ir:stored_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "rename_command",
    srcs = ["rename_command.cc"],
    hdrs = ["rename_command.h"],
    deps = [
        ":command",
        ":map_arguments",
        ":name_arguments",
        ":pass_command",
        "//ir:escape",
        "//ir:module",
        "//ir:name_table",
        "//ir:status_macros",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_regex",
        "//passes:rename_rules",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "convert_command",
    srcs = ["convert_command.cc"],
    hdrs = ["convert_command.h"],
    deps = [
        ":command",
        ":console",
        ":destination",
        ":drawing_arguments",
        ":map_arguments",
        ":model_input",
        ":rename_report",
        "//converters:formats",
        "//converters:read_model",
        "//converters:write_model",
        "//converters/file:path_error",
        "//converters/file:write_options",
        "//ir:module",
        "//ir:status_macros",
        "//lowering:tfl_to_onnx",
        "//passes:pass",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "init_net_arguments",
    srcs = ["init_net_arguments.cc"],
    hdrs = ["init_net_arguments.h"],
    deps = [
        ":command",
        ":destination",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "@abseil-cpp//absl/status:status",
    ],
)

namekeep_library(
    name = "opt_command",
    srcs = ["opt_command.cc"],
    hdrs = ["opt_command.h"],
    deps = [
        ":command",
        ":console",
        ":pass_command",
        ":pass_registry",
        "//converters/text",
        "//ir:module",
        "//passes:pass",
        "//passes:pipeline",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "pass_options",
    srcs = ["pass_options.cc"],
    hdrs = ["pass_options.h"],
    deps = [
        "//ir:escape",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "pass_registry",
    srcs = ["pass_registry.cc"],
    hdrs = ["pass_registry.h"],
    deps = [
        ":pass_options",
        "//ir:escape",
        "//ir:holders",
        "//ir:name_map",
        "//ir:status_macros",
        "//lowering:canon_to_onnx",
        "//lowering:keep_entry",
        "//lowering:nn_to_canon",
        "//lowering:tfl_to_nn",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:dead_code",
        "//passes:identity_elimination",
        "//passes:legalize",
        "//passes:name_fix",
        "//passes:name_profile",
        "//passes:nearest_names",
        "//passes:pass",
        "//passes:pipeline",
        "//passes:rename",
        "//passes:rename_regex",
        "//passes:rename_rules",
        "//passes:topological_sort",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "diff_command",
    srcs = ["diff_command.cc"],
    hdrs = ["diff_command.h"],
    deps = [
        ":command",
        ":console",
        ":destination",
        ":json_output",
        ":map_arguments",
        ":model_input",
        ":rename_report",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:holders",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "//ir:status_macros",
        "//matching:diff",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "drawing_arguments",
    srcs = ["drawing_arguments.cc"],
    hdrs = ["drawing_arguments.h"],
    deps = [
        ":command",
        "//converters/dot",
        "//converters/file:write_options",
        "//ir:module",
        "//ir:name_map",
        "//passes:name_check",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "restore_command",
    srcs = ["restore_command.cc"],
    hdrs = ["restore_command.h"],
    deps = [
        ":command",
        ":destination",
        ":model_input",
        ":pass_command",
        "//converters/file:path_error",
        "//ir:module",
        "//ir:status_macros",
        "//matching:restore",
        "//passes:pass",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)
