// The names of a module that a profile does not accept.

#ifndef NAMEKEEP_PASSES_CHECK_ILLEGAL_NAMES_H_
#define NAMEKEEP_PASSES_CHECK_ILLEGAL_NAMES_H_

#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/names/core/spelling.h"

namespace namekeep::internal {

inline constexpr std::string_view kIllegalNameCode = "illegal-name";

// No `kinds` means all but signatures, whose names are for callers, not for a
// target. What is unnamed is not illegal, and nor is a signature's key.
std::vector<Holder> FindIllegalNames(const Module& module,
                                     const Spelling& spelling,
                                     absl::Span<const HolderKind> kinds = {});

// An error, or for a pinned name, which no pass will change, a warning.
Diagnostic DescribeIllegalName(const Module& module, const Spelling& spelling,
                               Holder holder, Locator& locator);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_ILLEGAL_NAMES_H_
