load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:applications"])

namekeep_library(
    name = "by_position",
    srcs = ["by_position.cc"],
    hdrs = ["by_position.h"],
    deps = [
        ":pairing",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "changes",
    srcs = ["changes.cc"],
    hdrs = ["changes.h"],
    deps = [
        ":contents",
        ":dependents",
        ":pairing",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:module",
        "//ir:name_map",
        "//ir:type_text",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "contents",
    srcs = ["contents.cc"],
    hdrs = ["contents.h"],
    deps = [
        ":fingerprint",
        ":operator_facts",
        "//ir:attribute",
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:source",
        "//ir:types",
        "@abseil-cpp//absl/base:base",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "dependents",
    srcs = ["dependents.cc"],
    hdrs = ["dependents.h"],
    deps = [
        ":contents",
        ":fingerprint",
        ":pairing",
        "//ir:attribute",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "diff",
    srcs = ["diff.cc"],
    hdrs = ["diff.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":changes",
        ":contents",
        ":match",
        "//ir:diagnostic",
        "//ir:digests",
        "//ir:holders",
        "//ir:ids",
        "//ir:map_recorder",
        "//ir:module",
        "//ir:name_map",
        "//ir:plural",
        "//ir:remarks",
        "//ir:stored_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "ends",
    srcs = ["ends.cc"],
    hdrs = ["ends.h"],
    deps = [
        ":dependents",
        ":pairing",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "evidence",
    srcs = ["evidence.cc"],
    hdrs = ["evidence.h"],
    deps = [
        ":by_position",
        ":ends",
        ":expressions",
        ":layers",
        ":likeness",
        ":node_order",
        ":operator_facts",
        ":pairing",
        "//ir:ids",
        "//ir:types",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "expressions",
    srcs = ["expressions.cc"],
    hdrs = ["expressions.h"],
    deps = [
        ":contents",
        ":dependents",
        ":fingerprint",
        ":node_order",
        ":operator_facts",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "fingerprint",
    hdrs = ["fingerprint.h"],
    deps = ["@abseil-cpp//absl/numeric:bits"],
)

namekeep_library(
    name = "guesses",
    srcs = ["guesses.cc"],
    hdrs = ["guesses.h"],
    deps = [
        ":by_position",
        ":node_order",
        ":pairing",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "layers",
    srcs = ["layers.cc"],
    hdrs = ["layers.h"],
    deps = [
        ":expressions",
        ":operator_facts",
        "//ir:ids",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "likeness",
    srcs = ["likeness.cc"],
    hdrs = ["likeness.h"],
    deps = [
        ":dependents",
        ":expressions",
        ":layers",
        ":node_order",
        ":operator_facts",
        ":pairing",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "match",
    srcs = ["match.cc"],
    hdrs = ["match.h"],
    deps = [
        ":by_position",
        ":by_wiring",
        ":changes",
        ":contents",
        ":dependents",
        ":ends",
        ":evidence",
        ":expressions",
        ":guesses",
        ":members",
        ":pairing",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

namekeep_library(
    name = "members",
    srcs = ["members.cc"],
    hdrs = ["members.h"],
    deps = [
        ":expressions",
        ":node_order",
        ":pairing",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "operator_facts",
    srcs = ["operator_facts.cc"],
    hdrs = ["operator_facts.h"],
    deps = [
        "//ir:attribute",
        "//ir:ids",
        "//ir:module",
        "//ir:types",
        "@abseil-cpp//absl/base:no_destructor",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "pairing",
    hdrs = ["pairing.h"],
    deps = [
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:name_map",
    ],
)

namekeep_library(
    name = "restore",
    srcs = ["restore.cc"],
    hdrs = ["restore.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":contents",
        ":match",
        ":pairing",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_allocator",
        "//ir:name_map",
        "//ir:plural",
        "//ir:remarks",
        "//ir:scoped_names",
        "//ir:walk",
        "//passes:diagnostic_list",
        "//passes:name_check",
        "//passes:pass",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "by_wiring",
    srcs = ["by_wiring.cc"],
    hdrs = ["by_wiring.h"],
    deps = [
        ":by_position",
        ":contents",
        ":fingerprint",
        ":node_order",
        ":pairing",
        "//ir:ids",
        "//ir:module",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "node_order",
    srcs = ["node_order.cc"],
    hdrs = ["node_order.h"],
    deps = [
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
    ],
)
