#include "namekeep/tests/support/modules.h"

#include "absl/strings/str_join.h"

namespace namekeep {

ValueId AddOp(Module& module, GraphId graph, std::string_view kind,
              absl::Span<const ValueId> operands, std::string_view name) {
  const ValueId result =
      module.results(module.AddNode(graph, kind, operands)).front();
  module.SetName(result, name);
  return result;
}

Module ChainWithValueNames(const std::vector<std::string>& names) {
  Module module;
  ValueId value = module.AddInput(module.main_graph(), "in");
  for (const std::string& name : names) {
    value = AddOp(module, module.main_graph(), "test::Step", {value}, name);
  }
  return module;
}

Module NestedLoops(int depth) {
  Module module;
  GraphId graph = module.main_graph();
  for (int i = 0; i < depth; ++i) {
    graph = module.AddRegion(module.AddNode(graph, "test::Loop", {}), "body");
  }
  return module;
}

std::vector<std::string> NodeNames(const Module& module) {
  std::vector<std::string> names;
  for (const NodeId node : module.nodes(module.main_graph())) {
    names.emplace_back(module.name(node));
  }
  return names;
}

std::vector<std::string> ValueNames(const Module& module) {
  std::vector<std::string> names;
  for (const NodeId node : module.nodes(module.main_graph())) {
    for (const ValueId result : module.results(node)) {
      names.emplace_back(result.valid() ? module.name(result) : "(omitted)");
    }
  }
  return names;
}

std::string Codes(const std::vector<Diagnostic>& diagnostics,
                  Severity severity) {
  std::vector<std::string> codes;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == severity) codes.push_back(diagnostic.code);
  }
  return absl::StrJoin(codes, " ");
}

}  // namespace namekeep
