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
        ":command",
        ":commands",
        ":dispatch",
        ":front_end",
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

# By itself, since CLI11 is slow to compile.
namekeep_library(
    name = "dispatch",
    srcs = ["dispatch.cc"],
    hdrs = ["dispatch.h"],
    deps = [
        ":command",
        ":front_end",
        "//ir:escape",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
        "@cli11",
    ],
)

namekeep_library(
    name = "command",
    hdrs = ["command.h"],
    deps = [
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "commands",
    srcs = glob(["commands/*.cc"]),
    hdrs = glob(["commands/*.h"]),
    deps = [
        ":command",
        ":front_end",
        ":pipeline",
        "//converters:formats",
        "//converters/file",
        "//converters/names:remap",
        "//converters/onnx",
        "//converters/text",
        "//ir:escape",
        "//ir:internal",
        "//lowering:tfl_to_onnx",
        "//matching:diff",
        "//matching:restore",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:name_profile",
        "//passes:pass",
        "//passes:pipeline",
        "//passes:rename",
        "//passes:rename_regex",
        "//passes:rename_rules",
        "//support:file",
        "//support:ordered_work",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "front_end",
    srcs = ["process.cc"] + glob([
        "arguments/*.cc",
        "files/*.cc",
        "reports/*.cc",
    ]),
    hdrs = ["process.h"] + glob([
        "arguments/*.h",
        "files/*.h",
        "reports/*.h",
    ]),
    deps = [
        ":command",
        "//converters:formats",
        "//converters/dot",
        "//converters/file",
        "//converters/names:map_file",
        "//ir:escape",
        "//ir:internal",
        "//passes:faults",
        "//passes:name_check",
        "//passes:name_profile",
        "//passes:pass",
        "//passes:report",
        "//support:file",
        "//support:json",
        "//support:status_macros",
        "//support:utf8",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "pipeline",
    srcs = glob(["pipeline/*.cc"]),
    hdrs = glob(["pipeline/*.h"]),
    deps = [
        "//ir:escape",
        "//ir:internal",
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
        "//passes:pass",
        "//passes:pipeline",
        "//passes:rename",
        "//passes:rename_regex",
        "//passes:rename_rules",
        "//passes:topological_sort",
        "//support:status_macros",
        "//support:text",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
    ],
)
