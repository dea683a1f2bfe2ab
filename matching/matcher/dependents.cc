#include "namekeep/matching/matcher/dependents.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/entities.h"
#include "namekeep/matching/matcher/fingerprint.h"

namespace namekeep::matching {
namespace {

class DependentPairer {
 public:
  DependentPairer(const Module& a, const Module& b, Pairing& pairing)
      : a_(a), b_(b), pairing_(pairing) {}

  void OfValue(ValueId ours, ValueId theirs) {
    OfTypes(a_.type(ours), b_.type(theirs));
    OfTensors(a_.data(ours), b_.data(theirs));
  }

  void OfNode(NodeId ours, NodeId theirs) {
    for (const AttributeId id : a_.attributes(ours)) {
      const AttributeValue& value = a_.attribute_value(id);
      Zip<TensorId>(value, theirs, id,
                    [&](TensorId x, TensorId y) { OfTensors(x, y); });
      Zip<TypeId>(value, theirs, id,
                  [&](TypeId x, TypeId y) { OfTypes(x, y); });
    }
  }

  // A symbol that stands opposite two others is evidence for neither.
  void DropContestedDims() {
    for (const DimId dim : contested_) {
      if (pairing_.dims.second(dim).valid()) pairing_.dims.Remove(dim);
    }
  }

 private:
  template <typename T, typename Visit>
  void Zip(const AttributeValue& ours, NodeId other, AttributeId id,
           const Visit& visit) {
    const auto items = [](const AttributeValue* value) -> absl::Span<const T> {
      if (const auto* one = std::get_if<T>(value)) return {one, 1};
      if (const auto* many = std::get_if<std::vector<T>>(value)) return *many;
      return {};
    };
    const absl::Span<const T> left = items(&ours);
    const absl::Span<const T> right =
        items(left.empty() ? nullptr
                           : b_.FindAttribute(other, a_.attribute_name(id)));
    for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
      visit(left[i], right[i]);
    }
  }

  void OfTypes(TypeId ours, TypeId theirs) {
    if (!ours.valid() ||
        std::exchange(last_partners_.Grow(ours), theirs) == theirs) {
      return;
    }
    ForEachSymbolPair(a_, ours, b_, theirs, [&](DimId x, DimId y) {
      if (pairing_.dims.Add(x, y) || pairing_.dims.ArePartners(x, y)) return;
      contested_.push_back(x);
      contested_.push_back(pairing_.dims.first(y));
    });
  }

  void OfTensors(TensorId ours, TensorId theirs) {
    if (!pairing_.tensors.Add(ours, theirs)) return;
    pairing_.tensors.Add(a_.tensor(ours).sparse_values,
                         b_.tensor(theirs).sparse_values);
    pairing_.tensors.Add(a_.tensor(ours).sparse_indices,
                         b_.tensor(theirs).sparse_indices);
  }

  const Module& a_;
  const Module& b_;
  Pairing& pairing_;
  IdVector<TypeId, TypeId> last_partners_;
  std::vector<DimId> contested_;
};

template <typename IdType>
void PairRestInOrder(IdRange<IdType> ours, IdRange<IdType> theirs,
                     Pairs<IdType>& pairs) {
  std::vector<IdType> left;
  std::vector<IdType> right;
  for (const IdType id : ours) {
    if (!pairs.second(id).valid()) left.push_back(id);
  }
  for (const IdType id : theirs) {
    if (!pairs.first(id).valid()) right.push_back(id);
  }
  if (left.size() == right.size()) pairs.AddInOrder(left, right);
}

// Keys in order within their graph, and ends by what they stand for.
void PairSignatures(const Module& a, const Module& b, Pairing& pairing) {
  using Place = std::tuple<SignatureRole, GraphId, SignatureId, ValueId>;
  absl::flat_hash_map<Place, std::vector<SignatureId>> free;
  const std::vector<SignatureId> theirs = b.signatures();
  for (auto id = theirs.rbegin(); id != theirs.rend(); ++id) {
    const bool is_key = b.role(*id) == SignatureRole::kKey;
    free[{b.role(*id), b.graph(*id), is_key ? SignatureId() : b.key(*id),
          b.value(*id)}]
        .push_back(*id);
  }
  for (const SignatureId id : a.signatures()) {
    std::vector<SignatureId>& alike =
        free[{a.role(id), pairing.graphs.second(a.graph(id)),
              pairing.signatures.second(a.key(id)),
              pairing.values.second(a.value(id))}];
    if (!alike.empty() && pairing.signatures.Add(id, alike.back())) {
      alike.pop_back();
    }
  }
}

}  // namespace

