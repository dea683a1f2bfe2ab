load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:project"])

namekeep_library(
    name = "status_macros",
    hdrs = ["status_macros.h"],
    deps = [
        "@abseil-cpp//absl/status:status",
    ],
)

namekeep_library(
    name = "arrays",
    srcs = glob(["arrays/*.cc"]),
    hdrs = glob(["arrays/*.h"]),
)

# Apart from :text, since //ir:escape needs it.
namekeep_library(
    name = "utf8",
    srcs = ["text/utf8.cc"],
    hdrs = [
        "text/plural.h",
        "text/utf8.h",
    ],
    deps = [
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "text",
    srcs = [
        "text/csv.cc",
        "text/name_search.cc",
        "text/nearest_names.cc",
        "text/text_file.cc",
        "text/text_place.cc",
        "text/unicode.cc",
    ],
    hdrs = [
        "text/csv.h",
        "text/lfs_pointer.h",
        "text/name_search.h",
        "text/nearest_names.h",
        "text/text_file.h",
        "text/text_place.h",
        "text/unicode.h",
    ],
    deps = [
        ":status_macros",
        ":utf8",
        "//ir:escape",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "json",
    srcs = ["text/json_cursor.cc"],
    hdrs = ["text/json_cursor.h"],
    deps = [
        ":text",
        ":utf8",
        "//ir:escape",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/strings:strings",
        "@nlohmann_json//:json",
    ],
)

namekeep_library(
    name = "file",
    srcs = glob(["file/*.cc"]),
    hdrs = glob(["file/*.h"]),
    deps = [
        ":status_macros",
        "//ir:escape",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_library(
    name = "wire",
    srcs = glob(["wire/*.cc"]),
    hdrs = glob(["wire/*.h"]),
    deps = [
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

namekeep_library(
    name = "ordered_work",
    srcs = ["ordered_work.cc"],
    hdrs = ["ordered_work.h"],
    linkopts = ["-pthread"],
    deps = [
        "@abseil-cpp//absl/functional:function_ref",
    ],
)
