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
        "//passes:rename",
        "//passes:rename_rules",
        "//passes:shared",
        "//support:status_macros",
    ],
)

namekeep_library(
    name = "keep_entry",
    srcs = ["keep_entry.cc"],
    hdrs = ["keep_entry.h"],
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//passes:pass",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "tfl_to_nn",
    srcs = glob([
        "from_tflite/*.cc",
        "from_tflite/*.h",
    ]),
    hdrs = ["tfl_to_nn.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":nn_builder",
        ":nodes",
        "//ir:escape",
        "//ir:internal",
        "//passes:pass",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "nn_to_canon",
    srcs = glob([
        "to_canon/*.cc",
        "to_canon/*.h",
    ]),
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
    srcs = glob([
        "to_onnx/*.cc",
        "to_onnx/*.h",
    ]),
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
    ],
)

namekeep_library(
    name = "nodes",
    srcs = glob(["nodes/*.cc"]),
    hdrs = glob(["nodes/*.h"]),
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
    ],
)
