#include "namekeep/converters/onnx/write/forebears.h"

#include <utility>

#include "namekeep/converters/onnx/fields.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {

bool IsInherited(const wire::Field& field) {
  return field.tag == NodeProto::kDocString ||
         field.tag == NodeProto::kMetadata ||
         field.tag == NodeProto::kDeviceConfiguration;
}

Forebears FindForebears(const Module& module, const OnnxSource& source) {
  struct Heir {
    NodeId node;
    bool has_name = false;
  };
  const auto successions = module.successions();
  IdVector<NodeId, Heir> heirs(successions.empty() ? 0
                                                   : module.node_ids().size());
  for (auto each = successions.rbegin(); each != successions.rend(); ++each) {
    const NodeId next = each->heir.node();
    if (!next.valid()) continue;
    const Heir last = module.is_erased(next) ? heirs[next] : Heir{next, true};
    heirs[each->old.node()] = {last.node, last.has_name && each->takes_name};
  }
  Forebears forebears;
  for (const NodeId node : heirs.ids()) {
    if (!heirs[node].node.valid() || !source.nodes.contains(node)) continue;
    for (const wire::Field& field :
         wire::Fields(source.At(source.nodes[node].extent))) {
      if (!IsInherited(field)) continue;
      auto& list = forebears[heirs[node].node];
      list.push_back(node);
      if (heirs[node].has_name) std::swap(list.front(), list.back());
      break;
    }
  }
  return forebears;
}

}  // namespace namekeep::onnx_format
