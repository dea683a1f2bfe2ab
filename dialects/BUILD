load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:project"])

# It repeats the public headers of the targets below, so that a consumer may include
# them under clang's layering check.
namekeep_library(
    name = "inference",
    srcs = ["inference/inferred_types.cc"],
    hdrs = [
        "inference.h",
        "inferred_type.h",
        "symbolic_size.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":engine",
        "//ir",
    ],
)

namekeep_library(
    name = "quantization",
    srcs = glob(["quantization/*"]),
    hdrs = ["quantization.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":dialects",
        "//ir",
    ],
)

namekeep_library(
    name = "engine",
    srcs = glob(
        ["inference/*.cc"],
        exclude = ["inference/inferred_types.cc"],
    ),
    hdrs = glob(["inference/*.h"]),
    deps = [
        ":dialects",
        ":rules",
        "//ir:internal",
    ],
)

# The tables of all operator sets.
namekeep_library(
    name = "dialects",
    srcs = glob([
        "*.cc",
        "nn/*.cc",
        "onnx/*",
        "sets/*",
        "tfl/*",
    ]) + ["nn/rules.h"],
    hdrs = [
        "caffe2.h",
        "compounds.h",
        "nn/attributes.h",
        "nn/operations.h",
        "onnx_elements.h",
        "operators.h",
    ],
    deps = [
        ":rules",
        "//ir:escape",
        "//ir:internal",
        "//support:wire",
    ],
)

# What rows are made of.
namekeep_library(
    name = "rules",
    srcs = glob([
        "core/*.cc",
        "rules/*.cc",
        "sizes/*.cc",
    ]),
    hdrs = glob([
        "core/*.h",
        "rules/*.h",
        "sizes/*.h",
    ]) + [
        "inferred_type.h",
        "symbolic_size.h",
    ],
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
    ],
)
