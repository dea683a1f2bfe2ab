#include "namekeep/matching/evidence/forms.h"

#include <optional>

#include "absl/base/casts.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/fingerprint.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {
namespace {

namespace suffixes = internal::suffixes;

const dialects::Operator& RowBefore(const Module& module, ValueId value) {
  const NodeId node = module.producer(value);
  return node.valid() ? dialects::OperatorOf(module, node)
                      : dialects::OperatorNamed("", "");
}

bool HasRounding(const Module& module) {
  for (const TypeId id : module.type_ids()) {
    const Type& type = module.type_info(id);
    if (type.element == ElementType::kFloat16 ||
        type.element == ElementType::kBfloat16 ||
        (type.quantization.has_value() && ElementBits(type.element) <= 16)) {
      return true;
    }
  }
  return dialects::HasQuantizedOperators(module);
}

}  // namespace

Rounding RoundingOf(const Module& module) {
  if (!HasRounding(module)) return Rounding::kNone;
  for (const NodeId node : module.nodes(module.main_graph())) {
    const auto results = module.results(node);
    if (results.size() != 1 || !results[0].valid()) continue;
    const TypeId type = module.type(results[0]);
    if (dialects::OperatorOf(module, node).Has(dialects::kQuantizes) ||
        (type.valid() && module.type_info(type).quantization.has_value())) {
      return Rounding::kStaticRanges;
    }
  }
  return Rounding::kHalfOrWeights;
}

Forms::Forms(Contents& contents, bool are_joined)
    : contents_(contents), module_(contents.module()), are_joined_(are_joined) {
  for (const ValueId value : module_.value_ids()) {
    forms_.Add({value, value, value});
  }
  if (!HasRounding(module_)) return;
  for (const dialects::Scaling& scaling : dialects::ScalingsByValues(module_)) {
    if (scaling.form == dialects::Scaling::kPacked) {
      forms_[scaling.integers].packed_bits = scaling.bits;
    }
  }
  for (const ValueId value : module_.value_ids()) {
    if (!module_.is_erased(value) && !module_.producer(value).valid()) {
      Add(value);
    }
  }
  for (const NodeId node : SortNodes(module_)) {
    for (const ValueId result : module_.results(node)) {
      if (result.valid()) Add(result);
    }
  }
}

void Forms::Add(ValueId value) {
  const NodeId node = module_.producer(value);
  const dialects::Operator& row = RowBefore(module_, value);
  const ValueId operand =
      node.valid() && !module_.operands(node).empty() &&
              (module_.result_index(value) == 0 || row.Has(dialects::kSplits))
          ? module_.operands(node)[0]
          : ValueId();
  const Form source = forms_.GetOrDefault(operand);
  Form& form = forms_[value];
  // Sums of integers are cast, and then multiplied by their scale.
  const bool is_cast = source.is_integer && row.Has(dialects::kCasts);
  const bool is_scaled = source.is_integer && row.Has(dialects::kMultiplies) &&
                         RowBefore(module_, operand).Has(dialects::kCasts);
  if (row.Has(dialects::kMoves) || row.Has(dialects::kDequantizes)) {
    form.grid = source.grid;
  }
  const std::optional<TensorScales> scales =
      contents_.quantization().ScalesOf(value);
  if (scales.has_value() && !row.Has(dialects::kDequantizes)) {
    Fingerprint grid;
    for (const auto* list : {&scales->scales, &scales->zero_points}) {
      for (const double each : *list) grid.Add(absl::bit_cast<uint64_t>(each));
    }
    form.grid = grid.value();
  }
  form.is_integer =
      module_.rules().links_by_name && (scales.has_value() || is_cast);
  if (!are_joined_) return;
  form.holder = ValueId();
  if (operand.valid() && (row.Rounds() || is_cast || is_scaled)) {
    form.anchor = source.anchor;
  }
  Form& anchor = forms_[form.anchor];
  if (IsInteger(anchor.reals) && !form.is_integer) anchor.reals = value;
  if (RankOf(value) > RankOf(anchor.holder)) anchor.holder = value;
}

