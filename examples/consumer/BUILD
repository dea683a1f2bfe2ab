load("@namekeep//bazel:defs.bzl", "namekeep_check_test", "namekeep_fix")
load("@rules_cc//cc:defs.bzl", "cc_binary")

# The library: a pipeline with a pass and a name generator of our own.
cc_binary(
    name = "tidy_model",
    srcs = ["tidy_model.cc"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@namekeep//converters/onnx",
        "@namekeep//ir",
        "@namekeep//passes:name_fix",
        "@namekeep//passes:name_generator",
        "@namekeep//passes:pass",
        "@namekeep//passes:pipeline",
    ],
)

# Stands for an exporter that gives two layers the same names.
cc_binary(
    name = "export_model",
    srcs = ["export_model.cc"],
    deps = [
        "@namekeep//converters/onnx",
        "@namekeep//ir",
    ],
)

genrule(
    name = "exported",
    outs = ["net.onnx"],
    cmd = "$(execpath :export_model) $@",
    tools = [":export_model"],
)

# The rules: repair the model in the build, and test the result.
namekeep_fix(
    name = "fixed",
    srcs = ["net.onnx"],
)

namekeep_check_test(
    name = "names_test",
    size = "small",
    srcs = [":fixed"],
    strict = True,
)
