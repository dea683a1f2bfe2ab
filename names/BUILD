load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:project"])

namekeep_library(
    name = "names",
    srcs = ["namer.cc"],
    hdrs = ["namer.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":core",
        "//ir:escape",
        "//ir:name_table",
        "//passes:name_profile",
    ],
)

# What the passes share with it.
namekeep_library(
    name = "core",
    srcs = glob(["core/*.cc"]),
    hdrs = glob(["core/*.h"]),
    deps = [
        "//ir:escape",
        "//ir:name_table",
        "//passes:name_profile",
        "//support:arrays",
        "//support:utf8",
    ],
)
