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
        "//passes:name_fix",
        "//tests/support:fix_promises",
        "//tests/support:plain_model",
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

namekeep_test(
    name = "anonymize_test",
    srcs = ["anonymize_test.cc"],
    deps = [
        "//ir:diagnostic",
        "//passes:anonymize",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:round_trip",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "autoname_test",
    srcs = ["autoname_test.cc"],
    deps = [
        "//ir:module",
        "//passes:autoname",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:round_trip",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "legalize_test",
    srcs = ["legalize_test.cc"],
    deps = [
        "//ir:diagnostic",
        "//ir:escape",
        "//ir:module",
        "//ir:utf8",
        "//passes:legalize",
        "//passes:name_check",
        "//passes:name_profile",
        "//passes:pass",
        "//tests/support:modules",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@re2",
    ],
)

namekeep_test(
    name = "rename_test",
    srcs = ["rename_test.cc"],
    deps = [
        "//ir:diagnostic",
        "//ir:name_map",
        "//ir:size_limits",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_regex",
        "//passes:rename_rules",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:round_trip",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "renaming_property_test",
    srcs = ["renaming_property_test.cc"],
    deps = [
        "//ir:diagnostic",
        "//passes:name_fix",
        "//passes:rename",
        "//passes:rename_rules",
        "//tests/support:modules",
        "//tests/support:name_cases",
        "//tests/support:plain_binding",
        "//tests/support:plain_model",
        "//tests/support:renaming_promises",
        "//tests/support:round_trip",
        "//tests/support:status_checks",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "cleanup_test",
    srcs = ["cleanup_test.cc"],
    deps = [
        "//converters/text",
        "//ir:diagnostic",
        "//ir:module",
        "//passes:dead_code",
        "//passes:identity_elimination",
        "//passes:pass",
        "//passes:topological_sort",
        "//tests/support:modules",
        "//tests/support:onnx_bytes",
        "//tests/support:round_trip",
        "//tests/support:status_checks",
    ],
)
