load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//visibility:private"])

namekeep_library(
    name = "onnx",
    srcs = ["onnx.cc"],
    hdrs = ["onnx.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":dialect",
        ":model_reader",
        ":model_writer",
        ":source",
        "//converters/file:model_io",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//converters/file:write_options",
        "//converters/wire:emitter",
        "//ir:diagnostic",
        "//ir:module",
        "//ir:module_access",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "attribute_reader",
    srcs = ["attribute_reader.cc"],
    hdrs = ["attribute_reader.h"],
    deps = [
        ":data_reader",
        ":fields",
        ":source",
        "//converters/wire:field",
        "//ir:attribute",
    ],
)

namekeep_library(
    name = "binding",
    srcs = ["binding.cc"],
    hdrs = ["binding.h"],
    deps = [
        "//ir:ids",
        "//ir:module",
        "//ir:scoped_names",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

namekeep_library(
    name = "data_reader",
    srcs = ["data_reader.cc"],
    hdrs = ["data_reader.h"],
    deps = [
        ":element_types",
        ":fields",
        ":source",
        ":tensor_data",
        "//converters/wire:field",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "dialect",
    srcs = ["dialect.cc"],
    hdrs = ["dialect.h"],
    visibility = ["//lowering:__pkg__"],
    deps = [
        ":operand_roles",
        "//ir:conventions",
    ],
)

namekeep_library(
    name = "element_types",
    srcs = ["element_types.cc"],
    hdrs = ["element_types.h"],
    visibility = ["//lowering:__pkg__"],
    deps = ["//ir:types"],
)

namekeep_library(
    name = "fields",
    hdrs = ["fields.h"],
    visibility = ["//converters:__pkg__"],
    deps = ["//converters/wire:field"],
)

namekeep_library(
    name = "node_queue",
    srcs = ["node_queue.cc"],
    hdrs = ["node_queue.h"],
    deps = [
        ":fields",
        "//converters/wire:field",
        "//ir:name_table",
        "//ir:pending_name",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "graph_reader",
    srcs = [
        "graph_reader.cc",
        "graph_reader_nodes.cc",
    ],
    hdrs = ["graph_reader.h"],
    deps = [
        ":attribute_reader",
        ":data_reader",
        ":dialect",
        ":fields",
        ":node_queue",
        ":source",
        "//converters/wire:field",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:pending_name",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "model_reader",
    srcs = ["model_reader.cc"],
    hdrs = ["model_reader.h"],
    visibility = ["//converters:__pkg__"],
    deps = [
        ":binding",
        ":dialect",
        ":fields",
        ":graph_reader",
        ":schema",
        ":source",
        "//converters/file:model_io",
        "//converters/file:sniff",
        "//converters/wire:emitter",
        "//converters/wire:field",
        "//ir:module",
        "//ir:module_access",
        "//ir:size_limits",
        "//ir:status_macros",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "model_writer",
    srcs = [
        "model_writer.cc",
        "model_writer_data.cc",
        "model_writer_graphs.cc",
        "model_writer_nodes.cc",
    ],
    hdrs = ["model_writer.h"],
    deps = [
        ":dialect",
        ":element_types",
        ":fields",
        ":schema",
        ":source",
        ":writability",
        "//converters/wire:emitter",
        "//converters/wire:field",
        "//converters/wire:rewriter",
        "//ir:escape",
        "//ir:module",
        "//ir:module_access",
        "//ir:size_limits",
        "//ir:status_macros",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "schema",
    srcs = ["schema.cc"],
    hdrs = ["schema.h"],
    deps = [
        ":fields",
        "//converters/wire:field",
        "//converters/wire:validator",
        "//ir:entities",
        "//ir:source",
        "//ir:status_macros",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "source",
    srcs = ["source.cc"],
    hdrs = ["source.h"],
    visibility = ["//converters:__pkg__"],
    deps = [
        ":fields",
        ":schema",
        ":tensor_data",
        "//converters/file:model_io",
        "//converters/wire:field",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:source",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "tensor_data",
    srcs = ["tensor_data.cc"],
    hdrs = ["tensor_data.h"],
    deps = [
        ":element_types",
        ":fields",
        "//converters/file:model_io",
        "//converters/file:side_data",
        "//converters/wire:encode",
        "//converters/wire:field",
        "//ir:escape",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "writability",
    srcs = ["writability.cc"],
    hdrs = ["writability.h"],
    deps = [
        ":binding",
        ":model_reader",
        ":source",
        "//ir:cycles",
        "//ir:escape",
        "//ir:locator",
        "//ir:module",
        "//ir:name_rules",
        "//ir:status_macros",
        "//ir:verifier",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "operand_roles",
    srcs = ["operand_roles.cc"],
    hdrs = ["operand_roles.h"],
    deps = [
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)
