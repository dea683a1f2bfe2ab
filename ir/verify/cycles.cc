#include "namekeep/ir/verify/cycles.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace namekeep::internal {
namespace {

class CycleFinder {
 public:
  explicit CycleFinder(const Module& module)
      : module_(module), states_(module.node_ids().size(), kNew) {}

  // A node is older than those in its regions, and so is opened before them.
  UseId Run() {
    for (const NodeId start : module_.node_ids()) {
      if (!module_.is_erased(start)) stack_.push_back(start);
      while (!stack_.empty() && !closing_read_.valid()) {
        const NodeId node = stack_.back();
        if (states_[node] == kNew) {
          Open(node);
        } else {
          states_[node] = kDone;
          stack_.pop_back();
        }
      }
      if (closing_read_.valid()) break;
    }
    return closing_read_;
  }

 private:
  enum State : uint8_t { kNew, kOpen, kDone };

  void Open(NodeId node) {
    states_[node] = kOpen;
    for (size_t i = 0; i < module_.operands(node).size(); ++i) {
      Follow(module_.operand_use(node, i));
    }
    for (const UseId use : module_.references(node)) Follow(use);
    for (const GraphId region : module_.regions(node)) {
      for (const UseId use : module_.output_uses(region)) Follow(use);
      for (const NodeId inner : module_.nodes(region)) {
        if (states_[inner] == kNew) stack_.push_back(inner);
      }
    }
  }

  void Follow(UseId use) {
    const ValueId value = module_.value(use);
    if (!value.valid() || !IsRead(module_.kind(use))) return;
    const NodeId producer = module_.producer(value);
    if (!producer.valid()) return;
    if (states_[producer] == kNew) stack_.push_back(producer);
    if (states_[producer] == kOpen) closing_read_ = use;
  }

  const Module& module_;
  IdVector<NodeId, State> states_;
  std::vector<NodeId> stack_;
  UseId closing_read_;
};

}  // namespace

UseId FindCycle(const Module& module) { return CycleFinder(module).Run(); }

}  // namespace namekeep::internal
