#ifndef NAMEKEEP_PASSES_NODE_BUILDER_H_
#define NAMEKEEP_PASSES_NODE_BUILDER_H_

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// As in {{"axis", int64_t{1}}, {"alpha", 0.5}}.
using Attributes = std::vector<std::pair<std::string_view, AttributeValue>>;

// Adds unnamed nodes at one place of a graph, with no check.
class NodeBuilder {
 public:
  // Before `anchor`, or if that is invalid at the end of `graph`. `prefix` goes
  // before each kind, as "onnx::" may.
  NodeBuilder(Module& module, GraphId graph, NodeId anchor,
              std::string_view prefix = "")
      : module_(module), graph_(graph), anchor_(anchor), prefix_(prefix) {}

  NodeId AddNode(std::string_view kind, absl::Span<const ValueId> operands,
                 Attributes attributes, size_t result_count);
  // Returns the only result.
  ValueId Add(std::string_view kind, absl::Span<const ValueId> operands,
              Attributes attributes = {}, TypeId type = TypeId()) {
    const ValueId result =
        module_.results(AddNode(kind, operands, std::move(attributes), 1))[0];
    module_.SetType(result, type);
    return result;
  }

 private:
  Module& module_;
  GraphId graph_;
  NodeId anchor_;
  std::string_view prefix_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NODE_BUILDER_H_
