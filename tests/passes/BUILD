load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "fix_test",
    srcs = [
        "cleanup_test.cc",
        "name_cases_test.cc",
        "name_check_test.cc",
        "name_fix_property_test.cc",
        "name_fix_test.cc",
        "pipeline_test.cc",
    ],
    deps = [
        "//converters/onnx",
        "//converters/text",
        "//ir:internal",
        "//passes:dead_code",
        "//passes:identity_elimination",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:pass",
        "//passes:pipeline",
        "//passes:topological_sort",
        "//testing",
        "//tests/support:promises",
        "//tests/support:samples",
        "@abseil-cpp//absl/strings:strings",
    ],
)

namekeep_test(
    name = "rename_test",
    srcs = [
        "anonymize_test.cc",
        "autoname_test.cc",
        "legalize_test.cc",
        "rename_test.cc",
        "renaming_property_test.cc",
    ],
    deps = [
        "//ir:escape",
        "//ir:internal",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:legalize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:name_profile",
        "//passes:pass",
        "//passes:rename",
        "//passes:rename_regex",
        "//passes:rename_rules",
        "//support:utf8",
        "//testing",
        "//tests/support:promises",
        "//tests/support:samples",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings:strings",
        "@re2",
    ],
)

namekeep_test(
    name = "library_test",
    srcs = [
        "namer_test.cc",
        "rewriter_test.cc",
    ],
    deps = [
        "//converters/netdef:netdef_text",
        "//converters/onnx",
        "//converters/text",
        "//ir",
        "//names",
        "//passes:pipeline",
        "//passes:rewriter",
        "//testing",
        "//testing:fuzzing",
        "//tests/support:promises",
        "//tests/support:samples",
    ],
)
