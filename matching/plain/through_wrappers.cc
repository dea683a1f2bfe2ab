#include "namekeep/matching/plain/through_wrappers.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/dialects/compounds.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/matching/evidence/evidence.h"
#include "namekeep/matching/evidence/expressions.h"
#include "namekeep/matching/evidence/members.h"
#include "namekeep/matching/matcher/fingerprint.h"
#include "namekeep/matching/plain/plain_model.h"
#include "namekeep/matching/plain/weight_index.h"
#include "namekeep/passes/analysis/constants.h"

namespace namekeep::matching {
namespace {

namespace suffixes = internal::suffixes;

// Only a quantiser that has measured ranges removes clamps.
bool HasStaticRanges(const Module& module) {
  for (const NodeId node : module.nodes(module.main_graph())) {
    const auto results = module.results(node);
    if (results.size() != 1 || !results[0].valid()) continue;
    const TypeId type = module.type(results[0]);
    if (dialects::OperatorOf(module, node).Has(dialects::kQuantizes) ||
        (type.valid() && module.type_info(type).quantization.has_value())) {
      return true;
    }
  }
  return false;
}

// A model's values, grouped by the plain value and by the anchor.
class Side {
 public:
  Side(Contents& contents, bool is_ranged, PlainModel made)
      : model(contents.module()),
        has_ranges(is_ranged),
        plain(std::move(made)),
        anchors(plain.module.value_ids().size()),
        forms(model.value_ids().size()),
        holders_(model.value_ids().size()) {
    for (const ValueId value : model.value_ids()) {
      const PlainModel::Member& member = plain.members[value];
      if (!member.plain.valid()) continue;
      if (member.anchor == value) {
        std::vector<ValueId>& list = anchors[member.plain];
        list.insert(member.wrapped.valid() ? list.end() : list.begin(), value);
      }
      ValueId& form = forms[member.anchor][member.is_integer        ? 1
                                           : member.anchor == value ? 0
                                                                    : 2];
      if (!form.valid() || model.is_interface(value)) form = value;
      ValueId& holder = holders_[member.anchor];
      if (RankOf(value) > RankOf(holder)) holder = value;
    }
    for (const dialects::Scaling& scaling : dialects::ScalingsByValues(model)) {
      Fingerprint print;
      for (const ValueId each : {scaling.scale, scaling.zero_point}) {
        if (each.valid() && internal::IsConstant(model, each)) {
          print.Add(contents.DataOf(each));
        }
      }
      grids.Grow(scaling.integers) = print.value();
    }
  }

  // The one among an anchor's forms that a quantiser leaves the name to.
  ValueId HolderOf(ValueId anchor) const { return holders_[anchor]; }
  void SetHolder(ValueId value) {
    holders_[plain.members[value].anchor] = value;
  }
  bool IsConstant(ValueId anchor) const {
    return plain.module.data(plain.members[anchor].plain).valid() ||
           plain.members[anchor].is_doubtful;
  }
  bool IsBias(ValueId integers) const {
    const TypeId type = model.type(integers);
    return model.data(integers).valid() && type.valid() &&
           model.type_info(type).element == ElementType::kInt32;
  }
  bool Has(ValueId value, dialects::Trait trait) const {
    return model.producer(value).valid() &&
           dialects::OperatorOf(model, model.producer(value)).Has(trait);
  }

  const Module& model;
  const bool has_ranges;
  const PlainModel plain;
  IdVector<ValueId, std::vector<ValueId>> anchors;  // The root first.
  // Of an anchor: before rounding, as integers, and as reals again.
  IdVector<ValueId, std::array<ValueId, 3>> forms;
  IdVector<ValueId, uint64_t> grids;  // The scale and zero point of integers.

 private:
  // The interface, else the tensor itself, else its first form in reals.
  // Weights have none, but a bias does.
  int RankOf(ValueId value) const {
    if (!value.valid()) return 0;
    const PlainModel::Member& member = plain.members[value];
    if (model.is_interface(value) && !model.data(value).valid()) return 3;
    if (member.is_integer && model.rules().links_by_name) return 0;
    if (member.anchor == value) return 2;
    return !model.data(member.anchor).valid() || IsBias(member.anchor) ? 1 : 0;
  }

  IdVector<ValueId, ValueId> holders_;
};

class WrapperMatcher {
 public:
  WrapperMatcher(Side& a, const Side& b, Match& match)
      : a_(a), b_(b), match_(match), proved_(*match.proved) {}

