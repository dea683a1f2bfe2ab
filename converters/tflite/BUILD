load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//visibility:private"])

namekeep_library(
    name = "annex",
    srcs = ["annex.cc"],
    hdrs = ["annex.h"],
    deps = [
        ":extent",
        ":layout",
        ":table",
        "//ir:array_allocator",
        "//ir:size_limits",
    ],
)

namekeep_library(
    name = "byte_set",
    srcs = ["byte_set.cc"],
    hdrs = ["byte_set.h"],
    deps = [
        ":extent",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/numeric:bits",
    ],
)

namekeep_library(
    name = "dialect",
    srcs = ["dialect.cc"],
    hdrs = ["dialect.h"],
    deps = [
        "//ir:conventions",
        "//ir:diagnostic",
    ],
)

namekeep_library(
    name = "dispatch_options",
    srcs = ["dispatch_options.cc"],
    hdrs = ["dispatch_options.h"],
    deps = ["@flatbuffers"],
)

namekeep_library(
    name = "extent",
    hdrs = ["extent.h"],
    deps = ["@flatbuffers"],
)

namekeep_library(
    name = "fields",
    hdrs = ["fields.h"],
)

namekeep_library(
    name = "footprint",
    srcs = ["footprint.cc"],
    hdrs = ["footprint.h"],
    deps = [
        ":annex",
        ":byte_set",
        ":extent",
        ":fields",
        ":layout",
        ":position_sort",
        ":table",
        ":validator",
        ":zip_archive",
        "//ir:array_allocator",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

namekeep_library(
    name = "front_tables",
    srcs = ["front_tables.cc"],
    hdrs = ["front_tables.h"],
    deps = [
        ":extent",
        ":fields",
        ":layout",
        ":range_checks",
        ":schema",
        ":table",
        "//ir:status_macros",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/numeric:bits",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@flatbuffers",
    ],
)

namekeep_library(
    name = "kept_text",
    srcs = ["kept_text.cc"],
    hdrs = ["kept_text.h"],
    deps = [
        ":annex",
        ":extent",
        ":fields",
        ":footprint",
        ":layout",
        ":table",
        ":validator",
        "//ir:escape",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "layout",
    hdrs = ["layout.h"],
    deps = [
        ":extent",
        ":fields",
        ":table",
        ":validator",
        ":zip_archive",
        "//ir:ids",
        "//ir:name_map",
    ],
)

namekeep_library(
    name = "model_reader",
    srcs = ["model_reader.cc"],
    hdrs = ["model_reader.h"],
    visibility = ["//converters:__pkg__"],
    deps = [
        ":dialect",
        ":extent",
        ":fields",
        ":layout",
        ":outside_data",
        ":range_checks",
        ":source",
        ":subgraph_reader",
        ":table",
        ":tensor_data",
        ":validator",
        ":zip_archive",
        "//converters/file:model_io",
        "//converters/file:sharing_limit",
        "//converters/file:sniff",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "model_writer",
    srcs = ["model_writer.cc"],
    hdrs = ["model_writer.h"],
    visibility = ["//tests/converters:__pkg__"],
    deps = [
        ":fields",
        ":footprint",
        ":front_tables",
        ":layout",
        ":name_placement",
        ":patch",
        ":position_sort",
        ":relocation",
        ":source",
        ":table",
        "//ir:array_allocator",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:source",
        "//ir:status_macros",
        "//ir:verifier",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "name_placement",
    srcs = ["name_placement.cc"],
    hdrs = ["name_placement.h"],
    deps = [
        ":annex",
        ":extent",
        ":footprint",
        ":layout",
        ":patch",
        ":position_sort",
        ":table",
        "//ir:array_allocator",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "operator_kinds",
    srcs = ["operator_kinds.cc"],
    hdrs = ["operator_kinds.h"],
    deps = [
        ":fields",
        ":table",
        "//ir:utf8",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "option_reader",
    srcs = ["option_reader.cc"],
    hdrs = ["option_reader.h"],
    deps = [
        ":extent",
        ":fields",
        ":range_checks",
        ":schema",
        ":table",
        "//ir:attribute",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "option_tables",
    srcs = ["option_tables.cc"],
    hdrs = ["option_tables.h"],
    deps = [":fields"],
)

namekeep_library(
    name = "outside_data",
    srcs = ["outside_data.cc"],
    hdrs = ["outside_data.h"],
    deps = [
        ":dispatch_options",
        ":extent",
        ":fields",
        ":layout",
        ":table",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "patch",
    srcs = ["patch.cc"],
    hdrs = ["patch.h"],
    deps = [
        ":extent",
        ":position_sort",
        "//ir:array_allocator",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

namekeep_library(
    name = "range_checks",
    hdrs = ["range_checks.h"],
    deps = [
        "//ir:plural",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "relocation",
    srcs = ["relocation.cc"],
    hdrs = ["relocation.h"],
    deps = [
        ":dispatch_options",
        ":extent",
        ":fields",
        ":footprint",
        ":layout",
        ":patch",
        ":table",
        ":zip_archive",
        "//ir:status_macros",
        "@abseil-cpp//absl/numeric:bits",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "schema",
    srcs = ["schema.cc"],
    hdrs = ["schema.h"],
    visibility = ["//tests/support:__pkg__"],
    deps = [
        ":extent",
        ":fields",
        ":table_notation",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "source",
    srcs = ["source.cc"],
    hdrs = ["source.h"],
    visibility = [
        "//converters:__pkg__",
        "//tests/support:__pkg__",
    ],
    deps = [
        ":fields",
        ":kept_text",
        ":layout",
        ":table",
        ":tensor_data",
        ":tensor_details",
        "//converters/file:model_io",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:source",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "subgraph_reader",
    srcs = ["subgraph_reader.cc"],
    hdrs = ["subgraph_reader.h"],
    deps = [
        ":fields",
        ":layout",
        ":operator_kinds",
        ":option_reader",
        ":outside_data",
        ":range_checks",
        ":schema",
        ":source",
        ":table",
        ":tensor_data",
        ":tensor_types",
        "//ir:attribute",
        "//ir:entities",
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:status_macros",
        "//ir:types",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "table",
    hdrs = ["table.h"],
    visibility = ["//tests/support:__pkg__"],
    deps = [
        ":extent",
        "@flatbuffers",
    ],
)

namekeep_library(
    name = "table_notation",
    srcs = ["table_notation.cc"],
    hdrs = ["table_notation.h"],
    deps = [
        ":fields",
        ":option_tables",
    ],
)

namekeep_library(
    name = "tensor_data",
    srcs = ["tensor_data.cc"],
    hdrs = ["tensor_data.h"],
    deps = [
        ":extent",
        ":fields",
        ":layout",
        ":table",
        ":tensor_types",
        "//converters/file:model_io",
        "//ir:escape",
        "//ir:status_macros",
        "//ir:types",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "tensor_types",
    srcs = ["tensor_types.cc"],
    hdrs = ["tensor_types.h"],
    deps = [
        ":fields",
        ":table",
        "//ir:types",
    ],
)

namekeep_library(
    name = "tflite",
    srcs = ["tflite.cc"],
    hdrs = ["tflite.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":fields",
        ":model_reader",
        ":model_writer",
        ":patch",
        ":source",
        "//converters/file:model_io",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//converters/file:write_options",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "validator",
    srcs = ["validator.cc"],
    hdrs = ["validator.h"],
    deps = [
        ":extent",
        ":fields",
        ":schema",
        ":table",
        "//converters/file:sharing_limit",
        "//ir:size_limits",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@flatbuffers",
    ],
)

namekeep_library(
    name = "zip_archive",
    srcs = ["zip_archive.cc"],
    hdrs = ["zip_archive.h"],
    deps = [
        ":extent",
        "//ir:escape",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "position_sort",
    hdrs = ["position_sort.h"],
    deps = ["//ir:array_allocator"],
)

namekeep_library(
    name = "tensor_details",
    srcs = ["tensor_details.cc"],
    hdrs = ["tensor_details.h"],
    deps = [
        ":fields",
        ":layout",
        ":schema",
        ":table",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)
