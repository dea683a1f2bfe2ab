load("//bazel:library.bzl", "namekeep_library")

package(default_visibility = ["//:project"])

_NAME_TABLE = [
    "ids.h",
    "name_allocator.h",
    "name_table.h",
    "names/scoped_names.h",
    "size_limits.h",
]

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
        exclude = [
            "escape.h",
            "remedy.h",
        ],
    ),
    deps = [
        ":escape",
        ":name_table",
        "//support:arrays",
        "//support:status_macros",
        "//support:utf8",
    ],
)

# Names without a module, for //names.
namekeep_library(
    name = "name_table",
    srcs = [
        "name_allocator.cc",
        "name_table.cc",
    ],
    hdrs = _NAME_TABLE,
    deps = [
        "//support:arrays",
        "//support:utf8",
    ],
)

# Text for the user. It knows nothing of models, so //support may use it.
namekeep_library(
    name = "escape",
    srcs = [
        "escape.cc",
        "remedy.cc",
    ],
    hdrs = [
        "escape.h",
        "remedy.h",
    ],
    deps = ["//support:utf8"],
)
