load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "ir_test",
    srcs = glob(["*.cc"]),
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//testing",
        "//tests/support:promises",
    ],
)
