load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "diff",
    srcs = [
        "diff.cc",
        "interfaces.cc",
    ],
    hdrs = [
        "diff.h",
        "interfaces.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":matcher",
        "//ir:escape",
        "//ir:internal",
        "//passes:shared",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "restore",
    srcs = ["restore.cc"],
    hdrs = ["restore.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":matcher",
        "//ir:escape",
        "//ir:internal",
        "//passes:name_check",
        "//passes:pass",
        "//passes:shared",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "matcher",
    srcs = glob([
        "matcher/*.cc",
        "evidence/*.cc",
        "plain/*.cc",
    ]),
    hdrs = glob([
        "matcher/*.h",
        "evidence/*.h",
        "plain/*.h",
    ]),
    deps = [
        "//dialects",
        "//dialects:quantization",
        "//dialects:rules",
        "//ir:escape",
        "//ir:internal",
        "//passes:shared",
    ],
)
