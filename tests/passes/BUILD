load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "name_cases_test",
    srcs = ["name_cases_test.cc"],
    deps = [
        "//converters/onnx",
        "//ir:verifier",
        "//passes:name_check",
        "//passes:name_fix",
        "//tests/support:modules",
        "//tests/support:name_cases",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "name_check_test",
    srcs = ["name_check_test.cc"],
    deps = [
        "//converters/onnx",
        "//passes:name_check",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "name_fix_property_test",
    srcs = ["name_fix_property_test.cc"],
    deps = [
        "//converters/onnx",
        "//passes:name_fix",
        "//tests/support:plain_binding",
        "//tests/support:plain_model",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "name_fix_test",
    srcs = ["name_fix_test.cc"],
    deps = [
        "//converters/onnx",
        "//ir:size_limits",
        "//ir:verifier",
        "//passes:name_fix",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "pipeline_test",
    srcs = ["pipeline_test.cc"],
    deps = [
        "//passes:name_fix",
        "//passes:pipeline",
        "//tests/support:modules",
        "//tests/support:status_checks",
    ],
)
