# The C++ runtime alone. Upstream's build needs the rules of other languages,
# which take several more steps in a WORKSPACE.

load("@rules_cc//cc:defs.bzl", "cc_library")

FOLDERS = [
    "src/google/protobuf/",
    "src/google/protobuf/io/",
    "src/google/protobuf/stubs/",
]

cc_library(
    name = "protobuf",
    srcs = ["third_party/utf8_range/utf8_range.c"] + glob(
        [folder + "*.cc" for folder in FOLDERS],
        exclude = [
            "**/*benchmark*",
            "**/*test*",
            "**/*_opt_out.cc",
            "**/gzip_stream.cc",
        ],
    ),
    copts = ["-w"],
    includes = [
        "src",
        "third_party/utf8_range",
    ],
    linkopts = ["-pthread"],
    textual_hdrs = glob(
        [
            folder + pattern
            for folder in FOLDERS + ["third_party/utf8_range/"]
            for pattern in ("*.h", "*.inc")
        ],
        allow_empty = True,
    ),
    visibility = ["//visibility:public"],
    deps = ["@abseil-cpp//absl/" + target for target in [
        "algorithm:container",
        "base:dynamic_annotations",
        "base:no_destructor",
        "base:prefetch",
        "cleanup",
        "container:btree",
        "container:flat_hash_map",
        "container:flat_hash_set",
        "container:layout",
        "container:node_hash_map",
        "container:node_hash_set",
        "debugging:leak_check",
        "functional:function_ref",
        "functional:overload",
        "hash",
        "log:absl_check",
        "log:absl_log",
        "log:die_if_null",
        "memory",
        "numeric:bits",
        "random",
        "status",
        "status:statusor",
        "strings",
        "strings:cord",
        "strings:internal",
        "strings:str_format",
        "synchronization",
        "time",
        "types:optional",
        "types:span",
        "types:variant",
        "utility",
    ]],
)
