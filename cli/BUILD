load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//bazel:library.bzl", "namekeep_library")
load("//bazel:package.bzl", "installer", "program_tarball", "static_protobuf")

package(default_visibility = ["//visibility:private"])

cc_binary(
    name = "namekeep",
    srcs = ["main.cc"],
    # Where an install has its libraries; see //bazel:pack.sh.
    linkopts = ["-Wl,-rpath,$$ORIGIN/../lib/namekeep"] + static_protobuf(),
    visibility = ["//visibility:public"],
    deps = [":main"],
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
    name = "main",
    srcs = ["program.cc"],
    hdrs = ["main.h"],
    copts = ["-O1"],
    visibility = ["//visibility:public"],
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
        exclude = ["main.h"],
    ),
    deps = [
        "//api",
        "//converters:formats",
        "//converters/text",
        "//ir",
        "//support:byte_scan",
        "//support:status_macros",
    ],
)
