// Digests by which a saved name map knows its model. They must be the same in
// every release and on every machine.

#ifndef NAMEKEEP_IR_NAMES_DIGESTS_H_
#define NAMEKEEP_IR_NAMES_DIGESTS_H_

#include <cstdint>
#include <string_view>

#include "absl/types/span.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/names/holders.h"

namespace namekeep::internal {

// Of which node reads which value, in every graph. Names, operators, types and
// weights do not count.
uint64_t WiringDigest(const Module& module);

// Of the ids of all nodes, values and outputs, in order. It tells whether an
// edit has moved any, and is never saved.
uint64_t OrderDigest(const Module& module);

// Of the names of values, nodes and graphs. `further_values` count as if they
// were undefined ones.
uint64_t NamesDigest(const NameTable& names, const Roster& roster,
                     absl::Span<const std::string_view> further_values = {});
inline uint64_t NamesDigest(
    const Module& module,
    absl::Span<const std::string_view> further_values = {}) {
  return NamesDigest(module.names(), RosterOf(module), further_values);
}

uint64_t BytesDigest(std::string_view bytes);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_DIGESTS_H_
