# The scripts of the rules here.
exports_files(
    [
        "check_verdict.sh",
        "install.sh",
        "model_action.sh",
        "pack.sh",
    ],
    visibility = ["//:project"],
)

exports_files(
    [
        "cache.sh",
        "environment.txt",
    ],
    visibility = ["//tests:__subpackages__"],
)

# Set by --config=apart; see units.bzl.
config_setting(
    name = "apart",
    define_values = {"namekeep_sources": "apart"},
    visibility = ["//:__subpackages__"],
)

# Set by ./bazelw.
config_setting(
    name = "prefix_has_static_protobuf",
    define_values = {"prefix_has_static_protobuf": "true"},
    visibility = ["//:__subpackages__"],
)
