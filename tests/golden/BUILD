load("@rules_cc//cc:defs.bzl", "cc_test")

cc_test(
    name = "golden",
    size = "small",
    srcs = ["golden.cc"],
    data = glob(["cases/*"]) + ["//cli:namekeep"],
    deps = [
        "//tests/support:scratch_folder",
        "@abseil-cpp//absl/strings:strings",
    ],
)
