#include "namekeep/matching/evidence/expressions.h"

#include <algorithm>
#include <numeric>

#include "namekeep/dialects/operators.h"
#include "namekeep/ir/entities.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/fingerprint.h"

namespace namekeep::matching {
namespace {

uint64_t KeyOf(uint64_t signature, const Values& reads) {
  Fingerprint print;
  print.Add(signature);
  for (const ValueId value : reads) print.Add(value.index());
  return print.value();
}

}  // namespace

Expressions::Expressions(Contents& contents)
    : contents_(contents),
      module_(contents.module()),
      values_(module_.value_ids().size()),
      nodes_(module_.node_ids().size()) {
  for (const ValueId value : module_.value_ids()) {
    values_[value].first = value;
    values_[value].element = ElementOf(module_, module_.type(value));
    // Old files must list every weight as an input.
    if (!module_.is_erased(value) && module_.data(value).valid()) {
      AddConstant(value);
    }
  }
  order_ = SortNodes(module_);
  by_key_.reserve(order_.size());
  for (const NodeId node : order_) AddNode(node);
  for (const UseId use : module_.use_ids()) {
    if (module_.kind(use) == UseKind::kOutput && module_.value(use).valid()) {
      values_[Class(module_.value(use))].is_returned = true;
    }
  }
  IndexReaders();
}

void Expressions::AddConstant(ValueId value) {
  values_[value].nature = Nature::kConstant;
  values_[value].element = ElementOf(module_, contents_.TypeOf(value));
  values_[value].first =
      constants_.try_emplace(contents_.DataOf(value), value).first->second;
}

std::optional<size_t> Expressions::UnchangedOperand(NodeId node,
                                                    const Values& reads) {
  for (size_t slot = 0;
       slot < 2 && reads.size() == 2 && role(node) == Role::kAffine; ++slot) {
    const std::optional<float> neutral =
        dialects::OperatorOf(module_, node).NeutralOperand(slot);
    if (!neutral.has_value() || !reads[slot].valid() ||
        nature(reads[slot]) != Nature::kConstant) {
      continue;
    }
    const auto [entry, is_new] = neutrals_.try_emplace({reads[slot], *neutral});
    if (is_new) entry->second = contents_.IsAll(reads[slot], *neutral);
    if (entry->second) return 1 - slot;
  }
  return std::nullopt;
}

ValueId Expressions::Copied(ValueId value) const {
  const NodeId node = module_.producer(value);
  if (role(node) != Role::kCopy || Class(node).valid()) return {};
  return module_.operands(node)[nodes_[node].copied];
}

void Expressions::AddNode(NodeId node) {
  NodeFacts& facts = nodes_[node];
  const dialects::Operator& known = dialects::OperatorOf(module_, node);
  facts.role = known.role;
  const Values reads = Reads(node);
  const absl::Span<const ValueId> results = module_.results(node);

  const ElementType given = !reads.empty() && reads[0].valid()
                                ? values_[reads[0]].element
                                : ElementType::kUnknown;
  const ElementType element =
      dialects::FirstResultElement(module_, node, given);
  const bool is_idle_cast = known.Has(dialects::kCasts) && element == given &&
                            element != ElementType::kUnknown;

  if (results.size() == 1 && results[0].valid()) {
    if (facts.role == Role::kConstant && reads.empty()) {
      return AddConstant(results[0]);
    }
    const std::optional<size_t> copied =
        (facts.role == Role::kCopy || is_idle_cast) && reads.size() == 1
            ? 0
            : UnchangedOperand(node, reads);
    if (copied.has_value() && *copied < module_.operands(node).size() &&
        reads[*copied].valid() && reads[*copied] != results[0]) {
      facts.role = Role::kCopy;
      facts.copied = static_cast<uint8_t>(*copied);
      values_[results[0]] = values_[reads[*copied]];
      return;
    }
  }
  Fingerprint signature;
  signature.Add(contents_.Of(node));
  for (const ValueId result : results) {
    if (result.valid()) signature.Add(module_.result_index(result));
  }
  facts.signature = signature.value();
  // What regions compute is not in the key.
  const bool has_regions = !module_.regions(node).empty();
  facts.first = has_regions
                    ? node
                    : by_key_.try_emplace(KeyOf(facts.signature, reads), node)
                          .first->second;
  Nature nature = has_regions ? Nature::kVarying : Nature::kFoldable;
  for (const ValueId value : reads) {
    if (value.valid()) nature = std::max(nature, values_[value].nature);
  }
  if (facts.role == Role::kShapeQuery) {
    nature = std::min(nature, Nature::kOfShapes);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i].valid()) continue;
    ValueFacts& result = values_[results[i]];
    result.first = module_.results(facts.first)[i];
    result.nature = nature;
    if (i == 0 && result.element == ElementType::kUnknown) {
      result.element = element;
    }
  }
}

void Expressions::IndexReaders() {
  reader_starts_.assign(values_.size() + 2, 0);
  const auto for_each_read = [&](const auto& visit) {
    for (const NodeId node : order_) {
      if (Class(node) != node) continue;
      for (const ValueId value : Reads(node)) {
        if (value.valid()) visit(size_t{value.index()}, node);
      }
    }
  };
  for_each_read(
      [&](size_t value, NodeId /*node*/) { ++reader_starts_[value + 2]; });
  std::partial_sum(reader_starts_.begin(), reader_starts_.end(),
                   reader_starts_.begin());
  readers_.resize(reader_starts_.back());
  for_each_read([&](size_t value, NodeId node) {
    readers_[reader_starts_[value + 1]++] = node;
  });
}

NodeId Expressions::producer(ValueId value) const {
  const NodeId node = value.valid() ? module_.producer(value) : NodeId();
  return node.valid() ? Class(node) : node;
}

Values Expressions::Reads(NodeId node) const {
  Values reads = RawReads(module_, node);
  for (ValueId& value : reads) value = Class(value);
  return reads;
}

absl::Span<const NodeId> Expressions::readers(ValueId value) const {
  const uint32_t start = reader_starts_[value.index()];
  return {readers_.data() + start,
          reader_starts_[size_t{value.index()} + 1] - start};
}

uint64_t Expressions::BytesOf(ValueId value) const {
  constexpr int kMaxSteps = 4;
  for (int step = 0;
       step < kMaxSteps && role(producer(value)) == Role::kReshape; ++step) {
    const Values reads = Reads(producer(value));
    value = reads.empty() ? ValueId() : reads.front();
  }
  return value.valid() && nature(value) == Nature::kConstant
             ? contents_.BytesOf(value)
             : 0;
}

ValueId Expressions::FindConstant(uint64_t data) const {
  const auto found = constants_.find(data);
  return found != constants_.end() ? found->second : ValueId();
}

NodeId Expressions::FindNode(uint64_t signature, const Values& reads) const {
  const auto found = by_key_.find(KeyOf(signature, reads));
  return found != by_key_.end() ? found->second : NodeId();
}

}  // namespace namekeep::matching
