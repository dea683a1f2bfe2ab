#ifndef NAMEKEEP_MATCHING_EVIDENCE_FORMS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_FORMS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/match.h"

namespace namekeep::matching {

// Only a quantiser that has measured ranges removes clamps.
enum class Rounding : uint8_t { kNone, kHalfOrWeights, kStaticRanges };

Rounding RoundingOf(const Module& module);

// A quantiser stores one tensor in several *forms*: before rounding, as
// integers, and as reals again. The first, its *anchor*, stands for all.
class Forms {
 public:
  // Unless `are_joined`, each form is a tensor of its own.
  Forms(Contents& contents, bool are_joined);

  bool are_joined() const { return are_joined_; }
  ValueId AnchorOf(ValueId value) const {
    return forms_.GetOrDefault(value).anchor;
  }
  // Of an anchor: its first form in reals, or else itself.
  ValueId RealsOf(ValueId anchor) const { return forms_[anchor].reals; }
  // The form that a quantiser leaves the name to. Weights have none.
  ValueId HolderOf(ValueId anchor) const { return forms_[anchor].holder; }
  void SetHolder(ValueId value) { forms_[AnchorOf(value)].holder = value; }
  // Whether it stands for reals by a scale that is a value of its own.
  bool IsInteger(ValueId value) const {
    return forms_.GetOrDefault(value).is_integer;
  }
  // Stands for the scale that the elements were last rounded to; 0 for none.
  uint64_t GridOf(ValueId value) const { return forms_[value].grid; }

  // What a quantiser puts after the name of a node that it has made this one
  // of.
  std::string_view SuffixOf(NodeId node) const;
  // Names the other forms, their scales and their nodes as onnxruntime's
  // quantiser does, whose debugging tools look for that. `base_of` gives the
  // other model's value for an anchor, or the invalid id.
  void DeriveNames(absl::FunctionRef<ValueId(ValueId)> base_of,
                   std::vector<DerivedName>& names) const;

 private:
  struct Form {
    ValueId anchor;
    ValueId reals;
    ValueId holder;
    bool is_integer = false;
    int64_t packed_bits = 0;
    uint64_t grid = 0;
  };

  void Add(ValueId value);
  int RankOf(ValueId value) const;
  bool IsBias(ValueId value) const;
  std::string_view PackingOf(ValueId value) const;
  std::string_view SuffixOf(ValueId value) const;

  Contents& contents_;
  const Module& module_;
  const bool are_joined_;
  IdVector<ValueId, Form> forms_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_FORMS_H_
