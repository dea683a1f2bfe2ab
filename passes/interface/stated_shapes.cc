#include "namekeep/passes/interface/stated_shapes.h"

#include <cstddef>
#include <utility>
#include <vector>

namespace namekeep::internal {

using dialects::ForEachSymbol;
using dialects::Size;
using dialects::Sizes;

InputSymbols::InputSymbols(const Module& module, GraphId graph,
                           const dialects::Engine& types) {
  for (const ValueId input : module.inputs(graph)) {
    for (const Size size : types.Of(input).shape.value_or(Sizes())) {
      ForEachSymbol(size, [&](const dialects::Atom& symbol) {
        symbols_.insert(&symbol);
      });
    }
  }
}

bool InputSymbols::Spell(Size size) const {
  bool has_all = true;
  ForEachSymbol(size, [&](const dialects::Atom& symbol) {
    has_all &= symbols_.contains(&symbol);
  });
  return has_all;
}

ShapeRestater::ShapeRestater(Module& module, dialects::SizePool& pool,
                             const dialects::Engine* before,
                             dialects::Engine& after, GraphId graph)
    : module_(module),
      before_(before),
      after_(after),
      stated_(module, pool),
      maker_(module, pool),
      input_symbols_(module, graph, after) {}

Dim ShapeRestater::Restated(const Dim& dim, Size was, Size now, ValueId value) {
  const bool is_affected = after_.Of(value).is_affected;
  const Size stated = stated_.Of(dim);
  const Size bound = after_.stated().Bound(stated);
  // What was false before the edit is mended too, where that is beyond doubt.
  const bool was_false =
      now.is_number() ? !stated.is_unknown() && input_symbols_.Spell(bound)
                      : is_affected && stated.is_number();
  const bool fixes_end =
      rewrites_ && now.is_number() && module_.is_interface(value);
  if (stated == now || (was == now && !was_false && !fixes_end)) return dim;
  const bool is_told = !now.Text().empty();
  if (!is_affected && !is_told && (bound == stated || stated.is_unknown())) {
    return dim;
  }
  if (!is_affected && stated.is_number() && !now.is_number()) return dim;
  // A symbol that no input has is only a name for whatever the size is.
  const bool is_false = !stated.is_unknown() && input_symbols_.Spell(stated);
  if (!rewrites_) {
    has_lost_ |= is_false && is_told;
    return is_false ? Dim() : dim;
  }
  if (is_told || (!is_affected && bound != stated)) {
    return maker_.DimFor(is_told ? now : bound, module_.graph(value));
  }
  return is_false || bound != stated ? Dim() : dim;
}

TypeId ShapeRestater::Restated(TypeId id, ValueId value, int depth) {
  // No inferred type lies deeper.
  constexpr int kMaxContainers = 2;
  if (!id.valid()) return id;
  Type type = module_.type_info(id);
  if (type.inner.valid() && depth < kMaxContainers) {
    const TypeId inner = Restated(type.inner, value, depth + 1);
    return std::exchange(type.inner, inner) == inner ? id
                                                     : module_.InternType(type);
  }
  if (type.kind != TypeKind::kTensor || !type.shape.has_value()) return id;
  std::vector<Dim>& dims = *type.shape;
  const InferredType& now = after_.Of(value);
  const Sizes sizes = now.shape.value_or(Sizes::Repeated(dims.size()));
  if (before_ == nullptr && !now.is_affected) return id;
  Sizes old =
      before_ != nullptr ? before_->Of(value).shape.value_or(Sizes()) : Sizes();
  if (sizes.size() != dims.size()) {
    if (!now.is_affected && old.size() == sizes.size()) return id;
    dims.assign(sizes.size(), Dim());
    old = Sizes();
  }
  for (size_t i = 0; i < dims.size(); ++i) {
    dims[i] = Restated(dims[i], old[i], sizes[i], value);
  }
  return dims == *module_.type_info(id).shape ? id : module_.InternType(type);
}

std::vector<ValueId> ShapeRestater::Run(bool rewrites) {
  rewrites_ = rewrites;
  std::vector<ValueId> poorer;
  std::vector<UseId> outdated;
  for (const ValueId value : module_.value_ids()) {
    if (module_.is_erased(value) ||
        module_.kind(value) == ValueKind::kInitializer) {
      continue;
    }
    const TypeId stated = module_.type(value);
    has_lost_ = false;
    module_.SetType(value, Restated(stated, value));
    if (has_lost_) poorer.push_back(value);
    if (module_.type(value) != stated || module_.source() == nullptr) continue;
    // A file may declare a value again, with more sizes.
    for (const UseId use : module_.uses(value)) {
      const TypeId declared = module_.source()->DeclaredType(use);
      if (module_.kind(use) == UseKind::kDeclaration && declared != stated &&
          Restated(declared, value) != declared) {
        outdated.push_back(use);
      }
    }
  }
  for (const UseId use : outdated) module_.EraseReference(use);
  return poorer;
}

void RestateBehind(Module& module, GraphId graph,
                   const std::vector<ValueId>& changed) {
  if (changed.empty()) return;
  dialects::SizePool pool;
  dialects::Engine after(module, pool);
  for (const ValueId value : changed) after.Affect(value);
  after.InferAll();
  ShapeRestater(module, pool, nullptr, after, graph).Run(/*rewrites=*/true);
}

void SetTypeOfAll(Module& module, ValueId value, TypeId type) {
  module.SetType(value, type);
  for (const ValueId tied : module.tied_values(value)) {
    module.SetType(tied, type);
  }
}

}  // namespace namekeep::internal
