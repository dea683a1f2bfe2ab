load("@rules_cc//cc:defs.bzl", "cc_library")
load("//bazel:library.bzl", "namekeep_library")

namekeep_library(
    name = "api",
    srcs = glob([
        "*/*.cc",
        "*/*.h",
    ]),
    hdrs = glob(["*.h"]),
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        ":page_template",
        "//converters:format",
        "//converters:formats",
        "//converters/dot",
        "//converters/file",
        "//converters/names:map_file",
        "//converters/names:remap",
        "//converters/netdef:netdef_text",
        "//converters/safetensors",
        "//converters/tflite",
        "//dialects",
        "//dialects:inference",
        "//dialects:quantization",
        "//dialects:rules",
        "//ir:escape",
        "//ir:internal",
        "//lowering:canon_to_onnx",
        "//lowering:keep_entry",
        "//lowering:nn_to_canon",
        "//lowering:tfl_to_nn",
        "//lowering:tfl_to_onnx",
        "//matching:diff",
        "//matching:restore",
        "//passes:added_errors",
        "//passes:anonymize",
        "//passes:autoname",
        "//passes:dead_code",
        "//passes:faults",
        "//passes:identity_elimination",
        "//passes:interface",
        "//passes:legalize",
        "//passes:name_check",
        "//passes:name_fix",
        "//passes:name_profile",
        "//passes:normalize",
        "//passes:pass",
        "//passes:pipeline",
        "//passes:rename",
        "//passes:rename_regex",
        "//passes:shared",
        "//passes:topological_sort",
        "//support:arrays",
        "//support:file",
        "//support:status_macros",
        "//support:text",
        "//support:utf8",
    ],
)

genrule(
    name = "page_source",
    srcs = [
        "page/page.html",
        "page/page.js",
    ],
    outs = ["page_template.cc"],
    cmd = "{ echo -n 'namespace namekeep::internal { extern const char kPageTemplate[] = R\"page('; " +
          "sed '/<script id=\"code\">/r $(location page/page.js)' $(location page/page.html); " +
          "echo ')page\"; }'; } >$@",
    visibility = ["//visibility:private"],
)

cc_library(
    name = "page_template",
    srcs = [":page_source"],
    linkstatic = True,
    visibility = ["//visibility:private"],
)
