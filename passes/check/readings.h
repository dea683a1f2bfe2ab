// Works out what a file means by a name that it defines twice; see
// docs/onnx.md.

#ifndef NAMEKEEP_PASSES_CHECK_READINGS_H_
#define NAMEKEEP_PASSES_CHECK_READINGS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/check/fault.h"

namespace namekeep::internal {

// A name that the file defined more than once in a graph, or whose initializer
// hides an outer value from only some of a node's regions.
struct ContestedName {
  SmallList<ValueId> definitions;  // In the file's order.
  Reading reading = Reading::kInOrder;
  // Whether they are the main graph's and end with a constant, and no other
  // node defines the name.
  bool can_be_overridden = false;
  // Where the edges are not the evident reading: a read, and what else it may
  // mean.
  UseId read;
  ValueId alternative;
};

// `findings` must hold the module's definition faults, each of which is told
// its reading. There are none where the edges did not come from names.
std::vector<ContestedName> FindContestedNames(const Module& module,
                                              Findings& findings);

// The outputs of the definitions' own graph that have the name, in order.
std::vector<UseId> OutputsOf(const Module& module,
                             const ContestedName& contested);

// Shows both readings, and how to choose.
absl::Status RefuseToGuess(const Module& module,
                           const ContestedName& contested);

// For a pass that would make the edges final. It fails if they may not be what
// the file means, and the pass `parts` the first definition from another.
absl::Status RequireEvidentEdges(
    const Module& module, absl::FunctionRef<bool(ValueId, ValueId)> parts);
absl::Status RequireEvidentEdges(const Module& module);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_READINGS_H_
