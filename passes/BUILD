load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "pass",
    hdrs = ["pass.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:diagnostic",
        "//ir:module",
        "//ir:name_map",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        "//ir:cycles",
        "//ir:escape",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "//ir:verifier",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "name_check",
    srcs = ["name_check.cc"],
    hdrs = ["name_check.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":definition_faults",
        ":fault",
        ":fault_text",
        ":use_faults",
        "//ir:diagnostic",
        "//ir:locator",
        "//ir:module",
    ],
)

namekeep_library(
    name = "name_fix",
    srcs = ["name_fix.cc"],
    hdrs = ["name_fix.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":definition_faults",
        ":diagnostic_list",
        ":fault",
        ":fault_text",
        ":last_constant",
        ":name_generator",
        ":pass",
        ":unique_names",
        ":use_faults",
        "//ir:escape",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "name_generator",
    srcs = ["name_generator.cc"],
    hdrs = ["name_generator.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:ids",
        "//ir:module",
        "//ir:utf8",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "constants",
    srcs = ["constants.cc"],
    hdrs = ["constants.h"],
    deps = [
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "definition_faults",
    srcs = ["definition_faults.cc"],
    hdrs = ["definition_faults.h"],
    deps = [
        ":constants",
        ":fault",
        ":region_reads",
        ":sorted_order",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:scoped_names",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

namekeep_library(
    name = "diagnostic_list",
    srcs = ["diagnostic_list.cc"],
    hdrs = ["diagnostic_list.h"],
    deps = [
        "//ir:diagnostic",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "fault",
    hdrs = ["fault.h"],
    deps = [
        "//ir:array_allocator",
        "//ir:conventions",
        "//ir:ids",
    ],
)

namekeep_library(
    name = "fault_text",
    srcs = ["fault_text.cc"],
    hdrs = ["fault_text.h"],
    deps = [
        ":fault",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:plural",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "region_reads",
    srcs = ["region_reads.cc"],
    hdrs = ["region_reads.h"],
    deps = [
        "//ir:ids",
        "//ir:module",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

namekeep_library(
    name = "sorted_order",
    srcs = ["sorted_order.cc"],
    hdrs = ["sorted_order.h"],
    deps = [
        ":constants",
        "//ir:ids",
        "//ir:module",
    ],
)

namekeep_library(
    name = "unique_names",
    srcs = ["unique_names.cc"],
    hdrs = ["unique_names.h"],
    deps = [
        ":name_generator",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_allocator",
        "//ir:name_map",
        "//ir:scoped_names",
        "//ir:utf8",
        "//ir:walk",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "use_faults",
    srcs = ["use_faults.cc"],
    hdrs = ["use_faults.h"],
    deps = [
        ":fault",
        "//ir:cycles",
        "//ir:module",
        "//ir:module_access",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

namekeep_library(
    name = "last_constant",
    srcs = ["last_constant.cc"],
    hdrs = ["last_constant.h"],
    deps = [
        ":fault",
        "//ir:module",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/types:span",
    ],
)
