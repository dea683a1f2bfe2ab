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
