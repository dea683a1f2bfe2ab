#include "namekeep/passes/interface.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/passes/interface/axes.h"
#include "namekeep/passes/interface/boundary.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

// Makes every check first, and then every edit.
class InterfaceEditor {
 public:
  InterfaceEditor(Module& module, const InterfaceOptions& options,
                  internal::Boundary& boundary)
      : module_(module),
        options_(options),
        boundary_(boundary),
        inputs_(module.inputs(graph_).begin(), module.inputs(graph_).end()),
        outputs_(module.outputs(graph_)),
        diagnostics_(options.max_diagnostics_per_code) {}

  absl::StatusOr<PassResult> Run() && {
    NK_ASSIGN_OR_RETURN(const std::vector<ValueId> exposed, ChooseExposed());
    outputs_.insert(outputs_.end(), exposed.begin(), exposed.end());
    std::vector<internal::AxisEdit> axes;
    for (const AxisRule& rule : options_.axes) {
      NK_RETURN_IF_ERROR(AddAxis(rule, axes));
    }
    NK_ASSIGN_OR_RETURN(const std::vector<size_t> first_inputs,
                        PositionsOf(options_.first_inputs, inputs_, "input"));
    NK_ASSIGN_OR_RETURN(
        const std::vector<size_t> first_outputs,
        PositionsOf(options_.first_outputs, outputs_, "output"));
    if (exposed.size() + first_inputs.size() + first_outputs.size() > 0) {
      NK_RETURN_IF_ERROR(boundary_.RequireUncalled());
    }
    NK_RETURN_IF_ERROR(CheckNewSignature());
    std::optional<internal::AxisEditor> axis_editor;
    if (!axes.empty() || !options_.sizes.empty()) {
      axis_editor.emplace(module_, graph_, options_, diagnostics_);
      NK_RETURN_IF_ERROR(axis_editor->Plan(std::move(axes)));
    }

    const uint64_t revision = module_.revision();
    if (axis_editor.has_value()) {
      axis_editor->Apply();
      boundary_.types().Forget();
    }
    std::vector<ValueId> unedited = exposed;
    unedited.erase(std::remove_if(unedited.begin(), unedited.end(),
                                  [&](ValueId value) {
                                    return axis_editor.has_value() &&
                                           axis_editor->Edits(value);
                                  }),
                   unedited.end());
    boundary_.types().State(unedited);
    for (const ValueId value : exposed) module_.AddOutput(graph_, value);
    boundary_.UpdateSignatures(SignatureRole::kOutput, exposed,
                               /*drops_others=*/false);
    module_.OrderInputs(graph_, first_inputs);
    module_.OrderOutputs(graph_, first_outputs);
    if (options_.new_signature.has_value()) AddSignature();
    return PassResult{
        module_.revision() != revision, {}, std::move(diagnostics_).Finish()};
  }

 private:
  absl::StatusOr<std::vector<ValueId>> ChooseExposed() {
    NK_ASSIGN_OR_RETURN(const std::vector<ValueId> named,
                        boundary_.FindAll(options_.exposed));
    NK_RETURN_IF_ERROR(boundary_.RequireTypes(named));
    absl::flat_hash_set<ValueId> is_output(outputs_.begin(), outputs_.end());
    std::vector<ValueId> chosen;
    for (const ValueId value : named) {
      if (is_output.insert(value).second) chosen.push_back(value);
    }
    std::vector<bool> has_matched(options_.exposed_if.size());
    for (const NodeId node : module_.nodes(graph_)) {
      for (const ValueId value : module_.results(node)) {
        bool is_wanted = false;
        for (size_t i = 0; value.valid() && i < has_matched.size(); ++i) {
          if (!options_.exposed_if[i].accepts(module_.name(value))) continue;
          has_matched[i] = is_wanted = true;
        }
        if (is_wanted && !is_output.contains(value) && CanBeFetched(value)) {
          chosen.push_back(value);
        }
      }
    }
    const auto missed =
        std::find(has_matched.begin(), has_matched.end(), false);
    if (missed == has_matched.end()) return chosen;
    return absl::NotFoundError(
        options_.exposed_if[missed - has_matched.begin()].description +
        " matches the name of no node's result");
  }

  bool CanBeFetched(ValueId value) {
    if (boundary_.types().IsKnown(value)) {
      return !boundary_.types().IsOpaque(value);
    }
    diagnostics_.Add(Severity::kWarning, "not-exposed", [&] {
      Diagnostic warning;
      warning.name = module_.name(value);
      warning.message =
          "left " + Quote(warning.name) + " out, since its type is unknown";
      warning.SetAdvice("give it with " + CiteOption("type", "NAME TYPE"));
      return warning;
    });
    return false;
  }

