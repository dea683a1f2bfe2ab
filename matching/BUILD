load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "diff",
    srcs = [
        "diff.cc",
        "interfaces.cc",
        "value_pairs.cc",
    ],
    hdrs = [
        "diff.h",
        "interfaces.h",
        "value_pairs.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":matcher",
        "//dialects:rules",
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
    ]),
    hdrs = glob([
        "matcher/*.h",
        "evidence/*.h",
    ]) + ["value_pairs.h"],
    deps = [
        "//dialects",
        "//dialects:inference",
        "//dialects:quantization",
        "//dialects:rules",
        "//ir:escape",
        "//ir:internal",
        "//lowering:tfl_to_onnx",
        "//passes:normal_facts",
        "//passes:normalize",
        "//passes:shared",
        "//support:arrays",
    ],
)
