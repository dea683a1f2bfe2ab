#include "namekeep/passes/rename/slots.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::internal {

void PartedSlots::Part(GraphId graph, const RenameOptions& rules) {
  // Empty for a slot that has no rule.
  const auto wanted_by = [](const std::vector<PositionRule>& given,
                            size_t count) {
    std::vector<std::string_view> names(count);
    for (const PositionRule& rule : given) {
      if (rule.position < count) names[rule.position] = rule.new_name;
    }
    return names;
  };
  const auto inputs = module_.inputs(graph);
  const std::vector<ValueId> outputs = module_.outputs(graph);
  const auto of_inputs = wanted_by(rules.inputs, inputs.size());
  const auto of_outputs = wanted_by(rules.outputs, outputs.size());

  // The value stays with its input, else with an output that has no rule.
  absl::flat_hash_map<ValueId, std::string_view> stays_with;
  for (size_t i = 0; i < inputs.size(); ++i) {
    stays_with[inputs[i]] = of_inputs[i];
  }
  for (const bool has_rule : {false, true}) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (of_outputs[i].empty() != has_rule) {
        stays_with.emplace(outputs[i], of_outputs[i]);
      }
    }
  }
  absl::flat_hash_map<std::pair<ValueId, std::string_view>, ValueId> copies;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const ValueId value = outputs[i];
    if (!value.valid() || stays_with[value] == of_outputs[i]) continue;
    const UseId slot = module_.output_uses(graph)[i];
    const std::string_view kind = dialects::CopyKindFor(module_, graph, value);
    if (kind.empty() || module_.is_pinned(value) ||
        !module_.dialect_version(graph, "onnx").has_value()) {
      if (!module_.rules().namesakes_are_versions) inseparable_.push_back(slot);
      continue;
    }
    ValueId& copy = copies[{value, of_outputs[i]}];
    if (!copy.valid()) {
      copies_.push_back(module_.AddNode(graph, kind, {value}));
      copy = module_.results(copies_.back()).front();
      module_.SetName(copy, module_.name_id(value));
      if (module_.role(graph) != GraphRole::kFunction) {
        module_.SetType(copy, module_.type(value));
      }
    }
    module_.SetUse(slot, copy);
  }
}

void PartedSlots::TakeOut(NodeId copy) {
  const ValueId result = module_.results(copy).front();
  while (!module_.uses(result).empty()) {
    module_.SetUse(*module_.uses(result).begin(),
                   module_.operands(copy).front());
  }
  module_.SetName(result, NameId());
  module_.EraseNode(copy).IgnoreError();  // Nothing needs it now.
}

void PartedSlots::Undo() {
  if (copies_.empty()) return;
  for (const NodeId copy : copies_) TakeOut(copy);
  ModuleSurgery::Rewind(module_, revision_, structure_revision_);
}

void PartedSlots::Finish(NameMap& renames, DiagnosticList& diagnostics) {
  if (copies_.empty() && inseparable_.empty()) return;
  std::vector<NodeId> kept;
  for (const NodeId copy : copies_) {
    module_.name_id(module_.operands(copy).front()) ==
            module_.name_id(module_.results(copy).front())
        ? TakeOut(copy)
        : kept.push_back(copy);
  }
  const auto is_gone = [&](const Rename& rename) {
    return rename.holder.value().valid() &&
           module_.is_erased(rename.holder.value());
  };
  renames.erase(std::remove_if(renames.begin(), renames.end(), is_gone),
                renames.end());

  Locator locator(module_);
  for (const NodeId copy : kept) {
    diagnostics.Add(Severity::kNote, "inserted-identity", [&] {
      Diagnostic note;
      note.name = module_.name(module_.results(copy).front());
      note.message = absl::StrCat(
          "inserted an Identity from ",
          Quote(module_.name(module_.operands(copy).front())), " to ",
          Quote(note.name), ", since one value filled both slots");
      note.places.emplace_back(locator.Locate(copy)).label = "at";
      return note;
    });
  }
  for (const UseId slot : inseparable_) {
    diagnostics.Add(Severity::kWarning, "shared-slot", [&] {
      Diagnostic warning;
      warning.name = module_.name(module_.value(slot));
      warning.message = absl::StrCat(
          "one value fills this slot and another, and no node can part them, "
          "so both are called ",
          Quote(warning.name));
      warning.places.emplace_back(locator.Locate(slot)).label = "at";
      return warning;
    });
  }
}

}  // namespace namekeep::internal
