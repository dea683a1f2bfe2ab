load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "attribute_parser",
    srcs = ["attribute_parser.cc"],
    hdrs = ["attribute_parser.h"],
    deps = [
        ":scanner",
        ":tensor_literal",
        ":type_syntax",
        ":value_scope",
        "//ir:attribute",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "attribute_printer",
    srcs = ["attribute_printer.cc"],
    hdrs = ["attribute_printer.h"],
    deps = [
        ":quoting",
        ":tensor_literal",
        ":type_syntax",
        ":value_printer",
        "//ir:attribute",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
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
    name = "directives",
    srcs = ["directives.cc"],
    hdrs = ["directives.h"],
    deps = [
        ":scanner",
        ":syntax",
        ":value_scope",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:size_limits",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "display_names",
    srcs = ["display_names.cc"],
    hdrs = ["display_names.h"],
    deps = [
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:name_table",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "own_statements",
    srcs = ["own_statements.cc"],
    hdrs = ["own_statements.h"],
    deps = [
        ":attribute_parser",
        ":syntax",
        ":value_scope",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:status_macros",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "parser",
    srcs = ["parser.cc"],
    hdrs = ["parser.h"],
    deps = [
        ":attribute_parser",
        ":dialect",
        ":directives",
        ":own_statements",
        ":python_kind",
        ":scanner",
        ":source",
        ":syntax",
        ":type_syntax",
        ":value_scope",
        "//converters/file:model_io",
        "//converters/file:unicode",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:pending_name",
        "//ir:size_limits",
        "//ir:status_macros",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "printer",
    srcs = ["printer.cc"],
    hdrs = ["printer.h"],
    deps = [
        ":attribute_printer",
        ":display_names",
        ":quoting",
        ":syntax",
        ":value_printer",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:source",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "python_kind",
    hdrs = ["python_kind.h"],
    deps = [
        ":scanner",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "quoting",
    srcs = ["quoting.cc"],
    hdrs = ["quoting.h"],
    deps = [
        ":python_kind",
        ":scanner",
        ":syntax",
        "//ir:escape",
        "//ir:utf8",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "scanner",
    srcs = ["scanner.cc"],
    hdrs = ["scanner.h"],
    deps = [
        ":syntax",
        "//converters/file:text_place",
        "//ir:escape",
        "//ir:size_limits",
        "//ir:utf8",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status:status",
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
    name = "syntax",
    hdrs = ["syntax.h"],
    deps = ["//ir:entities"],
)

namekeep_library(
    name = "tensor_literal",
    srcs = ["tensor_literal.cc"],
    hdrs = ["tensor_literal.h"],
    deps = [
        ":quoting",
        ":scanner",
        ":syntax",
        ":type_syntax",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":parser",
        ":printer",
        ":source",
        ":text_writer",
        "//converters/file:model_io",
        "//converters/file:path_error",
        "//converters/file:write_options",
        "//ir:ids",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "text_writer",
    srcs = ["text_writer.cc"],
    hdrs = ["text_writer.h"],
    deps = [
        ":printer",
        ":source",
        "//converters/file:model_io",
        "//converters/file:output_target",
        "//converters/file:path_error",
        "//converters/file:write_options",
        "//ir:diagnostic",
        "//ir:module",
        "//ir:module_access",
        "//ir:plural",
        "//ir:remarks",
        "//ir:source",
        "//ir:status_macros",
        "//ir:verifier",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "type_syntax",
    srcs = ["type_syntax.cc"],
    hdrs = ["type_syntax.h"],
    deps = [
        ":quoting",
        ":scanner",
        "//ir:ids",
        "//ir:module",
        "//ir:size_limits",
        "//ir:types",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "value_printer",
    srcs = ["value_printer.cc"],
    hdrs = ["value_printer.h"],
    deps = [
        ":display_names",
        ":quoting",
        ":type_syntax",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "value_scope",
    srcs = ["value_scope.cc"],
    hdrs = ["value_scope.h"],
    deps = [
        ":scanner",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:scoped_names",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)
