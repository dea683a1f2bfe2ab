#ifndef NAMEKEEP_IR_CORE_MODULE_SURGERY_H_
#define NAMEKEEP_IR_CORE_MODULE_SURGERY_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Edits for a lowering, in which a value keeps its id, and so its name, its
// uses and its place in a name map, while what defines it changes.
class ModuleSurgery {
 public:
  // Both must be results in one graph. Each takes the other's place.
  static void SwapResults(Module& module, ValueId a, ValueId b);

  // Each initializer that is no input becomes the result of a node of `kind`,
  // at the start of the graph, with the data in the attribute "value".
  static void InitializersToNodes(Module& module, GraphId graph,
                                  std::string_view kind);

  // The opposite, for one node with one result.
  static void NodeToInitializer(Module& module, NodeId node, TensorId data);

  // Gives data to those of the graph's scratch values for which `data_of` has
  // some.
  static void ScratchToInitializers(
      Module& module, GraphId graph,
      absl::FunctionRef<TensorId(ValueId)> data_of);

  // Makes `root` the main graph, and erases every other.
  static void KeepOnlyRoot(Module& module, GraphId root);

  // Erases the others, with their inputs and outputs.
  static void KeepOnlySignatures(
      Module& module, absl::FunctionRef<bool(SignatureId key)> keeps);
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_CORE_MODULE_SURGERY_H_
