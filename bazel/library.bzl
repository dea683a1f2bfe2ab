"""The rule for this project's libraries."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def namekeep_library(name, **kwargs):
    """A cc_library whose headers are included as "namekeep/PACKAGE/FILE.h"."""
    cc_library(
        name = name,
        include_prefix = "namekeep/" + native.package_name(),
        strip_include_prefix = "/" + native.package_name(),
        **kwargs
    )
