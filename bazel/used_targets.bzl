"""The targets that the libraries use in repositories which a consumer may name otherwise.

A WORKSPACE gets an alias for each; `namekeep_library` refuses any other.
"""

visibility("//...")

USED_TARGETS = {
    "abseil-cpp": {
        "absl/algorithm": ["container"],
        "absl/base": ["base", "no_destructor", "prefetch"],
        "absl/container": ["flat_hash_map", "flat_hash_set", "inlined_vector", "node_hash_map", "node_hash_set"],
        "absl/functional": ["function_ref"],
        "absl/hash": ["hash"],
        "absl/numeric": ["bits"],
        "absl/status": ["status", "statusor"],
        "absl/strings": ["str_format", "strings"],
        "absl/types": ["span"],
    },
    "flatbuffers": {"": ["flatbuffers"]},
    "googletest": {"": ["gtest", "gtest_main"]},
    "protobuf": {"": ["protobuf"]},
    "re2": {"": ["re2"]},
}
