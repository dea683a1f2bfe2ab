#ifndef NAMEKEEP_PASSES_INTERFACE_INFERRED_TYPES_H_
#define NAMEKEEP_PASSES_INTERFACE_INFERRED_TYPES_H_

#include <cstddef>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Whether a runtime could tell from it what to feed.
bool IsWholeType(const Module& module, TypeId type);

// Works out the types that a file leaves unstated, through regions and
// functions, in time linear in what they depend on. It edits no value.
class InferredTypes {
 public:
  explicit InferredTypes(Module& module);

  // Takes the place of what the file says.
  void Give(ValueId value, TypeId type) { outermost_[value] = type; }

  // Invalid if it cannot be told.
  TypeId Of(ValueId value) { return Resolve(value, outermost_, 0); }

 private:
  using Known = absl::flat_hash_map<ValueId, TypeId>;
  using Types = std::vector<TypeId>;

  TypeId Resolve(ValueId wanted, Known& known, int depth);
  std::vector<ValueId> SourcesOf(ValueId value) const;
  TypeId Derive(ValueId value, const Types& sources, int depth);
  const Types& ResultsOfCall(GraphId function, const Types& operands,
                             int depth);

  Module& module_;
  Known outermost_;
  absl::flat_hash_map<std::string_view, GraphId> functions_;
  std::map<std::pair<GraphId, Types>, Types> calls_;
  size_t steps_left_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_INFERRED_TYPES_H_
