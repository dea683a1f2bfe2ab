// Pairs the inputs or the outputs of two main graphs.

#ifndef NAMEKEEP_MATCHING_MATCHER_INTERFACE_PAIRS_H_
#define NAMEKEEP_MATCHING_MATCHER_INTERFACE_PAIRS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::matching {

enum class End : uint8_t { kInput, kOutput };

enum class Certainty : uint8_t {
  kByName,      // The same name, whatever the types.
  kByType,      // Only one has the type.
  kByPosition,  // Or it has the same name, or else the same place.
  // For files of two formats, in which layouts, orders and quantisation differ.
  // A signature's name counts, and a place does not.
  kAcrossFormats,
  kByPlaceAlone,  // Those that are free, in order or at one place.
};

// What is known of two values already.
enum class Standing : uint8_t { kFree, kPartners, kTaken };

// Without the inputs that have data, which are weights.
std::vector<ValueId> EndsOf(const Module& module, End end);

std::vector<std::pair<ValueId, ValueId>> PairEnds(
    const Module& a, const Module& b, End end, Certainty certainty,
    absl::FunctionRef<Standing(ValueId, ValueId)> standing);

// Absent unless a converter could have made one type from the other. Else the
// order of our axes that gives theirs, which is empty if it is the same.
std::optional<std::vector<int64_t>> OrderOfAxes(const Module& a, ValueId ours,
                                                const Module& b,
                                                ValueId theirs);

bool HasDialect(const Module& module, std::string_view dialect);
bool HaveNoDialectInCommon(const Module& a, const Module& b);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_INTERFACE_PAIRS_H_