  void Run(const Pairing& plain) {
    for (Pairing* pairing : {&proved_, &match_.all}) {
      pairing->graphs.Add(a_.model.main_graph(), b_.model.main_graph());
    }
    const std::vector<ValueId> ours = a_.model.outputs(a_.model.main_graph());
    const std::vector<ValueId> theirs = b_.model.outputs(b_.model.main_graph());
    for (size_t i = 0; i < ours.size() && ours.size() == theirs.size(); ++i) {
      const PlainModel::Member x = a_.plain.members.GetOrDefault(ours[i]);
      const PlainModel::Member y = b_.plain.members.GetOrDefault(theirs[i]);
      if (x.plain.valid() && plain.values.ArePartners(x.plain, y.plain)) {
        anchors_.Add(x.anchor, y.anchor);
      }
    }
    for (const ValueId value : a_.plain.module.value_ids()) {
      if (const ValueId other = plain.values.second(value); other.valid()) {
        PairAnchors(a_.anchors[value], b_.anchors[other]);
      }
    }
    // Any form that has the name already keeps it.
    for (const ValueId value : a_.model.value_ids()) {
      const ValueId base = BaseOf(value);
      if (base.valid() && a_.model.name_id(value).valid() &&
          a_.model.name(value) == b_.model.name(base)) {
        a_.SetHolder(value);
      }
    }
    for (const ValueId value : a_.model.value_ids()) {
      if (const ValueId other = anchors_.second(value); other.valid()) {
        PairForms(value, other);
      }
    }
    for (const NodeId node : a_.plain.module.node_ids()) {
      PairNodes(a_.plain.origins.GetOrDefault(node),
                b_.plain.origins.GetOrDefault(plain.nodes.second(node)));
    }
    NoteWhatWrappersStandFor(plain);
    DeriveNames();
  }

 private:
  // Beside the root there may be copies, casts and clamps.
  void PairAnchors(const std::vector<ValueId>& ours,
                   const std::vector<ValueId>& theirs) {
    if (ours.empty() || theirs.empty()) return;
    const auto last_clamp = [](const Side& side,
                               const std::vector<ValueId>& anchors) {
      const auto found = std::find_if(
          anchors.rbegin(), anchors.rend() - 1,
          [&](ValueId each) { return side.Has(each, dialects::kClamps); });
      return *found;
    };
    // A quantiser that removes a clamp gives its name to the tensor before it.
    const bool both_clamp =
        last_clamp(a_, ours) != ours[0] && last_clamp(b_, theirs) != theirs[0];
    anchors_.Add(
        both_clamp || !b_.has_ranges ? ours[0] : last_clamp(a_, ours),
        both_clamp || !a_.has_ranges ? theirs[0] : last_clamp(b_, theirs));
    std::map<std::string_view, std::array<std::vector<ValueId>, 2>> by_kind;
    for (size_t i = 1; i < ours.size(); ++i) {
      by_kind[KindOf(a_, ours[i])][0].push_back(ours[i]);
    }
    for (size_t i = 1; i < theirs.size(); ++i) {
      by_kind[KindOf(b_, theirs[i])][1].push_back(theirs[i]);
    }
    for (const auto& [kind, sides] : by_kind) {
      if (sides[0].size() != sides[1].size()) continue;
      anchors_.AddInOrder(sides[0], sides[1]);
      for (size_t i = 0; i < sides[0].size(); ++i) {
        PairNodes(a_.model.producer(sides[0][i]),
                  b_.model.producer(sides[1][i]));
      }
    }
  }

  static std::string_view KindOf(const Side& side, ValueId value) {
    return side.model.producer(value).valid()
               ? side.model.kind(side.model.producer(value))
               : "";
  }

  bool IsDoubtful(ValueId ours, ValueId theirs) const {
    return a_.plain.members[ours].is_doubtful ||
           b_.plain.members[theirs].is_doubtful;
  }

  void PairForms(ValueId ours, ValueId theirs) {
    // Where both are quantised, each form has a name of its own.
    if (a_.has_ranges && b_.has_ranges) {
      std::array<ValueId, 3> forms = a_.forms[ours];
      if (IsDoubtful(ours, theirs)) return;
      // An optimiser may have moved the rounding ahead of this one.
      if (forms[1].valid()) forms[0] = ValueId();
      if (a_.grids.GetOrDefault(forms[1]) !=
          b_.grids.GetOrDefault(b_.forms[theirs][1])) {
        forms[1] = ValueId();
      }
      proved_.values.AddInOrder(forms, b_.forms[theirs]);
      match_.all.values.AddInOrder(forms, b_.forms[theirs]);
      return;
    }
    const ValueId x = a_.HolderOf(ours);
    const ValueId y = b_.HolderOf(theirs);
    if (!IsDoubtful(ours, theirs)) proved_.values.Add(x, y);
    const bool are_constants = a_.IsConstant(ours) && b_.IsConstant(theirs);
    if (are_constants && !IsDoubtful(ours, theirs)) {
      PairNodes(a_.model.producer(ours), b_.model.producer(theirs));
    }
    match_.all.values.Add(are_constants || !x.valid() ? ours : x,
                          are_constants || !y.valid() ? theirs : y);
  }

