load("@rules_cc//cc:defs.bzl", "cc_binary")

# A file format of our own. It links all of namekeep, so it is built only on request.
cc_binary(
    name = "own_format",
    srcs = ["steps.cc"],
    tags = ["manual"],
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@namekeep//api",
        "@namekeep//converters:format",
        "@namekeep//converters:formats",
        "@namekeep//ir",
    ],
)
