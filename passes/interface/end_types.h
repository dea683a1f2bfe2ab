#ifndef NAMEKEEP_PASSES_INTERFACE_END_TYPES_H_
#define NAMEKEEP_PASSES_INTERFACE_END_TYPES_H_

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/dialects/inference/engine.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The types for values that are to become inputs or outputs.
class EndTypes {
 public:
  explicit EndTypes(Module& module) : module_(module) {}

  // Takes the place of what the file says. It refuses what contradicts that, or
  // the inference.
  absl::Status Give(ValueId value, std::string_view text);

  // Whether a runtime could tell from its type what to feed or fetch.
  bool IsKnown(ValueId value);
  bool IsOpaque(ValueId value);

  // Gives the values all that is known of their types, unless they are inputs
  // or outputs that have a shape already.
  void State(absl::Span<const ValueId> values);

  // For after an edit of shapes.
  void Forget() { engine_.reset(); }

 private:
  const InferredType& Of(ValueId value);
  InferredType WithRankOfCopies(ValueId value);
  TypeId TypeFor(ValueId value, dialects::TypeMaker& maker);

  Module& module_;
  dialects::SizePool pool_;
  std::vector<std::pair<ValueId, InferredType>> given_;
  std::optional<dialects::Engine> engine_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_END_TYPES_H_
