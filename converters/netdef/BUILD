load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//converters:__pkg__"])

namekeep_library(
    name = "netdef",
    srcs = ["netdef.cc"],
    hdrs = ["netdef.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":binary",
        "//converters/file",
        "//ir:internal",
        "//support:status_macros",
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
        ":binary",
        ":netdef",
        ":text_codec",
        "//converters/file",
        "//ir:internal",
        "//support:status_macros",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "binary",
    srcs = [
        "argument_reader.cc",
        "argument_writer.cc",
        "blob_names.cc",
        "blobs.cc",
        "dialect.cc",
        "net_reader.cc",
        "net_text_scan.cc",
        "net_writer.cc",
        "operator_facts.cc",
        "schema.cc",
        "tensors.cc",
        "writability.cc",
    ],
    hdrs = [
        "argument_reader.h",
        "argument_writer.h",
        "blob_names.h",
        "blobs.h",
        "dialect.h",
        "fields.h",
        "net_reader.h",
        "net_text_scan.h",
        "net_writer.h",
        "operator_facts.h",
        "schema.h",
        "source.h",
        "tensors.h",
        "writability.h",
    ],
    visibility = [
        "//bench:__pkg__",
        "//converters:__pkg__",
    ],
    deps = [
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:utf8",
        "//support:wire",
        "@abseil-cpp//absl/base:base",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "text_codec",
    srcs = ["text_codec.cc"],
    hdrs = ["text_codec.h"],
    deps = [
        ":binary",
        "//converters/file",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "//support:wire",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@protobuf",
    ],
)
