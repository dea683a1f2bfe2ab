#ifndef NAMEKEEP_PASSES_INTERFACE_STATED_SHAPES_H_
#define NAMEKEEP_PASSES_INTERFACE_STATED_SHAPES_H_

#include <vector>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "namekeep/dialects/inference/engine.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Brings the shapes that a module states into line with an edit of its inputs.
class ShapeRestater {
 public:
  // The two have inferred the module before and after the edit, and `inputs`
  // have their new types.
  ShapeRestater(Module& module, dialects::SizePool& pool,
                const dialects::Engine& before, dialects::Engine& after,
                absl::Span<const ValueId> inputs);

  // With `rewrites`, each size that has changed is stated anew. Without, those
  // that no longer hold become unknown. Returns the values that lost any which
  // `rewrites` would have stated.
  std::vector<ValueId> Run(bool rewrites);

  Dim DimNamed(std::string_view name, GraphId root) { return maker_.DimNamed(name, root); }

 private:
  TypeId Restated(TypeId id, ValueId value, int depth = 0);
  Dim Restated(const Dim& dim, dialects::Size was, dialects::Size now, ValueId value);
  bool IsInInputSymbols(dialects::Size size) const;

  Module& module_;
  const dialects::Engine& before_;
  dialects::Engine& after_;
  dialects::StatedTypes stated_;
  dialects::TypeMaker maker_;
  absl::flat_hash_set<const dialects::Atom*> input_symbols_;
  bool rewrites_ = false;
  bool has_lost_ = false;
};

// Sets it on the values that are tied to this one too.
void SetTypeOfAll(Module& module, ValueId value, TypeId type);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_STATED_SHAPES_H_
