load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "argument_reader",
    srcs = ["argument_reader.cc"],
    hdrs = ["argument_reader.h"],
    deps = [
        ":blobs",
        ":fields",
        ":operator_facts",
        ":tensors",
        "//converters/wire:field",
        "//ir:attribute",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:types",
        "@abseil-cpp//absl/base:base",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "argument_writer",
    srcs = ["argument_writer.cc"],
    hdrs = ["argument_writer.h"],
    deps = [
        ":blob_names",
        ":fields",
        ":net_text_scan",
        ":operator_facts",
        ":schema",
        ":source",
        ":tensors",
        "//converters/wire:emitter",
        "//converters/wire:field",
        "//ir:attribute",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "blob_names",
    srcs = ["blob_names.cc"],
    hdrs = ["blob_names.h"],
    deps = [
        ":source",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:name_table",
        "//ir:scoped_names",
        "//ir:status_macros",
        "//ir:walk",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "blobs",
    srcs = ["blobs.cc"],
    hdrs = ["blobs.h"],
    deps = [
        "//ir:conventions",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:scoped_names",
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
    name = "fields",
    hdrs = ["fields.h"],
    visibility = [
        "//bench:__pkg__",
        "//converters:__pkg__",
    ],
    deps = ["//converters/wire:field"],
)

namekeep_library(
    name = "net_reader",
    srcs = ["net_reader.cc"],
    hdrs = ["net_reader.h"],
    deps = [
        ":argument_reader",
        ":blobs",
        ":dialect",
        ":fields",
        ":net_text_scan",
        ":operator_facts",
        ":schema",
        ":source",
        "//converters/file:model_io",
        "//converters/file:path_error",
        "//converters/file:sniff",
        "//converters/wire:field",
        "//ir:attribute",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:status_macros",
        "//ir:verifier",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "net_text_scan",
    srcs = ["net_text_scan.cc"],
    hdrs = ["net_text_scan.h"],
    deps = [
        ":operator_facts",
        "//ir:size_limits",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "net_writer",
    srcs = ["net_writer.cc"],
    hdrs = ["net_writer.h"],
    deps = [
        ":argument_writer",
        ":blob_names",
        ":fields",
        ":source",
        ":writability",
        "//converters/file:model_io",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//converters/file:write_options",
        "//converters/wire:emitter",
        "//converters/wire:encode",
        "//converters/wire:field",
        "//ir:diagnostic",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "netdef",
    srcs = ["netdef.cc"],
    hdrs = ["netdef.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":net_reader",
        ":net_writer",
        ":source",
        "//converters/file:write_options",
        "//ir:ids",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "netdef_text",
    srcs = ["netdef_text.cc"],
    hdrs = ["netdef_text.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":net_reader",
        ":net_writer",
        ":netdef",
        ":source",
        ":text_codec",
        "//converters/file:write_options",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "operator_facts",
    srcs = ["operator_facts.cc"],
    hdrs = ["operator_facts.h"],
    deps = [
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "schema",
    srcs = ["schema.cc"],
    hdrs = ["schema.h"],
    deps = [
        ":fields",
        "//converters/wire:emitter",
        "//converters/wire:field",
        "//converters/wire:validator",
        "//ir:entities",
        "//ir:status_macros",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "source",
    hdrs = ["source.h"],
    deps = [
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
    name = "tensors",
    srcs = ["tensors.cc"],
    hdrs = ["tensors.h"],
    deps = [
        ":fields",
        "//converters/wire:emitter",
        "//converters/wire:encode",
        "//converters/wire:field",
        "//ir:ids",
        "//ir:module",
        "//ir:status_macros",
        "//ir:type_text",
        "//ir:types",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "text_codec",
    srcs = ["text_codec.cc"],
    hdrs = ["text_codec.h"],
    deps = [
        ":net_text_scan",
        ":net_writer",
        ":schema",
        ":source",
        "//converters/file:model_io",
        "//converters/file:path_error",
        "//converters/file:text_place",
        "//converters/file:unicode",
        "//converters/wire:emitter",
        "//ir:escape",
        "//ir:module",
        "//ir:remarks",
        "//ir:size_limits",
        "//ir:status_macros",
        "//ir:types",
        "//ir:utf8",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@protobuf",
    ],
)

namekeep_library(
    name = "writability",
    srcs = ["writability.cc"],
    hdrs = ["writability.h"],
    deps = [
        ":argument_writer",
        ":blob_names",
        ":fields",
        ":schema",
        ":source",
        "//converters/file:model_io",
        "//converters/wire:field",
        "//ir:diagnostic",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:plural",
        "//ir:remarks",
        "//ir:status_macros",
        "//ir:types",
        "//ir:verifier",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)
