load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "onnx",
    srcs = ["onnx.cc"] + glob([
        "write/*.cc",
        "write/*.h",
    ]),
    hdrs = ["onnx.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":dialect",
        ":reader",
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:wire",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "reader",
    srcs = glob(["read/*.cc"]),
    hdrs = glob(["read/*.h"]),
    deps = [
        ":dialect",
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:wire",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "dialect",
    srcs = [
        "dialect.cc",
        "element_types.cc",
        "operand_roles.cc",
        "result_types.cc",
    ],
    hdrs = [
        "dialect.h",
        "element_types.h",
        "fields.h",
        "operand_roles.h",
        "result_types.h",
    ],
    visibility = [
        "//converters:__pkg__",
        "//lowering:__pkg__",
    ],
    deps = [
        "//ir:internal",
        "//support:wire",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)