  void PairNodes(NodeId ours, NodeId theirs) {
    if (!match_.all.nodes.Add(ours, theirs)) return;
    const bool gives_integers =
        !a_.model.results(ours).empty() &&
        a_.plain.members.GetOrDefault(a_.model.results(ours)[0]).is_integer;
    const auto operands = a_.model.operands(ours);
    const std::string_view packing =
        operands.size() > 1 ? PackingOf(operands[1]) : "";
    if (a_.model.kind(ours) == b_.model.kind(theirs) ||
        (!gives_integers && packing.empty())) {
      proved_.nodes.Add(ours, theirs);
    } else {
      match_.derived.push_back(
          {Holder(ours), Holder(theirs),
           packing.empty() ? suffixes::kIntegerNode : packing});
    }
  }

  void NoteWhatWrappersStandFor(const Pairing& plain) {
    for (const ValueId value : a_.model.value_ids()) {
      match_.all.plain_firsts.Grow(value) =
          plain.values.second(a_.plain.members[value].plain);
    }
    for (const ValueId value : b_.model.value_ids()) {
      match_.all.plain_seconds.Grow(value) = b_.plain.members[value].plain;
    }
  }

  std::string_view PackingOf(ValueId value) const {
    const int64_t bits = a_.plain.members.GetOrDefault(value).packed_bits;
    return bits != 0 ? suffixes::PackedIn(bits) : "";
  }

  // As onnxruntime's quantiser, whose debugging tools look for these.
  std::string_view SuffixOf(ValueId value, bool has_reals) const {
    const PlainModel::Member& member = a_.plain.members[value];
    if (!member.is_integer) {
      return member.anchor == value ? suffixes::kBeforeQuantizer
                                    : suffixes::kAfterDequantizer;
    }
    if (!PackingOf(value).empty()) return PackingOf(value);
    if (a_.Has(value, dialects::kCasts)) return suffixes::kCastSums;
    bool is_only_dequantized = true;
    for (const UseId use : a_.model.uses(value)) {
      if (a_.model.kind(use) != UseKind::kOperand) continue;
      const dialects::Operator& reader =
          dialects::OperatorOf(a_.model, a_.model.user(use));
      if (reader.Has(dialects::kCasts)) return suffixes::kSums;
      is_only_dequantized &= reader.Has(dialects::kDequantizes);
    }
    return has_reals && is_only_dequantized ? suffixes::kAfterQuantizer
                                            : suffixes::kIntegers;
  }

  // The second model's value whose name this one's is made from.
  ValueId BaseOf(ValueId value) const {
    const ValueId anchor = a_.plain.members.GetOrDefault(value).anchor;
    const ValueId other = anchors_.second(anchor);
    return other.valid() && !IsDoubtful(anchor, other) ? b_.HolderOf(other)
                                                       : ValueId();
  }

  void DeriveNames() {
    if (!a_.model.rules().links_by_name) return;
    const auto derive = [&](auto id, ValueId from, std::string_view suffix) {
      if (id.valid() && BaseOf(from).valid()) {
        match_.derived.push_back({Holder(id), Holder(BaseOf(from)), suffix});
      }
    };
    for (const ValueId value : a_.model.value_ids()) {
      const PlainModel::Member& member = a_.plain.members[value];
      if (!member.plain.valid()) continue;
      if (a_.HolderOf(member.anchor) != value) {
        derive(value, value,
               SuffixOf(value, !a_.plain.members[member.anchor].is_integer));
      }
      if (a_.Has(value, dialects::kQuantizes)) {
        derive(a_.model.producer(value), value, suffixes::kQuantizer);
      }
      if (a_.Has(value, dialects::kDequantizes)) {
        derive(a_.model.producer(value), value, suffixes::kDequantizer);
      }
    }
    // A scale that weights share with activations is named after the weights.
    const dialects::Scalings scalings = dialects::ScalingsByValues(a_.model);
    for (const bool of_weights : {true, false}) {
      for (const dialects::Scaling& scaling : scalings) {
        const ValueId integers = scaling.integers;
        if (a_.model.data(integers).valid() != of_weights) continue;
        const bool is_packed = !PackingOf(integers).empty();
        const bool is_bias = a_.IsBias(integers);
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

  Side& a_;
  const Side& b_;
  Match& match_;
  Pairing& proved_;
  Pairs<ValueId> anchors_;
};

}  // namespace

void MatchThroughWrappers(Contents& a, Contents& b, Match& match) {
  const bool a_has_ranges = HasStaticRanges(a.module());
  const bool b_has_ranges = HasStaticRanges(b.module());
  const bool skips_clamps = a_has_ranges || b_has_ranges;
  Side first(
      a, a_has_ranges,
      MakePlain(a, {b, WeightIndex(b), /*lends_all=*/true}, skips_clamps));
  const Side second(
      b, b_has_ranges,
      MakePlain(b, {a, WeightIndex(a), /*lends_all=*/false}, skips_clamps));
  Contents ours(first.plain.module);
  Contents theirs(second.plain.module);
  const Expressions left(ours);
  const Expressions right(theirs);
  WrapperMatcher(first, second, match)
      .Run(PairMembers(left, right, PairClasses(left, right)));
}

}  // namespace namekeep::matching
