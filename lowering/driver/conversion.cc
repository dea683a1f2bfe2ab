#include "namekeep/lowering/driver/conversion.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/verify/cycles.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/passes/node_replacer.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {
namespace {

absl::Status BlameAt(const Module& module, NodeId node, size_t position,
                     const UserMessage& why) {
  std::string message =
      absl::StrCat(Locator(module).ScopePath(module.graph(node)), ", operator ",
                   position, " (", Escape(module.op(node)), ")");
  if (const auto results = module.results(node);
      !results.empty() && results[0].valid() &&
      module.name_id(results[0]).valid()) {
    absl::StrAppend(&message, ", which writes ",
                    Quote(module.name(results[0])));
  }
  return InvalidArgument(message, ": ", why);
}

// Before any node is replaced, so that a cycle can be told from bad order.
absl::Status CheckOrder(const Module& module, GraphId root) {
  IdVector<NodeId, bool> is_done(module.node_ids().size());
  const auto check = [&](NodeId reader, absl::Span<const ValueId> values) {
    for (const ValueId value : values) {
      if (!value.valid() || is_done.GetOrDefault(module.producer(value)) ||
          module.kind(value) == ValueKind::kInput ||
          module.kind(value) == ValueKind::kInitializer) {
        continue;
      }
      const char* why = module.kind(value) != ValueKind::kResult
                            ? ", which has no data and which nothing writes"
                        : internal::FindCycle(module).valid()
                            ? " before it is written; the graph has a cycle"
                            : " before it is written; the pass `sort` puts "
                              "operators in order";
      return Blame(module, reader,
                   absl::StrCat("it reads ", Quote(module.name(value)), why));
    }
    return absl::OkStatus();
  };
  for (const WalkStep& step : Walk(module, root)) {
    if (step.event == WalkStep::kEnterNode) {
      NK_RETURN_IF_ERROR(check(step.node, module.operands(step.node)));
    } else if (step.event == WalkStep::kLeaveNode) {
      is_done[step.node] = true;
    } else if (step.event == WalkStep::kLeaveGraph &&
               module.parent_node(step.graph).valid()) {
      NK_RETURN_IF_ERROR(
          check(module.parent_node(step.graph), module.outputs(step.graph)));
    }
  }
  return absl::OkStatus();
}

class Converter {
 public:
  Converter(Module& module, const ConversionStep& step)
      : module_(module),
        step_(step),
        replacer_(module,
                  {/*keeps_every_name=*/true, std::string(step.copy_kind)}) {}

  absl::Status Run(GraphId graph) {
    size_t position = 0;
    for (const NodeId node : module_.nodes(graph)) {
      NodeView old(module_, node);
      if (const auto own = module_.regions(node); !own.empty()) {
        const std::vector<GraphId> regions(own.begin(), own.end());
        step_.enter(old);
        for (size_t i = 0; i < regions.size() && old.ok(); ++i) {
          NK_RETURN_IF_ERROR(Run(regions[i]));
        }
      }
      const Values fresh = old.ok() ? step_.convert(old) : Values();
      if (old.ok() && !fresh.empty()) Replace(old, fresh);
      if (!old.ok()) {
        return BlameAt(module_, node, position, old.status());
      }
      ++position;
    }
    return absl::OkStatus();
  }

 private:
  void Replace(NodeView& old, Values fresh) {
    const Values results = Copied(module_.results(old.node()));
    if (results.size() != fresh.size()) {
      return old.Fail("it must have ",
                      internal::Plural(fresh.size(), "output"));
    }
    for (size_t i = 0; i < results.size(); ++i) {
      if (!results[i].valid() || !module_.type(fresh[i]).valid()) continue;
      if (!old.CheckShape(fresh[i])) return;
      if (module_.type(fresh[i]) == module_.type(results[i])) continue;
      RefineType(module_, old, results[i],
                 module_.type_info(module_.type(fresh[i])));
    }
    if (old.ok()) replacer_.Replace(old.node(), fresh, ValueId(0));
  }

  Module& module_;
  const ConversionStep& step_;
  NodeReplacer replacer_;
};

// A node with neither results nor regions is there for its effect.
void EraseUnread(Module& module, GraphId root) {
  for (const NodeId node : NodesBackwards(module, root)) {
    if (module.is_erased(node)) continue;
    const auto results = module.results(node);
    const bool is_needed =
        std::any_of(results.begin(), results.end(), [&](ValueId result) {
          return result.valid() && (module.name_id(result).valid() ||
                                    !module.uses(result).empty());
        });
    if (!is_needed && (!results.empty() || !module.regions(node).empty())) {
      module.EraseNode(node).IgnoreError();
    }
  }
}

}  // namespace

absl::Status Convert(Module& module, GraphId root, const ConversionStep& step) {
  NK_RETURN_IF_ERROR(CheckOrder(module, root));
  NK_RETURN_IF_ERROR(Converter(module, step).Run(root));
  EraseUnread(module, root);
  return absl::OkStatus();
}

absl::Status Blame(const Module& module, NodeId node, const UserMessage& why) {
  size_t position = 0;
  for (auto other = module.nodes(module.graph(node)).begin(); *other != node;
       ++other) {
    ++position;
  }
  return BlameAt(module, node, position, why);
}

std::vector<NodeId> NodesBackwards(const Module& module, GraphId root) {
  std::vector<NodeId> nodes;
  for (const WalkStep& step : Walk(module, root)) {
    if (step.event == WalkStep::kLeaveNode) nodes.push_back(step.node);
  }
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

absl::Status CheckInterfaceIsNamed(const Module& module, GraphId graph) {
  const auto refuse = [&](auto where) {
    return absl::FailedPreconditionError(
        absl::StrCat(Locator(module).Describe(where),
                     ": the tensor has no name; run the name fix first "
                     "(NameFixPass, or name-fix in `opt`)"));
  };
  for (const ValueId input : module.inputs(graph)) {
    if (!module.name_id(input).valid()) return refuse(input);
  }
  for (const UseId output : module.output_uses(graph)) {
    const ValueId value = module.value(output);
    if (!value.valid() || module.kind(value) == ValueKind::kScratch ||
        module.kind(value) == ValueKind::kUndefined) {
      return absl::InvalidArgumentError(
          absl::StrCat(Locator(module).Describe(output), ": nothing writes ",
                       value.valid() ? Quote(module.name(value)) : "it"));
    }
    if (!module.name_id(value).valid()) return refuse(output);
  }
  return absl::OkStatus();
}

}  // namespace namekeep::lowering
