load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = [
    "//:applications",
    "//lowering:__pkg__",
    "//matching:__pkg__",
])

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
        ":accumulate",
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
        ":illegal_names",
        ":move_to_front",
        ":name_profile",
        ":spelling",
        ":use_faults",
        "//ir:diagnostic",
        "//ir:holders",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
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
        ":interface",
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
        "@abseil-cpp//absl/container:flat_hash_map",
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
        ":signature_names",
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
        ":readers",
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
        "//ir:array_allocator",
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

namekeep_library(
    name = "anonymize",
    srcs = ["anonymize.cc"],
    hdrs = ["anonymize.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":diagnostic_list",
        ":interface",
        ":leaks",
        ":pass",
        ":renaming",
        ":taken_names",
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_allocator",
        "//ir:name_map",
        "//ir:source",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "autoname",
    srcs = ["autoname.cc"],
    hdrs = ["autoname.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":derived_names",
        ":diagnostic_list",
        ":meaningless",
        ":pass",
        ":renaming",
        ":taken_names",
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:name_allocator",
        "//ir:name_map",
        "//ir:scoped_names",
        "//ir:status_macros",
        "//ir:walk",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "collisions",
    srcs = ["collisions.cc"],
    hdrs = ["collisions.h"],
    deps = [
        ":signature_names",
        "//ir:entities",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "//ir:scoped_names",
        "//ir:size_limits",
        "//ir:status_macros",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "derived_names",
    srcs = ["derived_names.cc"],
    hdrs = ["derived_names.h"],
    deps = [
        ":constants",
        ":meaningless",
        "//ir:conventions",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:utf8",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "exact_rules",
    srcs = ["exact_rules.cc"],
    hdrs = ["exact_rules.h"],
    deps = [
        ":diagnostic_list",
        ":rename_rules",
        ":scope_filter",
        ":signature_names",
        "//ir:diagnostic",
        "//ir:digests",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:namesakes",
        "//ir:plural",
        "//ir:status_macros",
        "//ir:stored_map",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "illegal_names",
    srcs = ["illegal_names.cc"],
    hdrs = ["illegal_names.h"],
    deps = [
        ":spelling",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "interface",
    srcs = ["interface.cc"],
    hdrs = ["interface.h"],
    deps = [
        ":diagnostic_list",
        "//ir:diagnostic",
        "//ir:entities",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:types",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "leaks",
    srcs = ["leaks.cc"],
    hdrs = ["leaks.h"],
    deps = [
        ":diagnostic_list",
        ":name_search",
        "//ir:attribute",
        "//ir:diagnostic",
        "//ir:entities",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:plural",
        "//ir:source",
        "//ir:utf8",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "legal_names",
    srcs = ["legal_names.cc"],
    hdrs = ["legal_names.h"],
    deps = [
        ":name_profile",
        ":spelling",
        ":taken_names",
        "//ir:ids",
        "//ir:module",
        "//ir:name_allocator",
        "//ir:name_table",
        "//ir:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "legalize",
    srcs = ["legalize.cc"],
    hdrs = ["legalize.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":diagnostic_list",
        ":illegal_names",
        ":interface",
        ":legal_names",
        ":move_to_front",
        ":name_profile",
        ":pass",
        ":renaming",
        ":spelling",
        "//ir:diagnostic",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "//ir:plural",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "meaningless",
    srcs = ["meaningless.cc"],
    hdrs = ["meaningless.h"],
    deps = ["@abseil-cpp//absl/strings:strings"],
)

namekeep_library(
    name = "name_profile",
    srcs = ["name_profile.cc"],
    hdrs = ["name_profile.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:escape",
        "//ir:size_limits",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "nearest_names",
    srcs = ["nearest_names.cc"],
    hdrs = ["nearest_names.h"],
    deps = [
        "//ir:escape",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "rename",
    srcs = ["rename.cc"],
    hdrs = ["rename.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":collisions",
        ":diagnostic_list",
        ":dim_expressions",
        ":exact_rules",
        ":interface",
        ":nearest_names",
        ":pass",
        ":rename_rules",
        ":renaming",
        ":scope_filter",
        ":signature_names",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:size_limits",
        "//ir:status_macros",
        "//ir:utf8",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "rename_regex",
    srcs = ["rename_regex.cc"],
    hdrs = ["rename_regex.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":rename_rules",
        "//ir:escape",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@re2",
    ],
)

namekeep_library(
    name = "renaming",
    srcs = ["renaming.cc"],
    hdrs = ["renaming.h"],
    deps = [
        ":collisions",
        ":definition_faults",
        ":diagnostic_list",
        ":fault",
        ":fault_text",
        ":pass",
        "//ir:array_allocator",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_map",
        "//ir:pending_name",
        "//ir:plural",
        "//ir:size_limits",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "scope_filter",
    srcs = ["scope_filter.cc"],
    hdrs = ["scope_filter.h"],
    deps = [
        ":nearest_names",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:status_macros",
        "//ir:walk",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "spelling",
    srcs = ["spelling.cc"],
    hdrs = ["spelling.h"],
    deps = [
        ":name_profile",
        "//ir:escape",
        "//ir:size_limits",
        "//ir:utf8",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "taken_names",
    hdrs = ["taken_names.h"],
    deps = [
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:name_allocator",
        "//ir:name_map",
    ],
)

namekeep_library(
    name = "rename_rules",
    hdrs = ["rename_rules.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:name_map",
        "//ir:stored_map",
    ],
)

namekeep_library(
    name = "dim_expressions",
    srcs = ["dim_expressions.cc"],
    hdrs = ["dim_expressions.h"],
    deps = [
        ":diagnostic_list",
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:holders",
        "//ir:ids",
        "//ir:module",
        "//ir:name_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "move_to_front",
    hdrs = ["move_to_front.h"],
)

namekeep_library(
    name = "name_search",
    srcs = ["name_search.cc"],
    hdrs = ["name_search.h"],
    deps = ["@abseil-cpp//absl/strings:strings"],
)

namekeep_library(
    name = "signature_names",
    srcs = ["signature_names.cc"],
    hdrs = ["signature_names.h"],
    deps = [
        ":fault",
        "//ir:conventions",
        "//ir:diagnostic",
        "//ir:entities",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:name_map",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "accumulate",
    srcs = ["accumulate.cc"],
    hdrs = ["accumulate.h"],
    deps = [
        ":pass",
        "//ir:diagnostic",
        "//ir:module",
        "//ir:name_map",
    ],
)

namekeep_library(
    name = "dead_code",
    srcs = ["dead_code.cc"],
    hdrs = ["dead_code.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        "//ir:conventions",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:module_access",
        "//ir:plural",
        "//ir:remarks",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "identity_elimination",
    srcs = ["identity_elimination.cc"],
    hdrs = ["identity_elimination.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "//ir:name_map",
        "//ir:plural",
        "//ir:remarks",
        "//ir:scoped_names",
        "//ir:walk",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "readers",
    srcs = ["readers.cc"],
    hdrs = ["readers.h"],
    deps = [
        "//ir:entities",
        "//ir:ids",
        "//ir:module",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

namekeep_library(
    name = "topological_sort",
    srcs = ["topological_sort.cc"],
    hdrs = ["topological_sort.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        ":readers",
        "//ir:cycles",
        "//ir:escape",
        "//ir:ids",
        "//ir:locator",
        "//ir:module",
        "//ir:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
