#ifndef NAMEKEEP_MATCHING_PLAIN_PLAIN_MODEL_H_
#define NAMEKEEP_MATCHING_PLAIN_PLAIN_MODEL_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/plain/weight_index.h"

namespace namekeep::matching {

// A model's main graph as it would be in floats and plain operators. Wrappers,
// which keep a value but for rounding, are left out. Quantised and fused
// operators are spelled out, and rounded weights are those of the other model.
struct PlainModel {
  // What a value of the model is in here.
  struct Member {
    ValueId plain;    // Invalid for a scale, and outside the main graph.
    ValueId wrapped;  // For a wrapper's result, its operand.
    // Itself, or past all wrappers that only change how it is stored.
    ValueId anchor;
    bool is_integer = false;   // It stands for reals, by a scale.
    bool is_scale = false;     // Of a quantisation at run time.
    bool is_doubtful = false;  // Rounded weights that the other model lacks.
    int64_t packed_bits = 0;   // Of a matrix that is stored in blocks.
  };

  Module module;
  IdVector<ValueId, Member> members;
  IdVector<NodeId, NodeId> origins;  // From a node in here.
};

// Whether the model has been quantised or made of half precision.
bool HasRounding(const Module& module);

// Whether plain forms would show more of a likeness between two models that
// round alike: one has an operator that they spell otherwise, or weights nearly
// equal the other's.
bool MayGainFromPlainForms(Contents& a, Contents& b);

struct Counterpart {
  Contents& contents;
  const WeightIndex& weights;
  // Whether all reals are looked up in it, and not only those that were
  // rounded.
  bool lends_all = false;
};

// With `skips_clamps`, those count as wrappers.
PlainModel MakePlain(Contents& contents, const Counterpart& other,
                     bool skips_clamps);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_PLAIN_PLAIN_MODEL_H_
