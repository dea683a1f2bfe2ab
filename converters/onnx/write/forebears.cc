#include "namekeep/converters/onnx/write/forebears.h"

#include <utility>

namespace namekeep::onnx_format {

Forebears FindForebears(const Module& module, const OnnxSource& source) {
  struct Heir {
    NodeId node;
    bool has_name = false;
  };
  const auto successions = module.successions();
  if (successions.empty() || source.described_nodes.empty()) return {};
  IdVector<NodeId, Heir> heirs(module.node_ids().size());
  for (auto each = successions.rbegin(); each != successions.rend(); ++each) {
    const NodeId next = each->heir.node();
    if (!next.valid()) continue;
    const Heir last = module.is_erased(next) ? heirs[next] : Heir{next, true};
    heirs[each->old.node()] = {last.node, last.has_name && each->takes_name};
  }
  Forebears forebears;
  for (const NodeId node : source.described_nodes) {
    const Heir heir = heirs.GetOrDefault(node);
    if (!heir.node.valid()) continue;
    auto& list = forebears[heir.node];
    list.push_back(node);
    if (heir.has_name) std::swap(list.front(), list.back());
  }
  return forebears;
}

}  // namespace namekeep::onnx_format
