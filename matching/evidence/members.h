#ifndef NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_

#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "namekeep/matching/evidence/forms.h"
#include "namekeep/matching/evidence/prover.h"
#include "namekeep/matching/matcher/match.h"

namespace namekeep::matching {

// A model, with the place of each of its tensors in its normal form. A tensor
// goes by its anchor.
struct Side {
  Side(Contents& contents, const Module& other, bool joins_forms,
       bool skips_clamps);

  ValueId HeirOf(ValueId tensor) const {
    return normal.normal().HeirOf(forms.RealsOf(tensor));
  }
  Expressions::Value operator[](ValueId tensor) const {
    return normal[HeirOf(tensor)];
  }
  bool IsConstant(ValueId tensor) const {
    return (*this)[tensor].nature == Nature::kConstant;
  }
  bool HasRank(ValueId tensor) const {
    return normal.facts().ShapeOf(HeirOf(tensor)).has_value();
  }
  std::string_view KindOf(ValueId tensor) const {
    const NodeId node = model.producer(tensor);
    return node.valid() && !model.operands(node).empty() ? model.kind(node)
                                                         : "";
  }

  const Module& model;
  const Expressions normal;
  Forms forms;
  const bool has_ranges = RoundingOf(model) == Rounding::kStaticRanges;
  std::vector<ValueId> tensors;
  // Of the nodes that stay within a base, such as reshapes: the kind that reads
  // a tensor, and for each base those that come before its clamp.
  absl::flat_hash_map<ValueId, std::string_view> next_kinds;
  absl::flat_hash_set<std::pair<ValueId, std::string_view>> before_clamps;
};

// A base may stand for many tensors in each model: copies, repetitions, equal
// constants, and other shapes. This pairs them one to one. What it finds of
// graphs, of layouts and of doubts goes into `match`.
Pairs<ValueId> PairMembers(const Side& a, const Side& b, const Prover& prover,
                           Match& match);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_
