#include "namekeep/dialects/inference/stated_types.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "namekeep/dialects/rules/control.h"
#include "namekeep/dialects/sizes/arithmetic.h"
#include "namekeep/dialects/sizes/size_text.h"
#include "namekeep/ir/size_limits.h"

namespace namekeep::dialects {

const InferredType& StatedTypes::Of(TypeId type) {
  const auto [entry, is_new] = types_.try_emplace(type);
  if (is_new) entry->second = Convert(type);
  return entry->second;
}

Size StatedTypes::Of(const Dim& dim) {
  if (dim.size.has_value()) return *dim.size >= 0 ? *dim.size : Size();
  if (!dim.symbol.valid()) return {};
  const auto [entry, is_new] = sizes_.try_emplace(dim.symbol);
  if (is_new) {
    const Size size = ParseSize(module_.name(dim.symbol), pool_);
    dims_.try_emplace({module_.graph(dim.symbol), size.polynomial()},
                      dim.symbol);
    entry->second = Bound(size);
  }
  return entry->second;
}

Dim StatedTypes::KnownDim(Size size, GraphId root) const {
  if (size.polynomial() == nullptr) return {size.number(), DimId()};
  const auto found = dims_.find({root, size.polynomial()});
  return found != dims_.end() ? Dim::Symbolic(found->second) : Dim();
}

InferredType StatedTypes::Convert(TypeId id) {
  InferredType result;
  TypeId inner = id;
  const auto is_kind = [&](TypeKind kind) {
    return inner.valid() && module_.type_info(inner).kind == kind;
  };
  const auto unwrap = [&](TypeKind kind) {
    const bool is_wrapped = is_kind(kind);
    if (is_wrapped) inner = module_.type_info(inner).inner;
    return is_wrapped;
  };
  result.in_optional = unwrap(TypeKind::kOptional);
  result.in_sequence = unwrap(TypeKind::kSequence);
  if (is_kind(TypeKind::kMap)) {
    result.map_key = module_.type_info(inner).element;
  }
  unwrap(TypeKind::kMap);
  if (!inner.valid()) return result;
  if (!is_kind(TypeKind::kTensor)) {
    result = InferredType();
    result.as_stated = id;
    return result;
  }
  const Type& type = module_.type_info(inner);
  result.element = type.element;
  if (type.shape.has_value() && type.shape->size() <= kMaxRank) {
    result.shape.emplace();
    for (const Dim& dim : *type.shape) {
      const Size size = Of(dim);
      result.shape->Add(size.number().value_or(0) >= 0 ? size : Size());
    }
  }
  return result;
}

TypeMaker::TypeMaker(Module& module, SizePool& pool)
    : module_(module), stated_(module, pool) {
  for (const DimId dim : module.dim_ids()) {
    stated_.Of(Dim::Symbolic(dim));
    by_name_.try_emplace({module.graph(dim), module.name(dim)}, dim);
  }
}

Dim TypeMaker::DimNamed(std::string_view name, GraphId root) {
  if (name.empty() || !module_.rules().dims_have_names) return {};
  const auto found = by_name_.find(std::pair(root, name));
  if (found != by_name_.end()) return Dim::Symbolic(found->second);
  const DimId dim = module_.AddDim(root, name);
  by_name_[{root, module_.name(dim)}] = dim;
  stated_.Of(Dim::Symbolic(dim));
  return Dim::Symbolic(dim);
}

Dim TypeMaker::DimFor(Size size, GraphId graph) {
  const GraphId root = module_.root_graph(graph);
  if (size.is_number()) return Dim::Fixed(*size.number());
  if (!module_.rules().dims_have_names || root != module_.main_graph()) {
    return {};
  }
  if (const Dim known = stated_.KnownDim(size, root); known.symbol.valid()) {
    return known;
  }
  const std::string text = size.Text();
  if (text.size() > kMaxNameBytes) return {};
  // A name that is not read back as that size would say something else.
  DimNamed(text, root);
  return stated_.KnownDim(size, root);
}

TypeId TypeMaker::TypeFor(const InferredType& type, GraphId graph) {
  if (type.as_stated.valid()) return type.as_stated;
  if (type.element == ElementType::kUnknown) return {};
  Type tensor;
  tensor.element = type.element;
  if (type.shape.has_value()) {
    tensor.shape.emplace().reserve(type.shape->size());
    for (const Size size : *type.shape) {
      tensor.shape->push_back(DimFor(size, graph));
    }
  }
  TypeId id = module_.InternType(tensor);
  const auto wrap = [&](TypeKind kind, ElementType key) {
    id = module_.InternType({kind, key, std::nullopt, id});
  };
  if (type.map_key != ElementType::kUnknown) wrap(TypeKind::kMap, type.map_key);
  if (type.in_sequence) wrap(TypeKind::kSequence, ElementType::kUnknown);
  if (type.in_optional) wrap(TypeKind::kOptional, ElementType::kUnknown);
  return id;
}

InferredType EitherType(const InferredType& a, const InferredType& b) {
  const auto is_empty = [](const InferredType& type) {
    return type.members != nullptr && type.members->empty();
  };
  // The two have one element type, or the model is not valid.
  const bool is_first_known =
      a.element != ElementType::kUnknown || a.as_stated.valid();
  InferredType either = WithShape(
      is_first_known ? a : b, is_empty(a)   ? b.shape
                              : is_empty(b) ? a.shape
                                            : EitherShape(a.shape, b.shape));
  if (is_first_known && b.element != ElementType::kUnknown &&
      (a.element != b.element || a.in_sequence != b.in_sequence)) {
    either = InferredType();
  }
  // A loop may take an optional value and give a plain one, or the reverse.
  if (a.in_optional != b.in_optional) either.element = ElementType::kUnknown;
  either.is_affected = a.is_affected || b.is_affected;
  either.mark = a.mark;
  if (a.members == b.members) either.members = a.members;
  if (!either.shape.has_value() || !either.shape->Numbers().has_value()) {
    return either;
  }
  if (a.data == b.data) either.data = a.data;
  if (a.elements != nullptr && b.elements != nullptr &&
      a.elements->size() == b.elements->size()) {
    Elements common = *a.elements;
    for (size_t i = 0; i < common.size(); ++i) {
      const Element& other = (*b.elements)[i];
      if (common[i].whole != other.whole) common[i].whole = Size();
      if (common[i].real != other.real) common[i].real.reset();
    }
    either.elements = std::make_shared<const Elements>(std::move(common));
  }
  return either;
}

}  // namespace namekeep::dialects
