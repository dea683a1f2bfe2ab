#ifndef NAMEKEEP_PASSES_CHECK_FAULT_H_
#define NAMEKEEP_PASSES_CHECK_FAULT_H_

#include <cstddef>
#include <variant>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/naming_rules.h"
#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep::internal {

using FaultPlace =
    std::variant<std::monostate, GraphId, NodeId, ValueId, UseId, SignatureId>;

// How the reads of a name with several definitions are to be bound.
enum class Reading : uint8_t {
  kInOrder,  // As the edges have it.
  kAny,      // The definitions are interchangeable.
  kLast,     // The last constant overrides the others.
  kPairedOutputs,
  // The file does not say.
  kDoubtful,
  kDoubtfulConstants,  // And a runtime takes the last.
};

constexpr bool IsDoubtful(Reading reading) {
  return reading >= Reading::kDoubtful;
}

// Small, so that a million cost little until someone asks for their text.
struct Fault {
  FaultKind kind = FaultKind::kDuplicateValue;
  bool repairable = true;
  Reading reading = Reading::kInOrder;
  NameId name;
  FaultPlace subject;
  FaultPlace other;  // The earlier or outer holder of the name, if any.
};

inline bool IsHarmless(const NamingRules& rules, FaultKind kind) {
  const auto found = rules.verdicts.find(kind);
  return found != rules.verdicts.end() &&
         found->second.severity == Severity::kNote;
}

// What a look at every name of a module finds.
struct Findings {
  LargeVector<Fault> faults;
  size_t reused_names = 0;  // Of values, where that is no fault.
  size_t unnamed_nodes = 0;
  size_t unnamed_values = 0;            // Where the format allows them.
  std::vector<ValueId> pinned_shadows;  // Each is named like an outer value.
  size_t pinned_values = 0;
  UseId first_early_read;  // A read of a value that a later node defines.
  size_t early_reads = 0;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_FAULT_H_
