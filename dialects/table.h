// The form of a table of operators.

#ifndef NAMEKEEP_DIALECTS_TABLE_H_
#define NAMEKEEP_DIALECTS_TABLE_H_

#include <string_view>

#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::dialects {

// Operators of which the same is true. Lists have blanks between their words,
// and "-" is an operand with no role.
struct Row {
  std::string_view operators;
  Operator facts;
};

struct Dialect {
  std::string_view name;
  absl::Span<const Row> rows;
  // What the operators that may have effects start with; "*" for all.
  std::string_view with_effects;
};

extern const Dialect kAten, kCaffe2, kCanon, kNn, kOnnx, kPrim, kTfl;

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_TABLE_H_
