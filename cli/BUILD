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
    deps = [":program"],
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
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    copts = ["-O1"],
    deps = [
        ":commands",
        "//ir",
        "@cli11",
    ],
)

namekeep_library(
    name = "commands",
    srcs = glob(
        ["**/*.cc"],
        exclude = [
            "main.cc",
            "program.cc",
        ],
    ),
    hdrs = glob(
        ["**/*.h"],
        exclude = ["program.h"],
    ),
    deps = [
        "//api",
        "//converters:formats",
        "//converters/text",
        "//ir",
        "//support:status_macros",
    ],
)
