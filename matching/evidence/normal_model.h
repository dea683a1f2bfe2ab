#ifndef NAMEKEEP_MATCHING_EVIDENCE_NORMAL_MODEL_H_
#define NAMEKEEP_MATCHING_EVIDENCE_NORMAL_MODEL_H_

#include "namekeep/dialects/inference.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/normal/facts.h"

namespace namekeep::matching {

// A draft of a model, after NormalizePass. Each of the model's values is still
// computed in it, whether or not anything reads it now.
class NormalModel {
 public:
  // Where `other` is of another format, TFLite is lowered to ONNX first, and
  // takes its inputs in the other's layout.
  NormalModel(const Module& model, const Module& other);

  const normal::Facts& facts() const { return facts_; }

  // What stands here for a value of the model; invalid if nothing does.
  ValueId HeirOf(ValueId value) const { return heirs_.GetOrDefault(value); }

 private:
  Module draft_;
  InferredTypes types_{draft_};
  normal::Facts facts_{draft_, types_};
  IdVector<ValueId, ValueId> heirs_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_NORMAL_MODEL_H_
