#include "namekeep/passes/interface/stated_shapes.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/core/module_surgery.h"

namespace namekeep::internal {

using dialects::ForEachSymbol;
using dialects::Size;
using dialects::Sizes;

ShapeRestater::ShapeRestater(Module& module, dialects::SizePool& pool,
                             const dialects::Engine& before,
                             dialects::Engine& after,
                             absl::Span<const ValueId> inputs)
    : module_(module),
      before_(before),
      after_(after),
      stated_(module, pool),
      maker_(module, pool) {
  for (const ValueId input : inputs) {
    for (const Size size : after.Of(input).shape.value_or(Sizes())) {
      ForEachSymbol(size, [&](const dialects::Atom& symbol) { input_symbols_.insert(&symbol); });
    }
  }
}

bool ShapeRestater::IsInInputSymbols(Size size) const {
  bool are_all = true;
  ForEachSymbol(size, [&](const dialects::Atom& symbol) {
    are_all &= input_symbols_.contains(&symbol);
  });
  return are_all;
}

Dim ShapeRestater::Restated(const Dim& dim, Size was, Size now, ValueId value) {
  const bool is_affected = after_.Of(value).is_affected;
  const Size stated = stated_.Of(dim);
  const Size bound = after_.stated().Bound(stated);
  // What was false before the edit is mended too, where that is beyond doubt.
  const bool was_false = now.is_number()
                             ? !stated.is_unknown() && IsInInputSymbols(bound)
                             : is_affected && stated.is_number();
  if (stated == now || (was == now && !was_false)) return dim;
  const bool is_told = !now.Text().empty();
  if (!is_affected && !is_told && (bound == stated || stated.is_unknown())) return dim;
  if (!is_affected && stated.is_number() && !now.is_number()) return dim;
  // A symbol that no input has is only a name for whatever the size is.
  const bool is_false = !stated.is_unknown() && IsInInputSymbols(stated);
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
    return std::exchange(type.inner, inner) == inner ? id : module_.InternType(type);
  }
  if (type.kind != TypeKind::kTensor || !type.shape.has_value()) return id;
  std::vector<Dim>& dims = *type.shape;
  const InferredType& now = after_.Of(value);
  const Sizes sizes = now.shape.value_or(Sizes::Repeated(dims.size()));
  Sizes old = before_.Of(value).shape.value_or(Sizes());
  if (sizes.size() != dims.size()) {
    if (!now.is_affected) return id;
    dims.assign(sizes.size(), Dim());
    old = Sizes();
  }
  for (size_t i = 0; i < dims.size(); ++i) dims[i] = Restated(dims[i], old[i], sizes[i], value);
  return dims == *module_.type_info(id).shape ? id : module_.InternType(type);
}

std::vector<ValueId> ShapeRestater::Run(bool rewrites) {
  rewrites_ = rewrites;
  std::vector<ValueId> poorer;
  std::vector<UseId> outdated;
  for (const ValueId value : module_.value_ids()) {
    if (module_.is_erased(value) || module_.kind(value) == ValueKind::kInitializer) continue;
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
  for (const UseId use : outdated) ModuleSurgery::DropUse(module_, use);
  return poorer;
}

void SetTypeOfAll(Module& module, ValueId value, TypeId type) {
  module.SetType(value, type);
  for (const ValueId tied : module.tied_values(value)) module.SetType(tied, type);
}

}  // namespace namekeep::internal
