#include "namekeep/lowering/nodes/rewriting.h"

#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/types.h"
#include "namekeep/ir/verify/cycles.h"
#include "namekeep/lowering/nodes/shapes.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::lowering {
namespace {

constexpr size_t kMaxStemBytes = 1024;

absl::Status Blame(const Module& module, NodeId node, size_t position,
                   std::string_view why) {
  std::string message =
      absl::StrCat(Locator(module).ScopePath(module.graph(node)), ", operator ",
                   position, " (", Escape(module.op(node)), ")");
  if (const auto results = module.results(node);
      !results.empty() && results[0].valid() &&
      module.name_id(results[0]).valid()) {
    absl::StrAppend(&message, ", which writes ",
                    Quote(module.name(results[0])));
  }
  return absl::InvalidArgumentError(absl::StrCat(message, ": ", why));
}

// Before any node is replaced, so that a cycle can be told from bad order.
absl::Status CheckOrder(const Module& module, GraphId graph) {
  absl::flat_hash_set<NodeId> earlier;
  size_t position = 0;
  for (const NodeId node : module.nodes(graph)) {
    if (!module.regions(node).empty()) {
      return Blame(module, node, position, "it may have no blocks");
    }
    for (const ValueId operand : module.operands(node)) {
      if (!operand.valid() || earlier.contains(module.producer(operand)) ||
          module.kind(operand) == ValueKind::kInput ||
          module.kind(operand) == ValueKind::kInitializer) {
        continue;
      }
      const char* why = module.kind(operand) != ValueKind::kResult
                            ? ", which has no data and which nothing writes"
                        : internal::FindCycle(module).valid()
                            ? " before it is written; the graph has a cycle"
                            : " before it is written; the pass `sort` puts "
                              "operators in order";
      return Blame(module, node, position,
                   absl::StrCat("it reads ", Quote(module.name(operand)), why));
    }
    earlier.insert(node);
    ++position;
  }
  return absl::OkStatus();
}

bool Contradict(const Type& declared, const Type& inferred) {
  return declared.kind != inferred.kind ||
         (declared.element != ElementType::kUnknown &&
          declared.element != inferred.element) ||
         (declared.shape.has_value() &&
          !Agree(*declared.shape, *inferred.shape));
}

void LowerOne(Module& module, NodeView& old, LowerNode lower) {
  const ValueId result = old.Result();
  const ValueId fresh = old.ok() ? lower(old) : ValueId();
  if (!old.ok()) return;
  if (const TypeId inferred = module.type(fresh); inferred.valid()) {
    if (module.type(result).valid() &&
        Contradict(module.type_info(module.type(result)),
                   module.type_info(inferred))) {
      return old.Fail("its inputs give ", old.Describe(fresh),
                      ", but its output is ", old.Describe(result));
    }
    module.SetType(result, inferred);
  }
  internal::ModuleSurgery::SwapResults(module, result, fresh);
  module.EraseNode(old.node()).IgnoreError();
}

}  // namespace

absl::Status LowerNodes(Module& module, GraphId graph, std::string_view to,
                        LowerNode lower) {
  NK_RETURN_IF_ERROR(CheckOrder(module, graph));
  size_t position = 0;
  for (const NodeId node : module.nodes(graph)) {
    NodeView old(module, node);
    if (module.dialect(node) != to) LowerOne(module, old, lower);
    if (!old.ok()) return Blame(module, node, position, old.status().message());
    ++position;
  }
  return absl::OkStatus();
}

void NameIntermediates(Module& module, size_t first,
                       std::string_view fallback) {
  const auto lacks_name = [&](ValueId value) {
    return value.valid() && value.index() >= first &&
           !module.name_id(value).valid();
  };
  NameAllocator allocator(module.names());
  for (const ValueId value : module.value_ids()) {
    if (!module.is_erased(value)) allocator.Reserve(module.name_id(value));
  }
  IdVector<ValueId, NameId> stems(module.value_ids().size());
  for (const GraphId graph : module.root_graphs()) {
    std::vector<NodeId> nodes;
    for (const NodeId node : module.nodes(graph)) {
      if (module.results(node).size() == 1 && module.results(node)[0].valid()) {
        nodes.push_back(node);
      }
    }
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      const ValueId result = module.results(*node)[0];
      const NameId stem =
          lacks_name(result) ? stems[result] : module.name_id(result);
      for (const ValueId operand : module.operands(*node)) {
        if (lacks_name(operand) && stem.valid()) stems[operand] = stem;
      }
    }
    for (const NodeId node : nodes) {
      const ValueId result = module.results(node)[0];
      const std::string_view stem =
          stems[result].valid() ? module.names().text(stems[result]) : fallback;
      if (!lacks_name(result) || stem.empty()) continue;
      module.SetName(
          result, allocator.Allocate(module.names().Intern(
                      absl::StrCat(internal::TruncateUtf8(stem, kMaxStemBytes),
                                   "/", module.op(node)))));
    }
  }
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
