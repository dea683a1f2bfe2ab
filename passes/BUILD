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
        "//ir:internal",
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
        ":report",
        "//ir:escape",
        "//ir:internal",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "analysis",
    srcs = glob(["analysis/*.cc"]),
    hdrs = glob(["analysis/*.h"]),
    deps = [
        "//ir:internal",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "report",
    srcs = glob(["report/*.cc"]),
    hdrs = glob(["report/*.h"]),
    deps = [
        ":pass",
        "//ir:escape",
        "//ir:internal",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "faults",
    srcs = [
        "check/data_faults.cc",
        "check/definition_faults.cc",
        "check/fault_text.cc",
        "check/illegal_names.cc",
        "check/readings.cc",
        "check/signature_names.cc",
        "check/spelling.cc",
        "check/use_faults.cc",
    ],
    hdrs = [
        "check/data_faults.h",
        "check/definition_faults.h",
        "check/fault.h",
        "check/fault_text.h",
        "check/illegal_names.h",
        "check/readings.h",
        "check/signature_names.h",
        "check/spelling.h",
        "check/use_faults.h",
    ],
    deps = [
        ":analysis",
        ":name_profile",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "name_check",
    srcs = ["check/name_check.cc"],
    hdrs = ["name_check.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":name_profile",
        "//ir:internal",
        "//support:arrays",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

namekeep_library(
    name = "name_profile",
    srcs = ["check/name_profile.cc"],
    hdrs = ["name_profile.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:escape",
        "//ir:internal",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "name_fix",
    srcs = [
        "fix/annotations.cc",
        "fix/annotations.h",
        "fix/name_fix.cc",
        "fix/rebinding.cc",
        "fix/rebinding.h",
        "fix/unique_names.cc",
        "fix/unique_names.h",
    ],
    hdrs = ["name_fix.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":name_generator",
        ":pass",
        ":report",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "name_generator",
    srcs = ["fix/name_generator.cc"],
    hdrs = ["name_generator.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:internal",
        "//support:utf8",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "renaming",
    srcs = [
        "rename/collisions.cc",
        "rename/renaming.cc",
    ],
    hdrs = [
        "rename/collisions.h",
        "rename/renaming.h",
        "rename/taken_names.h",
    ],
    deps = [
        ":faults",
        ":pass",
        ":report",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "rename",
    srcs = [
        "rename/dim_expressions.cc",
        "rename/dim_expressions.h",
        "rename/exact_rules.cc",
        "rename/exact_rules.h",
        "rename/map_texts.cc",
        "rename/map_texts.h",
        "rename/rename.cc",
        "rename/scope_filter.cc",
        "rename/scope_filter.h",
    ],
    hdrs = ["rename.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":pass",
        ":rename_rules",
        ":renaming",
        ":report",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "rename_rules",
    hdrs = ["rename_rules.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:internal",
    ],
)

namekeep_library(
    name = "rename_regex",
    srcs = ["rename/rename_regex.cc"],
    hdrs = ["rename_regex.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":rename_rules",
        "//ir:escape",
        "//ir:internal",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@re2",
    ],
)

namekeep_library(
    name = "legalize",
    srcs = [
        "rename/legal_names.cc",
        "rename/legal_names.h",
        "rename/legalize.cc",
    ],
    hdrs = ["legalize.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":name_profile",
        ":pass",
        ":renaming",
        ":report",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "autoname",
    srcs = [
        "rename/autoname.cc",
        "rename/derived_names.cc",
        "rename/derived_names.h",
        "rename/serial_names.cc",
        "rename/serial_names.h",
    ],
    hdrs = ["autoname.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":analysis",
        ":pass",
        ":renaming",
        ":report",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "anonymize",
    srcs = [
        "rename/anonymize.cc",
        "rename/leaks.cc",
        "rename/leaks.h",
    ],
    hdrs = ["anonymize.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        ":renaming",
        ":report",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "dead_code",
    srcs = ["cleanup/dead_code.cc"],
    hdrs = ["dead_code.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":pass",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "identity_elimination",
    srcs = ["cleanup/identity_elimination.cc"],
    hdrs = ["identity_elimination.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":pass",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "topological_sort",
    srcs = ["cleanup/topological_sort.cc"],
    hdrs = ["topological_sort.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":analysis",
        ":faults",
        ":pass",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)
