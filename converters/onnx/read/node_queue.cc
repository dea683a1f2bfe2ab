#include "namekeep/converters/onnx/read/node_queue.h"

#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {

void NodeQueue::Push(std::string_view message) {
  Node& node = nodes_.emplace_back();
  node.message = message;
  node.first_input = static_cast<uint32_t>(inputs_.size());
  node.first_output = static_cast<uint32_t>(outputs_.size());
  std::string_view rest = message;
  const auto take = [&](uint32_t tag, std::string_view& text) {
    wire::PrefetchBeyond(rest);
    return wire::TakeShortField(rest, tag, text);
  };
  std::string_view text;
  while (take(NodeProto::kInput, text)) inputs_.emplace_back(table_, text);
  while (take(NodeProto::kOutput, text)) outputs_.emplace_back(table_, text);
  std::string_view name;
  const bool has_empty_name = take(NodeProto::kName, name) && name.empty();
  node.head_size =
      has_empty_name ? 0 : static_cast<uint32_t>(message.size() - rest.size());
  take(NodeProto::kOpType, node.op_type);

  for (const wire::Field& field : wire::Fields(rest)) {
    if (field.tag <= NodeProto::kName) node.head_size = 0;
    node.has_inherited_fields |= IsInherited(field);
    switch (field.tag) {
      case NodeProto::kInput:
        inputs_.emplace_back(table_, std::string_view(field.payload));
        break;
      case NodeProto::kOutput:
        outputs_.emplace_back(table_, std::string_view(field.payload));
        break;
      case NodeProto::kName:
        name = field.payload;
        break;
      case NodeProto::kOpType:
        node.op_type = field.payload;
        break;
      case NodeProto::kDomain:
        node.domain = field.payload;
        break;
      case NodeProto::kAttribute:
      case NodeProto::kDeviceConfiguration:
        node.has_submessages = true;
        break;
      default:
        break;
    }
  }
  node.input_count = static_cast<uint32_t>(inputs_.size()) - node.first_input;
  node.output_count =
      static_cast<uint32_t>(outputs_.size()) - node.first_output;
  names_.emplace_back(table_, name);
}

void NodeQueue::DropFrom(size_t index) {
  const auto truncate = [](auto& items, size_t size) {
    items.erase(items.begin() + static_cast<ptrdiff_t>(size), items.end());
  };
  truncate(inputs_, nodes_[index].first_input);
  truncate(outputs_, nodes_[index].first_output);
  truncate(names_, index);
  truncate(nodes_, index);
}

}  // namespace namekeep::onnx_format
