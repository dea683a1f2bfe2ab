#ifndef NAMEKEEP_PASSES_INTERFACE_STATED_SHAPES_H_
#define NAMEKEEP_PASSES_INTERFACE_STATED_SHAPES_H_

#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "namekeep/dialects/inference/engine.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The symbols in the sizes of a graph's inputs.
class InputSymbols {
 public:
  InputSymbols(const Module& module, GraphId graph,
               const dialects::Engine& types);

  // Whether the size has no others.
  bool Spell(dialects::Size size) const;

 private:
  absl::flat_hash_set<const dialects::Atom*> symbols_;
};

// Brings the shapes that a module states into line with an edit of its inputs.
class ShapeRestater {
 public:
  // The two have inferred the module before and after the edit of `graph`.
  // Without the first, only the values that the edit affects are restated.
  ShapeRestater(Module& module, dialects::SizePool& pool,
                const dialects::Engine* before, dialects::Engine& after,
                GraphId graph);

  // With `rewrites`, each size that has changed is stated anew. Without, those
  // that no longer hold become unknown. Returns the values that lost any which
  // `rewrites` would have stated.
  std::vector<ValueId> Run(bool rewrites);

  Dim DimNamed(std::string_view name, GraphId root) {
    return maker_.DimNamed(name, root);
  }

 private:
  TypeId Restated(TypeId id, ValueId value, int depth = 0);
  Dim Restated(const Dim& dim, dialects::Size was, dialects::Size now,
               ValueId value);

  Module& module_;
  const dialects::Engine* before_;
  dialects::Engine& after_;
  dialects::StatedTypes stated_;
  dialects::TypeMaker maker_;
  InputSymbols input_symbols_;
  bool rewrites_ = false;
  bool has_lost_ = false;
};

// States anew the shapes of the `changed` results, and of all that is computed
// from them.
void RestateBehind(Module& module, GraphId graph,
                   const std::vector<ValueId>& changed);

// Sets it on the values that are tied to this one too.
void SetTypeOfAll(Module& module, ValueId value, TypeId type);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_STATED_SHAPES_H_
