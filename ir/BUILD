load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:project"])

# It repeats the public headers of the targets below, so that a consumer may include
# them under clang's layering check.
namekeep_library(
    name = "ir",
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        ":escape",
        ":internal",
    ],
)

# The same, with what only this project's layers may use.
namekeep_library(
    name = "internal",
    srcs = glob(["*/*.cc"]),
    hdrs = glob(
        ["**/*.h"],
        exclude = ["escape.h"],
    ),
    deps = [
        ":escape",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
        "//support:wire",
        "@abseil-cpp//absl/base:prefetch",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/hash:hash",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)

# It knows nothing of models, so //support may use it.
namekeep_library(
    name = "escape",
    srcs = ["escape.cc"],
    hdrs = ["escape.h"],
    deps = [
        "//support:utf8",
        "@abseil-cpp//absl/strings:str_format",
        "@abseil-cpp//absl/strings:strings",
    ],
)