  absl::Status AddAxis(const AxisRule& rule,
                       std::vector<internal::AxisEdit>& edits) {
    std::vector<ValueId> ends = inputs_;
    ends.insert(ends.end(), outputs_.begin(), outputs_.end());
    NK_ASSIGN_OR_RETURN(
        const ValueId value,
        boundary_.FindAmong(ends, "input or output", rule.name));
    const auto refuse = [&](const auto&... why) {
      return absl::InvalidArgumentError(
          absl::StrCat("axis ", rule.axis, " of ", Quote(rule.name), why...));
    };
    const TypeId type = module_.type(value);
    if (!type.valid() || !module_.type_info(type).shape.has_value()) {
      return refuse(" cannot be set, since the file states no rank for it");
    }
    const auto rank =
        static_cast<int64_t>(module_.type_info(type).shape->size());
    if (rule.axis >= rank || rule.axis < -rank) {
      return refuse(" does not exist: its shape is ", ShapeText(module_, type),
                    ", of rank ", rank, ", and axes count from 0");
    }
    if (rule.size < 0 && rule.size.has_value()) {
      return refuse(" cannot have a negative size");
    }
    if (rule.symbol.size() > kMaxNameBytes) {
      return refuse(" cannot have a name of over ", kMaxNameBytes, " bytes");
    }
    const internal::AxisEdit edit = {
        value, static_cast<size_t>((rule.axis + rank) % rank), rule.size,
        rule.symbol};
    if (module_.data(value).valid() &&
        (rule.size.has_value() || !module_.rules().links_by_name)) {
      return refuse(" has the size of the data that the file holds for it");
    }
    for (const internal::AxisEdit& other : edits) {
      if (other.value == value && other.axis == edit.axis) {
        return refuse(" is given twice");
      }
    }
    edits.push_back(edit);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<size_t>> PositionsOf(
      absl::Span<const std::string> names, absl::Span<const ValueId> ends,
      std::string_view noun) const {
    std::vector<size_t> positions;
    std::vector<bool> is_taken(ends.size());
    for (const std::string& name : names) {
      NK_ASSIGN_OR_RETURN(const ValueId value,
                          boundary_.FindAmong(ends, noun, name));
      size_t at = 0;
      while (at < ends.size() && (ends[at] != value || is_taken[at])) ++at;
      if (at == ends.size()) {
        return absl::InvalidArgumentError(
            absl::StrCat("the ", noun, " ", Quote(name), " is given twice"));
      }
      is_taken[at] = true;
      positions.push_back(at);
    }
    return positions;
  }

  absl::Status CheckNewSignature() const {
    if (!options_.new_signature.has_value()) return absl::OkStatus();
    const std::string& key = *options_.new_signature;
    if (!module_.rules().has_signatures) {
      return absl::InvalidArgumentError(
          "only TFLite and Circle models have signatures");
    }
    if (key.empty() || key.size() > kMaxNameBytes) {
      return absl::InvalidArgumentError(
          "a signature's key must have from 1 byte to 1 MiB");
    }
    for (const SignatureId id : module_.signatures()) {
      if (module_.role(id) == SignatureRole::kKey && module_.name(id) == key) {
        return absl::AlreadyExistsError("the model has a signature " +
                                        Quote(key) + " already");
      }
    }
    for (const auto* ends : {&inputs_, &outputs_}) {
      absl::flat_hash_map<NameId, ValueId> holders;
      for (const ValueId value : *ends) {
        if (!value.valid()) continue;
        const NameId name = module_.name_id(value);
        if (name.valid() &&
            holders.emplace(name, value).first->second == value) {
          continue;
        }
        return FailedPrecondition(
            "a signature needs a name for each input and output, but ",
            name.valid() ? "two are called " + Quote(module_.name(value))
                         : "one has none",
            "; run ", Cite(Action::kFix), " first");
      }
    }
    return absl::OkStatus();
  }

  void AddSignature() {
    const SignatureId key =
        module_.AddSignature(graph_, *options_.new_signature);
    absl::flat_hash_set<ValueId> seen;
    for (const ValueId value : module_.inputs(graph_)) {
      if (seen.insert(value).second) {
        module_.AddSignatureInput(key, module_.name(value), value);
      }
    }
    seen = {ValueId()};
    for (const ValueId value : module_.outputs(graph_)) {
      if (seen.insert(value).second) {
        module_.AddSignatureOutput(key, module_.name(value), value);
      }
    }
  }

  Module& module_;
  const InterfaceOptions& options_;
  internal::Boundary& boundary_;
  GraphId graph_ = boundary_.graph();
  std::vector<ValueId> inputs_;
  std::vector<ValueId> outputs_;
  internal::DiagnosticList diagnostics_;
};

}  // namespace

absl::StatusOr<PassResult> InterfacePass::Run(Module& module) {
  NK_ASSIGN_OR_RETURN(internal::Boundary boundary,
                      internal::Boundary::Open(module, options_));
  NK_ASSIGN_OR_RETURN(PassResult result,
                      InterfaceEditor(module, options_, boundary).Run());
  if (result.changed) {
    result.diagnostics.push_back(boundary.Describe());
  }
  return result;
}

}  // namespace namekeep
