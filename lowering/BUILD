load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "canon_operations",
    srcs = ["canon_operations.cc"],
    hdrs = ["canon_operations.h"],
    deps = [
        ":nn_types",
        ":node_maker",
        ":node_view",
        ":rule_table",
        ":shapes",
        "//ir:attribute",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "canon_to_onnx",
    srcs = ["canon_to_onnx.cc"],
    hdrs = ["canon_to_onnx.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":implicit_steps",
        ":node_view",
        ":onnx_operators",
        ":rewriting",
        "//converters/onnx:dialect",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:module_surgery",
        "//ir:name_map",
        "//ir:plural",
        "//ir:remarks",
        "//ir:status_macros",
        "//ir:walk",
        "//passes:pass",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "implicit_steps",
    srcs = ["implicit_steps.cc"],
    hdrs = ["implicit_steps.h"],
    deps = [
        ":node_maker",
        ":node_view",
        ":shapes",
        "//ir:ids",
        "//ir:module",
        "//ir:module_surgery",
        "//ir:types",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "keep_entry",
    srcs = ["keep_entry.cc"],
    hdrs = ["keep_entry.h"],
    deps = [
        "//ir:diagnostic",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:module_surgery",
        "//ir:plural",
        "//ir:remarks",
        "//passes:pass",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "known_integers",
    srcs = ["known_integers.cc"],
    hdrs = ["known_integers.h"],
    deps = [
        ":node_view",
        ":shapes",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

namekeep_library(
    name = "nn_builder",
    srcs = ["nn_builder.cc"],
    hdrs = ["nn_builder.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":nn_types",
        ":node_maker",
        ":node_view",
        ":shapes",
        "//ir:attribute",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "nn_to_canon",
    srcs = ["nn_to_canon.cc"],
    hdrs = ["nn_to_canon.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":canon_operations",
        ":nn_types",
        ":node_maker",
        ":node_view",
        ":rewriting",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:module_surgery",
        "//ir:status_macros",
        "//ir:types",
        "//passes:pass",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "nn_types",
    srcs = ["nn_types.cc"],
    hdrs = ["nn_types.h"],
    deps = [
        ":node_maker",
        ":node_view",
        ":rule_table",
        ":shapes",
        "//ir:escape",
        "//ir:ids",
        "//ir:plural",
        "//ir:types",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "node_maker",
    srcs = ["node_maker.cc"],
    hdrs = ["node_maker.h"],
    deps = [
        ":shapes",
        "//ir:attribute",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "node_view",
    srcs = ["node_view.cc"],
    hdrs = ["node_view.h"],
    deps = [
        ":shapes",
        "//ir:attribute",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:status_macros",
        "//ir:type_text",
        "//ir:types",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "onnx_operators",
    srcs = ["onnx_operators.cc"],
    hdrs = ["onnx_operators.h"],
    deps = [
        ":nn_types",
        ":node_maker",
        ":node_view",
        ":rule_table",
        ":shapes",
        "//converters/onnx:element_types",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "rewriting",
    srcs = ["rewriting.cc"],
    hdrs = ["rewriting.h"],
    deps = [
        ":node_view",
        ":shapes",
        "//ir:cycles",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_surgery",
        "//ir:name_allocator",
        "//ir:status_macros",
        "//ir:types",
        "//ir:utf8",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "rule_table",
    hdrs = ["rule_table.h"],
)

namekeep_library(
    name = "shapes",
    srcs = ["shapes.cc"],
    hdrs = ["shapes.h"],
    deps = ["//ir:types"],
)

namekeep_library(
    name = "tfl_layers",
    srcs = ["tfl_layers.cc"],
    hdrs = ["tfl_layers.h"],
    deps = [
        ":nn_builder",
        ":node_view",
        ":shapes",
        ":tfl_operator",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
    ],
)

namekeep_library(
    name = "tfl_movements",
    srcs = ["tfl_movements.cc"],
    hdrs = ["tfl_movements.h"],
    deps = [
        ":shapes",
        ":tfl_operator",
        "//ir:ids",
        "//ir:types",
    ],
)

namekeep_library(
    name = "tfl_operator",
    hdrs = ["tfl_operator.h"],
    deps = [
        ":known_integers",
        ":nn_builder",
        ":node_view",
        ":shapes",
        "//ir:ids",
        "//ir:module",
        "//ir:plural",
    ],
)

namekeep_library(
    name = "tfl_operators",
    srcs = ["tfl_operators.cc"],
    hdrs = ["tfl_operators.h"],
    deps = [
        ":nn_builder",
        ":node_maker",
        ":rule_table",
        ":tfl_layers",
        ":tfl_movements",
        ":tfl_operator",
        "//ir:ids",
        "//ir:types",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "tfl_support",
    srcs = ["tfl_support.cc"],
    hdrs = ["tfl_support.h"],
    deps = [
        ":tfl_operators",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:plural",
        "//ir:types",
        "//ir:walk",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "tfl_to_nn",
    srcs = ["tfl_to_nn.cc"],
    hdrs = ["tfl_to_nn.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":known_integers",
        ":nn_builder",
        ":node_view",
        ":rewriting",
        ":shapes",
        ":tfl_layers",
        ":tfl_operators",
        ":tfl_support",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_surgery",
        "//ir:name_allocator",
        "//ir:remarks",
        "//ir:status_macros",
        "//ir:types",
        "//passes:pass",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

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
        "//ir:diagnostic",
        "//ir:ids",
        "//ir:module",
        "//ir:module_surgery",
        "//ir:status_macros",
        "//passes:accumulate",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_rules",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