// The interface, else the tensor itself, else its first form in reals. Weights
// have none, but a bias does.
int Forms::RankOf(ValueId value) const {
  if (!value.valid()) return 0;
  const ValueId anchor = AnchorOf(value);
  if (module_.is_interface(value) && !module_.data(value).valid()) return 3;
  if (IsInteger(value)) return 0;
  if (anchor == value) return 2;
  return !module_.data(anchor).valid() || IsBias(anchor) ? 1 : 0;
}

bool Forms::IsBias(ValueId value) const {
  return module_.data(value).valid() &&
         ElementOf(module_, module_.type(value)) == ElementType::kInt32;
}

std::string_view Forms::PackingOf(ValueId value) const {
  const int64_t bits = forms_.GetOrDefault(value).packed_bits;
  return bits != 0 ? suffixes::PackedIn(bits) : "";
}

std::string_view Forms::SuffixOf(NodeId node) const {
  const auto operands = module_.operands(node);
  if (operands.size() > 1 && !PackingOf(operands[1]).empty()) {
    return PackingOf(operands[1]);
  }
  return IsInteger(module_.results(node)[0]) ? suffixes::kIntegerNode : "";
}

std::string_view Forms::SuffixOf(ValueId value) const {
  const ValueId anchor = AnchorOf(value);
  if (!IsInteger(value)) {
    return anchor == value ? suffixes::kBeforeQuantizer
                           : suffixes::kAfterDequantizer;
  }
  if (!PackingOf(value).empty()) return PackingOf(value);
  if (RowBefore(module_, value).Has(dialects::kCasts)) {
    return suffixes::kCastSums;
  }
  bool is_only_dequantized = true;
  for (const UseId use : module_.uses(value)) {
    if (module_.kind(use) != UseKind::kOperand) continue;
    const dialects::Operator& reader =
        dialects::OperatorOf(module_, module_.user(use));
    if (reader.Has(dialects::kCasts)) return suffixes::kSums;
    is_only_dequantized &= reader.Has(dialects::kDequantizes);
  }
  return !IsInteger(anchor) && is_only_dequantized ? suffixes::kAfterQuantizer
                                                   : suffixes::kIntegers;
}

void Forms::DeriveNames(absl::FunctionRef<ValueId(ValueId)> base_of,
                        std::vector<DerivedName>& names) const {
  if (!module_.rules().links_by_name) return;
  const auto derive = [&](auto id, ValueId from, std::string_view suffix) {
    const ValueId base = base_of(AnchorOf(from));
    if (id.valid() && base.valid()) {
      names.push_back({Holder(id), Holder(base), std::string(suffix)});
    }
  };
  for (const ValueId value : module_.value_ids()) {
    if (module_.is_erased(value)) continue;
    if (HolderOf(AnchorOf(value)) != value) {
      derive(value, value, SuffixOf(value));
    }
    const dialects::Operator& row = RowBefore(module_, value);
    if (row.Rounds() && module_.result_index(value) == 0) {
      derive(module_.producer(value), value,
             row.Has(dialects::kQuantizes) ? suffixes::kQuantizer
                                           : suffixes::kDequantizer);
    }
  }
  // A scale that weights share with activations is named after the weights.
  const dialects::Scalings scalings = dialects::ScalingsByValues(module_);
  for (const bool of_weights : {true, false}) {
    for (const dialects::Scaling& scaling : scalings) {
      const ValueId integers = scaling.integers;
      if (module_.data(integers).valid() != of_weights) continue;
      const bool is_packed = !PackingOf(integers).empty();
      const bool is_bias = IsBias(integers);
      derive(scaling.scale, integers,
             is_packed ? suffixes::kPackedScales
             : is_bias ? suffixes::kBiasScale
                       : suffixes::kScale);
      derive(scaling.zero_point, integers,
             is_packed ? suffixes::kPackedZeroPoints
             : is_bias ? suffixes::kBiasZeroPoint
                       : suffixes::kZeroPoint);
    }
  }
}

}  // namespace namekeep::matching
