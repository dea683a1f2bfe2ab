#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_NODE_QUEUE_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_NODE_QUEUE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/core/pending_name.h"
#include "namekeep/ir/name_table.h"

namespace namekeep::onnx_format {

// Nodes that have been scanned but not yet added to the module. In the
// meantime, the places of their names in the table reach the cache.
class NodeQueue {
 public:
  struct Node {
    std::string_view message;
    std::string_view op_type;
    std::string_view domain;
    uint32_t head_size = 0;  // As in NodeOrigin.
    bool has_submessages = false;
    bool has_inherited_fields = false;
    // Its names, among those of the queue.
    uint32_t first_input = 0;
    uint32_t input_count = 0;
    uint32_t first_output = 0;
    uint32_t output_count = 0;
  };

  // `names` must outlive the queue.
  explicit NodeQueue(NameTable& names) : table_(names) {}

  // `message` is a validated NodeProto. Invalidates references and spans.
  void Push(std::string_view message);
  // Drops the nodes from `index` on. Requires `index < size()`.
  void DropFrom(size_t index);

  size_t size() const { return nodes_.size(); }
  const Node& operator[](size_t index) const { return nodes_[index]; }
  const internal::PendingName& name(size_t index) const {
    return names_[index];
  }
  absl::Span<const internal::PendingName> inputs(const Node& node) const {
    return {inputs_.data() + node.first_input, node.input_count};
  }
  absl::Span<const internal::PendingName> outputs(const Node& node) const {
    return {outputs_.data() + node.first_output, node.output_count};
  }

 private:
  NameTable& table_;
  std::vector<Node> nodes_;
  std::vector<internal::PendingName> names_;
  std::vector<internal::PendingName> inputs_;
  std::vector<internal::PendingName> outputs_;
};

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_NODE_QUEUE_H_
