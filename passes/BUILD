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
    deps = ["//ir:internal"],
)

namekeep_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        ":shared",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
    ],
)

namekeep_library(
    name = "rewriter",
    srcs = glob(["rewriting/*"]),
    hdrs = [
        "node_builder.h",
        "node_ref.h",
        "node_replacer.h",
        "rewriter.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":pass",
        ":shared",
        "//dialects",
        "//dialects:engine",
        "//dialects:inference",
        "//dialects:rules",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "shared",
    srcs = glob([
        "analysis/*.cc",
        "report/*.cc",
        "text/*.cc",
    ]),
    hdrs = glob([
        "analysis/*.h",
        "report/*.h",
        "text/*.h",
    ]),
    deps = [
        ":pass",
        "//dialects",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
        "//support:wire",
    ],
)

namekeep_library(
    name = "faults",
    srcs = glob(
        ["check/*.cc"],
        exclude = [
            "check/name_*",
            "check/added_errors.cc",
        ],
    ),
    hdrs = glob(
        ["check/*.h"],
        exclude = ["check/added_errors.h"],
    ),
    deps = [
        ":name_profile",
        ":shared",
        "//dialects",
        "//ir:escape",
        "//ir:internal",
        "//names:core",
        "//support:arrays",
        "//support:utf8",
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
        "//names:core",
    ],
)

namekeep_library(
    name = "name_profile",
    srcs = ["name_profile.cc"],
    hdrs = ["name_profile.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//ir:escape",
        "//ir:name_table",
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
        ":shared",
        "//dialects",
        "//dialects:engine",
        "//ir:escape",
        "//ir:internal",
        "//names:core",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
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
        ":shared",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "rename",
    srcs = [
        "rename/dim_expressions.cc",
        "rename/dim_expressions.h",
        "rename/exact_rules.cc",
        "rename/exact_rules.h",
        "rename/function_names.cc",
        "rename/function_names.h",
        "rename/map_texts.cc",
        "rename/map_texts.h",
        "rename/rename.cc",
        "rename/scope_filter.cc",
        "rename/scope_filter.h",
        "rename/slots.cc",
        "rename/slots.h",
    ],
    hdrs = ["rename.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":pass",
        ":rename_rules",
        ":renaming",
        ":shared",
        "//dialects",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "rename_rules",
    hdrs = ["rename_rules.h"],
    visibility = ["//visibility:public"],
    deps = ["//ir:internal"],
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
        "@re2",
    ],
)

namekeep_library(
    name = "legalize",
    srcs = ["rename/legalize.cc"],
    hdrs = ["legalize.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":name_profile",
        ":pass",
        ":renaming",
        ":shared",
        "//ir:internal",
        "//names:core",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "autoname",
    srcs = glob(["autoname/*"]),
    hdrs = ["autoname.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        ":renaming",
        ":shared",
        "//dialects",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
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
        ":shared",
        "//dialects",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "//support:wire",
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
        ":shared",
        "//dialects",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "interface",
    srcs = glob(["interface/*"]),
    hdrs = [
        "cut.h",
        "interface.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":pass",
        ":shared",
        "//dialects",
        "//dialects:engine",
        "//dialects:rules",
        "//ir:escape",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "//support:wire",
    ],
)

namekeep_library(
    name = "identity_elimination",
    srcs = ["cleanup/identity_elimination.cc"],
    hdrs = ["identity_elimination.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":pass",
        ":rewriter",
        "//ir:internal",
        "//support:status_macros",
        "//support:utf8",
    ],
)

namekeep_library(
    name = "topological_sort",
    srcs = ["cleanup/topological_sort.cc"],
    hdrs = ["topological_sort.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":faults",
        ":pass",
        ":shared",
        "//ir:escape",
        "//ir:internal",
        "//support:status_macros",
    ],
)

namekeep_library(
    name = "added_errors",
    srcs = ["check/added_errors.cc"],
    hdrs = ["check/added_errors.h"],
    visibility = ["//:project"],
    deps = [
        ":faults",
        ":name_check",
        "//ir:internal",
        "//support:status_macros",
    ],
)

namekeep_library(
    name = "normalize",
    srcs = glob(
        ["normal/*"],
        exclude = [
            "normal/facts.*",
            "normal/needs.h",
            "normal/reals.cc",
        ],
    ),
    hdrs = ["normalize.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":normal_facts",
        ":pass",
        ":rewriter",
        ":shared",
        "//dialects",
        "//dialects:inference",
        "//dialects:rules",
        "//ir:internal",
        "//support:arrays",
        "//support:status_macros",
    ],
)

namekeep_library(
    name = "normal_facts",
    srcs = [
        "normal/facts.cc",
        "normal/reals.cc",
    ],
    hdrs = [
        "normal/facts.h",
        "normal/needs.h",
    ],
    deps = [
        ":shared",
        "//dialects",
        "//dialects:inference",
        "//dialects:quantization",
        "//dialects:rules",
        "//ir:internal",
    ],
)
