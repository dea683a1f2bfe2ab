#ifndef NAMEKEEP_MATCHING_MATCHER_DEPENDENTS_H_
#define NAMEKEEP_MATCHING_MATCHER_DEPENDENTS_H_

#include "absl/functional/function_ref.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// Whether the module is weights and nothing else.
bool IsCheckpoint(const Module& module);

// The last value of each name: in `graph`, or if that is invalid, in any.
IdVector<NameId, ValueId> ValuesByName(const Module& module,
                                       GraphId graph = GraphId());

// Pairs the values that no node produces and that are still free: those of
// equal data, then of equal type, in order where both sides have as many.
void PairLeftovers(Contents& a, Contents& b, Pairing& pairing);

// Pairs the dimensions, tensors and signatures of what is paired. With
// `is_whole`, those that belong to nothing are paired in order too.
void PairDependents(const Module& a, const Module& b, bool is_whole,
                    Pairing& pairing);

// Calls `visit` for each two symbols that stand in the same place.
void ForEachSymbolPair(const Module& a, TypeId ours, const Module& b,
                       TypeId theirs,
                       absl::FunctionRef<void(DimId, DimId)> visit);

inline ElementType ElementOf(const Module& module, TypeId type) {
  return type.valid() ? module.type_info(type).element : ElementType::kUnknown;
}

// Some files write an unknown size as -1.
inline bool SizesAgree(const Dim& a, const Dim& b) {
  return a.size.value_or(-1) < 0 || b.size.value_or(-1) < 0 || a.size == b.size;
}

// Whether one value could have both types.
bool TypesAgree(const Module& a, TypeId ours, const Module& b, TypeId theirs);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_DEPENDENTS_H_
