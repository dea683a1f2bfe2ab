load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = [
    "//:applications",
    "//converters:__subpackages__",
])

namekeep_library(
    name = "file",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "//support:wire",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@abseil-cpp//absl/types:span",
    ],
)
