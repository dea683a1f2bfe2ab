load("//tests:test.bzl", "namekeep_test")

namekeep_test(
    name = "module_test",
    srcs = ["module_test.cc"],
    deps = [
        "//ir:module",
        "//ir:verifier",
        "//tests/support:modules",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "names_test",
    srcs = ["names_test.cc"],
    deps = [
        "//ir:name_allocator",
        "//ir:name_table",
    ],
)

namekeep_test(
    name = "text_test",
    srcs = ["text_test.cc"],
    deps = [
        "//ir:escape",
        "//ir:locator",
        "//ir:type_text",
        "//tests/support:modules",
    ],
)

namekeep_test(
    name = "verifier_test",
    srcs = ["verifier_test.cc"],
    deps = [
        "//ir:size_limits",
        "//ir:verifier",
        "//tests/support:modules",
        "//tests/support:status_checks",
    ],
)

namekeep_test(
    name = "walk_test",
    srcs = ["walk_test.cc"],
    deps = [
        "//ir:walk",
        "//tests/support:modules",
        "//tests/support:status_checks",
    ],
)
