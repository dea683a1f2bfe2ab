# Dependencies from an installed prefix, as ./bazelw sets it up.
# MODULE.bazel gives the same labels from the upstream sources.
workspace(name = "namekeep")

load("//bazel:prefix.bzl", "prefix_dependencies")

prefix_dependencies()
