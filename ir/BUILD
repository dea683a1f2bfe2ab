load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:project"])

# The IR's public interface. It repeats the headers of the targets below, so that
# a consumer may include them under clang's layering check.
namekeep_library(
    name = "ir",
    hdrs = [
        "attribute.h",
        "diagnostic.h",
        "entities.h",
        "escape.h",
        "ids.h",
        "locator.h",
        "map_recorder.h",
        "module.h",
        "name_allocator.h",
        "name_map.h",
        "name_table.h",
        "size_limits.h",
        "stored_map.h",
        "type_text.h",
        "types.h",
        "verifier.h",
        "walk.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":attribute",
        ":diagnostic",
        ":entities",
        ":escape",
        ":ids",
        ":locator",
        ":map_recorder",
        ":module",
        ":name_allocator",
        ":name_map",
        ":name_table",
        ":size_limits",
        ":stored_map",
        ":type_text",
        ":types",
        ":verifier",
        ":walk",
    ],
)

namekeep_library(
    name = "module",
    srcs = [
        "module_build.cc",
        "module_erase.cc",
        "module_query.cc",
        "module_rewire.cc",
    ],
    hdrs = ["module.h"],
    deps = [
        ":attribute",
        ":conventions",
        ":entities",
        ":escape",
        ":ids",
        ":name_table",
        ":source",
        ":status_macros",
        ":string_arena",
        ":types",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "attribute",
    hdrs = ["attribute.h"],
    deps = [":ids"],
)

namekeep_library(
    name = "conventions",
    hdrs = ["conventions.h"],
    deps = [
        ":diagnostic",
        ":types",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

namekeep_library(
    name = "diagnostic",
    srcs = ["diagnostic.cc"],
    hdrs = ["diagnostic.h"],
    deps = [
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "entities",
    hdrs = ["entities.h"],
    deps = [
        ":attribute",
        ":ids",
        "@abseil-cpp//absl/container:inlined_vector",
    ],
)

namekeep_library(
    name = "escape",
    srcs = ["escape.cc"],
    hdrs = ["escape.h"],
    deps = [
        ":utf8",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "ids",
    hdrs = ["ids.h"],
    deps = [":array_allocator"],
)

namekeep_library(
    name = "locator",
    srcs = ["locator.cc"],
    hdrs = ["locator.h"],
    deps = [
        ":diagnostic",
        ":escape",
        ":ids",
        ":module",
        ":name_map",
        ":utf8",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "module_access",
    hdrs = ["module_access.h"],
    deps = [":module"],
)

namekeep_library(
    name = "name_allocator",
    srcs = ["name_allocator.cc"],
    hdrs = ["name_allocator.h"],
    deps = [
        ":ids",
        ":name_table",
        ":size_limits",
        ":utf8",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "name_map",
    srcs = ["name_map.cc"],
    hdrs = ["name_map.h"],
    deps = [
        ":ids",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

namekeep_library(
    name = "name_table",
    srcs = ["name_table.cc"],
    hdrs = ["name_table.h"],
    deps = [
        ":array_allocator",
        ":ids",
        ":string_arena",
        "@abseil-cpp//absl/base:prefetch",
        "@abseil-cpp//absl/hash:hash",
    ],
)

namekeep_library(
    name = "scoped_names",
    hdrs = ["scoped_names.h"],
    deps = [
        ":array_allocator",
        ":ids",
    ],
)

namekeep_library(
    name = "size_limits",
    hdrs = ["size_limits.h"],
)

namekeep_library(
    name = "source",
    hdrs = ["source.h"],
    deps = [
        ":ids",
        ":name_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
    ],
)

namekeep_library(
    name = "status_macros",
    hdrs = ["status_macros.h"],
    deps = ["@abseil-cpp//absl/status:status"],
)

namekeep_library(
    name = "string_arena",
    srcs = ["string_arena.cc"],
    hdrs = ["string_arena.h"],
    deps = [":array_allocator"],
)

namekeep_library(
    name = "type_text",
    srcs = ["type_text.cc"],
    hdrs = ["type_text.h"],
    deps = [
        ":escape",
        ":ids",
        ":module",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "types",
    srcs = ["types.cc"],
    hdrs = ["types.h"],
    deps = [":ids"],
)

namekeep_library(
    name = "utf8",
    srcs = ["utf8.cc"],
    hdrs = ["utf8.h"],
)

namekeep_library(
    name = "name_rules",
    srcs = ["name_rules.cc"],
    hdrs = ["name_rules.h"],
    deps = [
        ":escape",
        ":locator",
        ":module",
        ":size_limits",
        ":status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "verifier",
    srcs = ["verifier.cc"],
    hdrs = ["verifier.h"],
    deps = [
        ":escape",
        ":locator",
        ":module",
        ":name_rules",
        ":size_limits",
        ":status_macros",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "walk",
    srcs = ["walk.cc"],
    hdrs = ["walk.h"],
    deps = [
        ":ids",
        ":module",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "plural",
    hdrs = ["plural.h"],
    deps = ["@abseil-cpp//absl/strings:strings"],
)

namekeep_library(
    name = "name_listing",
    srcs = ["name_listing.cc"],
    hdrs = ["name_listing.h"],
    deps = [
        ":holders",
        ":ids",
        ":module",
        ":walk",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

namekeep_library(
    name = "array_allocator",
    srcs = ["array_allocator.cc"],
    hdrs = ["array_allocator.h"],
)

namekeep_library(
    name = "cycles",
    srcs = ["cycles.cc"],
    hdrs = ["cycles.h"],
    deps = [
        ":ids",
        ":module",
    ],
)

namekeep_library(
    name = "holders",
    srcs = ["holders.cc"],
    hdrs = ["holders.h"],
    deps = [
        ":attribute",
        ":entities",
        ":escape",
        ":ids",
        ":locator",
        ":module",
        ":module_access",
        ":name_map",
        ":walk",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "map_recorder",
    srcs = ["map_recorder.cc"],
    hdrs = ["map_recorder.h"],
    deps = [
        ":digests",
        ":entities",
        ":holders",
        ":ids",
        ":module",
        ":name_map",
        ":namesakes",
        ":stored_map",
    ],
)

namekeep_library(
    name = "namesakes",
    srcs = ["namesakes.cc"],
    hdrs = ["namesakes.h"],
    deps = [
        ":holders",
        ":ids",
        ":module",
        ":name_map",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

namekeep_library(
    name = "stored_map",
    srcs = ["stored_map.cc"],
    hdrs = ["stored_map.h"],
    deps = [":name_map"],
)

namekeep_library(
    name = "digests",
    srcs = ["digests.cc"],
    hdrs = ["digests.h"],
    deps = [
        ":holders",
        ":ids",
        ":module",
        ":name_map",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "pending_name",
    hdrs = ["pending_name.h"],
    deps = [
        ":ids",
        ":name_table",
    ],
)

namekeep_library(
    name = "module_surgery",
    srcs = ["module_surgery.cc"],
    hdrs = ["module_surgery.h"],
    deps = [
        ":entities",
        ":ids",
        ":module",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

namekeep_library(
    name = "remarks",
    hdrs = ["remarks.h"],
    deps = [":diagnostic"],
)
