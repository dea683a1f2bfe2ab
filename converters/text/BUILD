load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":syntax",
        "//converters/file",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "syntax",
    srcs = [
        "dialect.cc",
        "quoting.cc",
        "scanner.cc",
        "tensor_literal.cc",
        "type_syntax.cc",
    ] + glob([
        "parse/*.cc",
        "print/*.cc",
    ]),
    hdrs = [
        "dialect.h",
        "python_kind.h",
        "quoting.h",
        "scanner.h",
        "source.h",
        "syntax.h",
        "tensor_literal.h",
        "type_syntax.h",
    ] + glob([
        "parse/*.h",
        "print/*.h",
    ]),
    deps = [
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)
