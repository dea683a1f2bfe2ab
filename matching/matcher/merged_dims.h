#ifndef NAMEKEEP_MATCHING_MATCHER_MERGED_DIMS_H_
#define NAMEKEEP_MATCHING_MATCHER_MERGED_DIMS_H_

#include <vector>

#include "namekeep/ir/module.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// Where one symbol of `module` stands opposite several of `reference`, gives
// each paired value the reference's own. Other values lose that symbol, since
// it may be any of them. Returns those symbols.
std::vector<DimId> PartMergedDims(Module& module, const Module& reference,
                                  const Pairing& pairing);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_MERGED_DIMS_H_
