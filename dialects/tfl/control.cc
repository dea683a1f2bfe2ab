// Operators that call subgraphs, or work on state.

#include "namekeep/dialects/rules/control.h"

#include <cstddef>
#include <string_view>

#include "namekeep/dialects/tfl/rows.h"

namespace namekeep::dialects {
namespace {

GraphId SubgraphIn(NodeFacts& op, std::string_view attribute) {
  const auto number = static_cast<size_t>(op.Int(attribute));
  const auto roots = op.module().root_graphs();
  return op.ok() && number < roots.size() ? roots[number] : GraphId();
}

void BranchesToSubgraph(NodeFacts& op) {
  const GraphId if_true = SubgraphIn(op, "then_subgraph_index");
  Branch(op, if_true, SubgraphIn(op, "else_subgraph_index"),
         OperandsFrom(op, 1));
}

void RepeatsSubgraph(NodeFacts& op) {
  const GraphId body = SubgraphIn(op, "body_subgraph_index");
  const Types state = Settle(op, OperandsFrom(op, 0), [&](const Types& given) {
    return op.host().Run(body, given, /*is_reached=*/true);
  });
  for (const InferredType& condition :
       op.host().Run(SubgraphIn(op, "cond_subgraph_index"), state, true)) {
    Steer(op, condition);
  }
  GiveAll(op, state);
}

void CallsDecomposition(NodeFacts& op) {
  GiveAll(op, op.host().Run(SubgraphIn(op, "decomposition_subgraph_index"),
                            OperandsFrom(op, 0), /*is_reached=*/true));
}

void FindsKeys(NodeFacts& op) { op.Give(op.ShapeOf(1)); }

}  // namespace

void AddTflControl(Table& table) {
  table.Add("IF", BranchesToSubgraph).Is(kHasEffects);
  table.AddEach({"STABLEHLO_WHILE", "WHILE"}, RepeatsSubgraph, kHasEffects);
  table.Add("STABLEHLO_COMPOSITE", CallsDecomposition).Is(kHasEffects);
  table.Add("HASHTABLE_FIND", FindsKeys).Is(kHasEffects);
  table.Add("VAR_HANDLE").Is(kNamesMembers);
  table.AddEach({"ASSIGN_VARIABLE", "READ_VARIABLE"});
}

}  // namespace namekeep::dialects
