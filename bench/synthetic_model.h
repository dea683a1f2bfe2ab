// Large ONNX models whose names have the shapes that are hard for a name pass.

#ifndef NAMEKEEP_BENCH_SYNTHETIC_MODEL_H_
#define NAMEKEEP_BENCH_SYNTHETIC_MODEL_H_

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace namekeep::bench {

// clean:   a chain with long, unique names.
// same:    that chain with one name for all nodes.
// collide: 1,000 node names, and every tenth value redefines an old name.
// scopes:  many sibling regions that capture outer values and share names.
inline constexpr std::array<std::string_view, 4> kShapes = {
    "clean", "same", "collide", "scopes"};

// The bytes of a model with about `nodes` nodes.
absl::StatusOr<std::string> MakeSyntheticModel(std::string_view shape,
                                               size_t nodes);

}  // namespace namekeep::bench

#endif  // NAMEKEEP_BENCH_SYNTHETIC_MODEL_H_
