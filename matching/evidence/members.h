#ifndef NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_

#include <string_view>
#include <vector>

#include "namekeep/matching/evidence/forms.h"
#include "namekeep/matching/evidence/prover.h"
#include "namekeep/matching/matcher/match.h"

namespace namekeep::matching {

// A model, with the place of each of its tensors in its normal form. A tensor
// goes by its anchor.
struct Side {
  Side(Contents& contents, const Module& other, bool joins_forms,
       bool skips_clamps)
      : model(contents.module()),
        normal(contents, other, skips_clamps),
        forms(contents, joins_forms) {
    for (const ValueId value : model.value_ids()) {
      if (!model.is_erased(value) && forms.AnchorOf(value) == value &&
          HeirOf(value).valid()) {
        tensors.push_back(value);
      }
    }
  }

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
};

// A base may stand for many tensors in each model: copies, repetitions, equal
// constants, and other shapes. This pairs them one to one. What it finds of
// graphs, of layouts and of doubts goes into `match`.
Pairs<ValueId> PairMembers(const Side& a, const Side& b, const Prover& prover,
                           Match& match);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_
