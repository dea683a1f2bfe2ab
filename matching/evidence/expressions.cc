#include "namekeep/matching/evidence/expressions.h"

#include <algorithm>
#include <numeric>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/matching/evidence/geometry.h"
#include "namekeep/matching/evidence/weight_index.h"
#include "namekeep/matching/matcher/fingerprint.h"
#include "namekeep/passes/normal/needs.h"
#include "namekeep/support/arrays/erase_if.h"

namespace namekeep::matching {
namespace {

using dialects::Role;

// Geometry stands in for these, where layouts differ.
bool DependsOnLayout(std::string_view attribute) {
  constexpr std::string_view kNames[] = {"auto_pad",
                                         "axes",
                                         "axis",
                                         "ceil_mode",
                                         "count_include_pad",
                                         "dilations",
                                         "ends",
                                         "keepdims",
                                         "kernel_shape",
                                         "output_padding",
                                         "output_shape",
                                         "pads",
                                         "perm",
                                         "starts",
                                         "strides",
                                         "to"};
  return absl::c_linear_search(kNames, attribute);
}

}  // namespace

Expressions::Expressions(Contents& model, const Module& other,
                         bool skips_clamps)
    : model_(model),
      normal_(model.module(), other),
      contents_(module(), model.symbols()),
      values_(module().value_ids().size()),
      nodes_(module().node_ids().size()) {
  for (const ValueId value : module().value_ids()) {
    values_[value].first = values_[value].base = value;
    // Old files must list every weight as an input.
    if (!module().is_erased(value) && module().data(value).valid()) {
      AddConstant(value, PrintOfData(value));
    }
  }
  const normal::Needs needs(facts());
  const std::vector<NodeId> sorted = SortNodes(module());
  by_key_.reserve(sorted.size());
  for (const NodeId node : sorted) {
    const ValueId operand = facts().Operand(node, 0);
    nodes_[node].is_live = needs.IsLive(node);
    AddNode(node, skips_clamps && facts().RowOf(node).Has(dialects::kClamps) &&
                      operand.valid() && needs.CountReads(operand) <= 1 &&
                      module().producer(operand).valid());
  }
  IndexReaders();
}

uint64_t Expressions::PrintOfData(ValueId value) {
  const TensorId data = contents_.TensorOf(value);
  // So that no weight is hashed twice.
  const bool is_models = data.valid() &&
                         value.index() < model_.module().value_ids().size() &&
                         model_.TensorOf(value) == data;
  return (is_models ? model_ : contents_).DataOf(value);
}

void Expressions::AddConstant(ValueId value, uint64_t print) {
  const ValueId first = by_print_.try_emplace(print, value).first->second;
  values_[value] = {
      first, values_[first].base, Nature::kConstant, false, false, 0, print};
}

// The earlier base whose elements the node's result has, in their order; else
// the invalid id.
ValueId Expressions::BaseOf(NodeId node, ValueId source) {
  const dialects::Operator& row = facts().RowOf(node);
  if (row.role == Role::kReshape) return source;
  if (!row.Has(dialects::kTransposes)) return {};
  const auto& shape = facts().ShapeOf(facts().Operand(node, 0));
  std::optional<normal::Ints> order = facts().AxesOf(node);
  if (!shape.has_value() || !order.has_value()) return {};
  internal::EraseIf(*order, [&](int64_t axis) { return (*shape)[axis] == 1; });
  if (absl::c_is_sorted(*order)) return source;
  // Only with known sizes does the geometry tell all.
  const std::optional<Geometry> geometry = GeometryOf(facts(), node);
  if (!geometry.has_value() ||
      !shape->Part(order->front() == 0 ? 1 : 0).Numbers().has_value()) {
    return {};
  }
  const ValueId result = module().results(node)[0];
  const ValueId first =
      by_geometry_.try_emplace({source, geometry->places}, result)
          .first->second;
  if (first == result) return {};
  nodes_[module().producer(first)].is_live |= nodes_[node].is_live;
  return values_[first].base;
}

bool Expressions::Rounds(NodeId node) const {
  const dialects::Operator& row = facts().RowOf(node);
  if (!row.Has(dialects::kCasts)) {
    return row.Rounds() || row.role == Role::kCopy;
  }
  const auto both = [&](auto holds) {
    return holds(facts().types().Of(facts().Operand(node, 0)).element) &&
           holds(facts().types().Of(module().results(node)[0]).element);
  };
  return both([](ElementType each) { return normal::PrecisionOf(each) > 0; }) ||
         both([](ElementType each) {
           return each == ElementType::kInt32 || each == ElementType::kInt64;
         });
}

// Exporters turn a softmax's NaN into 0, and converters drop that.
bool Expressions::GuardsSoftmax(NodeId node) const {
  if (module().op(node) != "Where") return false;
  const NodeId test = producer(facts().Operand(node, 0));
  const ValueId guarded = facts().Operand(node, 2);
  const ValueId source =
      Untransposed(guarded).valid() ? Untransposed(guarded) : guarded;
  return test.valid() && module().op(test) == "IsNaN" &&
         producer(source).valid() &&
         module().op(producer(source)) == "Softmax" &&
         (*this)[facts().Operand(test, 0)].first == (*this)[guarded].first &&
         facts().IsAll(facts().Operand(node, 1), 0);
}

void Expressions::Sign(NodeId node) {
  uint64_t all = 0;
  uint64_t outline = 0;
  for (const AttributeId id : module().attributes(node)) {
    const std::string_view name = module().attribute_name(id);
    if (dialects::IsIncidental(module().op(node), name) &&
        name != "activation" && name != "channels_last") {
      continue;
    }
    const uint64_t print = contents_.Of(node, id);
    all += print;
    outline += DependsOnLayout(name) ? 0 : print;
  }
  Fingerprint kind;
  kind.AddBytes(contents_.KindOf(node)).Add(module().regions(node).size());
  nodes_[node].signature = Fingerprint(kind).Add(all).value();
  nodes_[node].outline = kind.Add(outline).value();
  // A product with packed weights has no other spelling, but is a MatMul.
  if (facts().RowOf(node).Has(dialects::kMultipliesPacked)) {
    nodes_[node].outline =
        Fingerprint().AddBytes("onnx::MatMul").Add(0).Add(0).value();
  }
}

uint64_t Expressions::KeyOf(
    NodeId node, absl::FunctionRef<ValueId(ValueId)> translate) const {
  const Values reads = RawReads(module(), node);
  Fingerprint key;
  // With the count, a result's place cannot pass for an operand's id.
  key.Add(nodes_[node].signature).Add(reads.size());
  for (const ValueId result : module().results(node)) {
    if (result.valid()) key.Add(module().result_index(result));
  }
  for (const ValueId operand : reads) {
    const Value read = (*this)[operand];
    key.Add(read.nature == Nature::kConstant ? read.print
                                             : translate(read.first).index());
  }
  return key.value();
}

void Expressions::AddNode(NodeId node, bool is_skipped_clamp) {
  const dialects::Operator& row = facts().RowOf(node);
  const absl::Span<const ValueId> results = module().results(node);
  const Values reads = RawReads(module(), node);
  const bool has_result = !results.empty() && results[0].valid();
  if (row.role == Role::kConstant && reads.empty() && has_result) {
    return AddConstant(results[0], PrintOfData(results[0]));
  }
  const bool is_guard = GuardsSoftmax(node);
  const Value source = (*this)[facts().Operand(node, is_guard ? 2 : 0)];
  const bool has_source = has_result && source.first.valid();
  const bool rounds =
      has_source && (is_skipped_clamp || is_guard || Rounds(node));
  const ValueId base = rounds       ? source.base
                       : has_source ? BaseOf(node, source.base)
                                    : ValueId();
  const bool is_view = base.valid();

  // What regions or effects do is not in the key.
  const bool is_unique =
      !module().regions(node).empty() || row.Has(dialects::kHasEffects);
  Nature nature = is_unique ? Nature::kVarying : Nature::kConstant;
  for (const ValueId value : reads) {
    if (value.valid()) nature = std::max(nature, values_[value].nature);
  }
  if (row.role == Role::kShapeQuery) {
    nature = std::min(nature, Nature::kOfShapes);
  }
  if (!rounds || nature == Nature::kConstant || results.size() > 1) {
    Sign(node);
    const uint64_t key = KeyOf(node, [](ValueId value) { return value; });
    const NodeId first =
        is_unique ? node : by_key_.try_emplace(key, node).first->second;
    nodes_[first].is_live |= nodes_[node].is_live;
    if (first == node && (!is_view || results.size() > 1)) {
      order_.push_back(node);
    }
    for (size_t i = 0; i < results.size(); ++i) {
      if (!results[i].valid()) continue;
      const ValueId same = module().results(first)[i];
      values_[results[i]] = {same, same, nature};
      if (nature == Nature::kConstant) {
        AddConstant(results[i], Fingerprint().Add(key).Add(i).value());
      }
    }
  }
  if (!has_source) return;
  Value& result = values_[results[0]];
  if (rounds && nature != Nature::kConstant) result = source;
  if (is_view) result.base = base;
  if (!rounds && (is_view || source.reshapes != 0)) {
    const Value shape =
        (*this)[row.role == Role::kReshape ? facts().Operand(node, 1)
                                           : ValueId()];
    result.reshapes = static_cast<uint32_t>(Fingerprint()
                                                .Add(source.reshapes)
                                                .Add(nodes_[node].signature)
                                                .Add(shape.print)
                                                .value());
  }
  if (is_view || row.Has(dialects::kTransposes)) {
    result.is_clamped = source.is_clamped || is_skipped_clamp;
    values_[result.base].has_clamp |= result.is_clamped;
  }
}

void Expressions::IndexReaders() {
  reader_starts_.assign(values_.size() + 2, 0);
  const auto for_each_read = [&](const auto& visit) {
    for (const NodeId node : order_) {
      for (const ValueId value : RawReads(module(), node)) {
        if (value.valid()) visit(size_t{values_[value].base.index()}, node);
      }
    }
  };
  for_each_read(
      [&](size_t base, NodeId /*node*/) { ++reader_starts_[base + 2]; });
  std::partial_sum(reader_starts_.begin(), reader_starts_.end(),
                   reader_starts_.begin());
  readers_.resize(reader_starts_.back());
  for_each_read([&](size_t base, NodeId node) {
    readers_[reader_starts_[base + 1]++] = node;
  });
}

NodeId Expressions::producer(ValueId value) const {
  const ValueId base = (*this)[value].base;
  return base.valid() && !module().data(base).valid() ? module().producer(base)
                                                      : NodeId();
}

absl::Span<const NodeId> Expressions::readers(ValueId base) const {
  const uint32_t start = reader_starts_[base.index()];
  return {readers_.data() + start,
          reader_starts_[size_t{base.index()} + 1] - start};
}

ValueId Expressions::Untransposed(ValueId value) const {
  const NodeId node = producer(value);
  return facts().RowOf(node).Has(dialects::kTransposes)
             ? facts().Operand(node, 0)
             : ValueId();
}

ValueId Expressions::FindConstant(uint64_t print) const {
  const auto found = by_print_.find(print);
  return found != by_print_.end() ? found->second : ValueId();
}

NodeId Expressions::FindNode(uint64_t key) const {
  const auto found = by_key_.find(key);
  return found != by_key_.end() ? found->second : NodeId();
}

const RealValues* Expressions::RealsOf(ValueId value) const {
  if ((*this)[value].nature != Nature::kConstant) return nullptr;
  const auto [entry, is_new] = reals_.try_emplace(value);
  if (is_new) entry->second = WeightsOf(contents_, value);
  if (is_new && !entry->second.has_value()) {
    entry->second = facts().RealsOf(value);
  }
  return entry->second.has_value() ? &*entry->second : nullptr;
}

}  // namespace namekeep::matching
