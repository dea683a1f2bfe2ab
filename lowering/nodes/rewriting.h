// What the three steps share: replacing each node by others, while its result
// keeps its name.

#ifndef NAMEKEEP_LOWERING_NODES_REWRITING_H_
#define NAMEKEEP_LOWERING_NODES_REWRITING_H_

#include <cstddef>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/lowering/nodes/node_view.h"

namespace namekeep::lowering {

// Adds nodes before the one that is viewed, and returns the new result that is
// to become that node's own. To fail, it fails the view.
using LowerNode = absl::FunctionRef<ValueId(NodeView& old)>;

// Lowers each node of `graph` that is not of the dialect `to`, in order. An
// error names the operator and its tensor, and leaves that node and the later
// ones.
absl::Status LowerNodes(Module& module, GraphId graph, std::string_view to,
                        LowerNode lower);

// Names each unnamed result, from the id `first` on, for the named value that
// it leads to and for its own operator, as in "block1/Conv2D". One that leads
// to no such value gets `fallback` in its place, or with none stays unnamed.
void NameIntermediates(Module& module, size_t first, std::string_view fallback);

// Refuses an unnamed input or output.
absl::Status CheckInterfaceIsNamed(const Module& module, GraphId graph);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_REWRITING_H_
