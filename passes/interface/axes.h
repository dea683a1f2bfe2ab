#ifndef NAMEKEEP_PASSES_INTERFACE_AXES_H_
#define NAMEKEEP_PASSES_INTERFACE_AXES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "namekeep/dialects/inference/engine.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/interface.h"
#include "namekeep/passes/interface/axis_check.h"
#include "namekeep/passes/interface/stated_shapes.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

struct AxisEdit {
  ValueId value;  // An input or output, whose type has a shape with that axis.
  size_t axis = 0;
  // With neither, the size becomes unknown.
  std::optional<int64_t> size;
  std::string symbol;
};

// Changes axes of a graph's inputs and outputs, and the stated shapes that
// depend on them.
class AxisEditor {
 public:
  AxisEditor(Module& module, GraphId graph, const InterfaceOptions& options,
             DiagnosticList& diagnostics)
      : module_(module),
        graph_(graph),
        options_(options),
        diagnostics_(diagnostics) {}

  // Checks `edits` and the options' sizes, and changes nothing.
  absl::Status Plan(std::vector<AxisEdit> edits);
  // After a plan that has succeeded.
  void Apply();
  bool Edits(ValueId value) const {
    return absl::c_any_of(
        edits_, [&](const AxisEdit& edit) { return edit.value == value; });
  }

 private:
  absl::Status AddSizeRule(const SizeRule& rule);
  void FixSymbolsOfOutputs();
  void EditInputs();
  void BindRetiredSymbols();
  absl::Status CheckInputs(const FailureLog& before);
  absl::Status CheckOutput(const AxisEdit& edit, const InputSymbols& symbols);
  absl::Status CheckDefaults();
  absl::Status Object(std::string_view subject, std::string_view why);

  bool IsInput(ValueId value) const { return places_.contains(value); }
  dialects::Size OldSizeOf(const AxisEdit& edit);
  dialects::Size WantedFor(const AxisEdit& edit);
  std::string Describe(const AxisEdit& edit) const;

  Module& module_;
  GraphId graph_;
  const InterfaceOptions& options_;
  DiagnosticList& diagnostics_;
  dialects::SizePool pool_;
  dialects::Engine before_{module_, pool_};
  dialects::Engine after_{module_, pool_};

  std::vector<AxisEdit> edits_;
  InputTypes inputs_;
  absl::flat_hash_map<ValueId, size_t> places_;
  // What each symbol that goes now stands for.
  dialects::Replacements bindings_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_AXES_H_
