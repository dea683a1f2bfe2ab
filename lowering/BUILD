load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "tfl_to_onnx",
    srcs = ["tfl_to_onnx.cc"],
    hdrs = ["tfl_to_onnx.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":canon_to_onnx",
        ":keep_entry",
        ":nn_to_canon",
        ":tfl_to_nn",
        "//ir:internal",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:pipeline",
        "//passes:rename",
        "//passes:rename_rules",
    ],
)

namekeep_library(
    name = "keep_entry",
    srcs = ["keep_entry.cc"] + glob(["entry/*"]),
    hdrs = ["keep_entry.h"],
    deps = [
        ":nodes",
        "//ir:escape",
        "//ir:internal",
        "//passes:pass",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "tfl_to_nn",
    srcs = glob(["from_tflite/*"]),
    hdrs = ["tfl_to_nn.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":nodes",
        ":terms",
        "//ir:escape",
        "//ir:internal",
        "//passes:pass",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "nn_to_canon",
    srcs = glob(["to_canon/*"]),
    hdrs = ["nn_to_canon.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":nodes",
        "//ir:internal",
        "//passes:pass",
        "//support:status_macros",
    ],
)

namekeep_library(
    name = "canon_to_onnx",
    srcs = glob(["to_onnx/*"]),
    hdrs = ["canon_to_onnx.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":nodes",
        "//converters/onnx:rules",
        "//dialects",
        "//ir:escape",
        "//ir:internal",
        "//passes:pass",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "nn_builder",
    srcs = ["nn_builder.cc"],
    hdrs = ["nn_builder.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":nodes",
        "//ir:internal",
        "//passes:rewriter",
    ],
)

namekeep_library(
    name = "terms",
    srcs = glob(["terms/*.cc"]),
    hdrs = glob(["terms/*.h"]),
    deps = [
        ":nodes",
        "//ir:internal",
    ],
)

namekeep_library(
    name = "nodes",
    srcs = glob([
        "driver/*.cc",
        "nodes/*.cc",
    ]),
    hdrs = glob([
        "driver/*.h",
        "nodes/*.h",
    ]),
    deps = [
        "//dialects",
        "//dialects:engine",
        "//dialects:rules",
        "//ir:escape",
        "//ir:internal",
        "//passes:rewriter",
        "//support:status_macros",
        "//support:utf8",
    ],
)
