# The archive has no build file. Only the parser is built.

load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "libyaml",
    srcs = ["src/%s.c" % part for part in [
        "api",
        "parser",
        "reader",
        "scanner",
    ]] + ["src/yaml_private.h"],
    hdrs = ["include/yaml.h"],
    includes = ["include"],
    # `configure` would define these, for calls that namekeep never makes.
    local_defines = ["YAML_VERSION_%s=0" % part for part in [
        "MAJOR",
        "MINOR",
        "PATCH",
        "STRING",
    ]],
    visibility = ["//visibility:public"],
)