bool IsCheckpoint(const Module& module) {
  const GraphId graph = module.main_graph();
  return module.nodes(graph).empty() && module.inputs(graph).empty() &&
         module.output_uses(graph).empty() &&
         !module.initializers(graph).empty();
}

IdVector<NameId, ValueId> ValuesByName(const Module& module, GraphId graph) {
  IdVector<NameId, ValueId> by_name(module.names().size());
  for (const ValueId value : module.value_ids()) {
    if (!module.is_erased(value) && module.name_id(value).valid() &&
        (!graph.valid() || module.graph(value) == graph)) {
      by_name[module.name_id(value)] = value;
    }
  }
  return by_name;
}

void PairLeftovers(Contents& a, Contents& b, Pairing& pairing) {
  const auto is_leftover = [](const Module& module, ValueId value) {
    return !module.is_erased(value) &&
           module.kind(value) != ValueKind::kResult &&
           module.kind(value) != ValueKind::kInput;
  };
  enum Tier : uint8_t { kDataAndName, kData, kType };
  for (const Tier tier : {kDataAndName, kData, kType}) {
    const auto place = [&](Contents& contents, ValueId value, GraphId graph) {
      const Module& module = contents.module();
      Fingerprint print;
      if (tier != kType) print.Add(contents.Of(module.data(value)));
      // In a checkpoint, nothing else tells a tensor's place.
      if (tier == kDataAndName || (tier == kType && IsCheckpoint(module))) {
        print.AddBytes(module.name(value));
      }
      return std::tuple(graph, module.kind(value), print.value(),
                        contents.Of(module.type(value)));
    };
    absl::flat_hash_map<std::tuple<GraphId, ValueKind, uint64_t, uint64_t>,
                        std::array<std::vector<ValueId>, 2>>
        groups;
    for (const ValueId value : a.module().value_ids()) {
      if (!is_leftover(a.module(), value) ||
          pairing.values.second(value).valid()) {
        continue;
      }
      groups[place(a, value, pairing.graphs.second(a.module().graph(value)))][0]
          .push_back(value);
    }
    for (const ValueId value : b.module().value_ids()) {
      if (!is_leftover(b.module(), value) ||
          pairing.values.first(value).valid()) {
        continue;
      }
      groups[place(b, value, b.module().graph(value))][1].push_back(value);
    }
    for (const auto& [key, sides] : groups) {
      if (sides[0].size() == sides[1].size()) {
        pairing.values.AddInOrder(sides[0], sides[1]);
      }
    }
  }
}

void PairDependents(const Module& a, const Module& b, bool is_whole,
                    Pairing& pairing) {
  DependentPairer pairer(a, b, pairing);
  for (const ValueId value : a.value_ids()) {
    if (const ValueId other = pairing.values.second(value); other.valid()) {
      pairer.OfValue(value, other);
    }
  }
  for (const NodeId node : a.node_ids()) {
    if (const NodeId other = pairing.nodes.second(node); other.valid()) {
      pairer.OfNode(node, other);
    }
  }
  PairSignatures(a, b, pairing);
  if (!is_whole) return pairer.DropContestedDims();
  PairRestInOrder(a.dim_ids(), b.dim_ids(), pairing.dims);
  PairRestInOrder(a.tensor_ids(), b.tensor_ids(), pairing.tensors);
}

void ForEachSymbolPair(const Module& a, TypeId ours, const Module& b,
                       TypeId theirs,
                       absl::FunctionRef<void(DimId, DimId)> visit) {
  for (; ours.valid() && theirs.valid();
       ours = a.type_info(ours).inner, theirs = b.type_info(theirs).inner) {
    const std::optional<std::vector<Dim>>& left = a.type_info(ours).shape;
    const std::optional<std::vector<Dim>>& right = b.type_info(theirs).shape;
    if (!left.has_value() || !right.has_value() ||
        left->size() != right->size()) {
      continue;
    }
    for (size_t i = 0; i < left->size(); ++i) {
      if ((*left)[i].symbol.valid() && (*right)[i].symbol.valid()) {
        visit((*left)[i].symbol, (*right)[i].symbol);
      }
    }
  }
}

bool TypesAgree(const Module& a, TypeId ours, const Module& b, TypeId theirs) {
  if (!ours.valid() || !theirs.valid()) return true;
  const Type& left = a.type_info(ours);
  const Type& right = b.type_info(theirs);
  return left.kind == right.kind &&
         (left.element == right.element ||
          left.element == ElementType::kUnknown ||
          right.element == ElementType::kUnknown) &&
         (!left.shape.has_value() || !right.shape.has_value() ||
          std::equal(left.shape->begin(), left.shape->end(),
                     right.shape->begin(), right.shape->end(), SizesAgree));
}

}  // namespace namekeep::matching
