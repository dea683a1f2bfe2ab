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
        "//converters:format",
        "//ir:escape",
        "//ir:internal",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
        "//support:wire",
    ],
)
