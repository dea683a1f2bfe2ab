// Exporters and optimisers spell one operation in several ways.

#ifndef NAMEKEEP_MATCHING_PLAIN_SPELLINGS_H_
#define NAMEKEEP_MATCHING_PLAIN_SPELLINGS_H_

#include <cstddef>
#include <string_view>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {

// Whether a node of the main graph would look otherwise in a plain model.
bool HasOtherSpelling(const Module& module);

// These add to the main graph of a plain model.
NodeId AddInOneSpelling(Module& plain, std::string_view kind,
                        const Values& operands, size_t result_count);
ValueId AddScalar(Module& plain, double number);
// What may be any constant: equal ones stay equal, and others are not told
// apart by their data.
ValueId Veiled(Module& plain, ValueId constant);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_PLAIN_SPELLINGS_H_
