#include "namekeep/matching/evidence/normal_model.h"

#include <optional>
#include <utility>

#include "namekeep/lowering/tfl_to_onnx.h"
#include "namekeep/matching/matcher/interface_pairs.h"
#include "namekeep/passes/normalize.h"
#include "namekeep/support/arrays/erase_if.h"

namespace namekeep::matching {
namespace {

// Makes `input` the transposition of a new one.
void TakeInLayout(Module& draft, ValueId input, const normal::Ints& order) {
  Type type = draft.type_info(draft.type(input));
  const std::vector<Dim> shape = *type.shape;
  for (size_t i = 0; i < order.size(); ++i) (*type.shape)[order[i]] = shape[i];
  const GraphId main = draft.main_graph();
  const NodeId node =
      draft.AddNode(main, "onnx::Transpose",
                    {draft.AddInput(main, "", draft.InternType(type))});
  draft.SetAttribute(node, "perm", order);
  draft.ReplaceAllUses(input, draft.results(node)[0]).IgnoreError();
  draft.AddOutput(main, draft.results(node)[0]);  // So that no pass erases it.
}

// Absent unless the model is one to lower, and can be.
std::optional<Module> Lowered(const Module& model, const Module& other) {
  if (!HasDialect(model, "tfl") || HasDialect(other, "tfl")) {
    return std::nullopt;
  }
  Module draft = model.Draft();
  if (!TflToOnnxPass().Run(draft).ok()) return std::nullopt;
  const auto standing = [](ValueId, ValueId) { return Standing::kFree; };
  for (const auto& [ours, theirs] : PairEnds(
           model, other, End::kInput, Certainty::kAcrossFormats, standing)) {
    const normal::Ints order = *OrderOfAxes(other, theirs, model, ours);
    if (!order.empty() && !draft.is_erased(ours)) {
      TakeInLayout(draft, ours, order);
    }
  }
  return draft;
}

// Without names, no pass spends time on them or holds back for their sake.
Module NamelessDraft(const Module& model, const Module& other) {
  std::optional<Module> lowered = Lowered(model, other);
  Module draft = lowered.has_value() ? *std::move(lowered) : model.Draft();
  constexpr size_t kGrowth = 4;
  draft.Reserve({0, kGrowth * draft.node_ids().size(),
                 kGrowth * draft.value_ids().size(),
                 kGrowth * draft.use_ids().size(), 0});
  for (const ValueId value : draft.value_ids()) draft.SetName(value, NameId());
  for (const NodeId node : draft.node_ids()) draft.SetName(node, NameId());
  NamingRules rules = draft.rules();
  rules.names_required = false;
  draft.SetRules(std::move(rules));
  return draft;
}

}  // namespace

NormalModel::NormalModel(const Module& model, const Module& other)
    : draft_(NamelessDraft(model, other)) {
  const size_t count = model.value_ids().size();
  NormalizeOptions options;
  options.drops_ranges = true;
  options.rewriting = {NewWeights::kInside, count, &types_};
  // Packed weights take no gains, and only LiteRT's converter folds them.
  if (!HaveNoDialectInCommon(model, other)) {
    internal::EraseIf(options.steps, [](Normalization step) {
      return step == Normalization::kFoldGains;
    });
  }
  // A malformed node stops the passes, which then costs pairs and no more.
  NormalizePass(options).Run(draft_).IgnoreError();
  for (const ValueId value : draft_.value_ids()) {
    heirs_.Add(draft_.is_erased(value) ? ValueId() : value);
  }
  const auto record = draft_.successions().subspan(model.successions().size());
  for (auto each = record.rbegin(); each != record.rend(); ++each) {
    if (each->old.value().valid()) {
      heirs_[each->old.value()] = heirs_[each->heir.value()];
    }
  }
}

}  // namespace namekeep::matching
