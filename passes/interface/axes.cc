#include "namekeep/passes/interface/axes.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/sizes/size_text.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::internal {

using dialects::AtomOf;
using dialects::ForEachSymbol;
using dialects::Size;
using dialects::Sizes;

Size AxisEditor::OldSizeOf(const AxisEdit& edit) {
  return before_.stated()
      .Of(module_.type(edit.value))
      .shape.value_or(Sizes())[edit.axis];
}

Size AxisEditor::WantedFor(const AxisEdit& edit) {
  if (edit.size.has_value()) return *edit.size;
  return module_.rules().dims_have_names ? ParseSize(edit.symbol, pool_)
                                         : Size();
}

std::string AxisEditor::Describe(const AxisEdit& edit) const {
  return absl::StrCat("axis ", edit.axis, " of ",
                      Quote(module_.name(edit.value)), " cannot be ",
                      edit.size.has_value() ? absl::StrCat(*edit.size)
                      : edit.symbol.empty() ? "free"
                                            : Quote(edit.symbol));
}

absl::Status AxisEditor::AddSizeRule(const SizeRule& rule) {
  const auto refuse = [&](const auto&... why) {
    return InvalidArgument("the symbol ", Quote(rule.symbol), why...);
  };
  if (rule.size < 0) return refuse(" cannot have a negative size");
  const Size symbol = ParseSize(rule.symbol, pool_);
  const dialects::Atom* atom = AtomOf(symbol);
  NearestNames nearest(rule.symbol);
  bool is_used = false;
  for (const DimId dim : module_.dim_ids()) {
    if (module_.graph(dim) != graph_) continue;
    nearest.Offer(module_.name(dim));
    const Size size = before_.stated().Of(Dim::Symbolic(dim));
    is_used |= size == symbol;
    ForEachSymbol(
        size, [&](const dialects::Atom& each) { is_used |= &each == atom; });
  }
  if (!is_used) {
    return refuse(
        " is not in the model",
        module_.rules().dims_have_names
            ? nearest.Suggestion("; " + Cite(Action::kList, "interface") +
                                 " shows the shapes")
            : ", whose format has none; use " + CiteOption("axis"));
  }
  if (!bindings_.emplace(symbol.polynomial(), rule.size).second) {
    return refuse(" is given twice");
  }
  if (InputSymbols(module_, graph_, before_).Spell(symbol)) {
    return absl::OkStatus();
  }
  for (const ValueId output : module_.outputs(graph_)) {
    if (!output.valid()) continue;
    const InferredType& stated = before_.stated().Of(module_.type(output));
    for (size_t i = 0;
         stated.is_tensor() && i < stated.shape.value_or(Sizes()).size(); ++i) {
      if ((*stated.shape)[i] == symbol) {
        edits_.push_back({output, i, rule.size, ""});
      }
    }
  }
  return absl::OkStatus();
}

// An output's axis is a number only if the input's that it follows is.
void AxisEditor::FixSymbolsOfOutputs() {
  const InputSymbols symbols(module_, graph_, before_);
  for (const AxisEdit& edit : edits_) {
    if (IsInput(edit.value) || !edit.size.has_value() ||
        OldSizeOf(edit).is_number()) {
      continue;
    }
    const Size size = before_.Of(edit.value).shape.value_or(Sizes())[edit.axis];
    const bool is_edited = absl::c_any_of(edits_, [&](const AxisEdit& other) {
      return IsInput(other.value) && OldSizeOf(other) == size;
    });
    // Several symbols may broadcast to it.
    dialects::Replacements all;
    ForEachSymbol(size, [&](const dialects::Atom& symbol) {
      all[pool_.Sum({{1, {&symbol}}}).polynomial()] = *edit.size;
    });
    if (!is_edited && symbols.Spell(size) &&
        Replaced(size, all) == *edit.size &&
        !Replaced(size, bindings_).is_number()) {
      bindings_.insert(all.begin(), all.end());
    }
  }
}

void AxisEditor::EditInputs() {
  absl::flat_hash_set<std::pair<ValueId, size_t>> is_given;
  for (const AxisEdit& edit : edits_) is_given.emplace(edit.value, edit.axis);
  for (const auto& [value, type] : inputs_) {
    for (size_t i = 0;
         type.is_tensor() && i < type.shape.value_or(Sizes()).size(); ++i) {
      const Size old = (*type.shape)[i];
      const Size size = Replaced(old, bindings_);
      if (size == old || size.is_unknown() || is_given.contains({value, i})) {
        continue;
      }
      edits_.push_back(
          {value, i, size.number(), size.is_number() ? "" : size.Text()});
    }
  }
  for (const AxisEdit& edit : edits_) {
    if (!IsInput(edit.value)) continue;
    InferredType& type = inputs_[places_[edit.value]].second;
    const Size wanted = WantedFor(edit);
    if (!type.shape.has_value() ||
        (wanted.is_unknown() && OldSizeOf(edit).is_unknown())) {
      continue;
    }
    type.shape->Set(edit.axis, wanted.is_unknown() ? pool_.Fresh() : wanted);
    if (OldSizeOf(edit).is_number() && wanted != OldSizeOf(edit)) {
      type.is_affected = true;
      type.data = TensorId();
    }
  }
}

// A symbol that all its inputs give up for one size is that size elsewhere too.
void AxisEditor::BindRetiredSymbols() {
  absl::flat_hash_map<const dialects::Polynomial*, Size> heirs;
  for (const auto& [value, type] : inputs_) {
    const Sizes old = before_.Of(value).shape.value_or(Sizes());
    for (size_t i = 0; i < old.size(); ++i) {
      if (AtomOf(old[i]) == nullptr || old[i].Text().empty()) continue;
      const auto [entry, is_new] =
          heirs.emplace(old[i].polynomial(), (*type.shape)[i]);
      if (!is_new && entry->second != (*type.shape)[i]) entry->second = Size();
    }
  }
  const InputSymbols symbols(module_, graph_, before_);
  for (const AxisEdit& edit : edits_) {
    if (!IsInput(edit.value)) continue;
    // Where the file has the new symbol already, it may mean another size.
    if (AtomOf(WantedFor(edit)) != nullptr && !symbols.Spell(WantedFor(edit))) {
      bindings_.emplace(WantedFor(edit).polynomial(), pool_.Fresh());
    }
    const Size old = OldSizeOf(edit);
    if (old.polynomial() == nullptr) continue;
    if (const Size heir = heirs[old.polynomial()]; !heir.is_unknown()) {
      bindings_.emplace(old.polynomial(), heir);
    } else if (!edit.size.has_value() &&
               WantedFor(edit) != Replaced(old, bindings_)) {
      inputs_[places_[edit.value]].second.is_affected = true;
    }
  }
}

absl::Status AxisEditor::Object(std::string_view subject,
                                std::string_view why) {
  if (!options_.skips_axis_check) {
    return FailedPrecondition(
        subject, ", since ", why,
        "; export the model again with that size, or add ",
        CiteOption("unchecked"), " to write it all the same");
  }
  diagnostics_.Add(Severity::kWarning, "unchecked-axis", [&] {
    Diagnostic warning;
    warning.message =
        absl::StrCat("the model may be wrong at the new sizes, since ", why);
    return warning;
  });
  return absl::OkStatus();
}

absl::Status AxisEditor::CheckInputs(const FailureLog& before) {
  std::vector<FreedAxis> axes;
  const AxisEdit* first = nullptr;
  bool was_fixed = false;
  for (const AxisEdit& edit : edits_) {
    const Size old = OldSizeOf(edit);
    if (!IsInput(edit.value) || WantedFor(edit) == old ||
        !inputs_[places_[edit.value]].second.shape.has_value()) {
      continue;
    }
    const bool is_called_batch =
        absl::StrContains(absl::AsciiStrToLower(edit.symbol), "batch");
    if (!old.is_number() && !is_called_batch) continue;
    axes.push_back({places_[edit.value], edit.axis, old.number(),
                    is_called_batch || (edit.axis == 0 && old == 1)});
    was_fixed |= old.is_number();
    if (first == nullptr) first = &edit;
  }
  if (axes.empty()) return absl::OkStatus();
  const std::optional<Objection> objection =
      CheckAxes(module_, graph_, pool_, inputs_, axes, before);
  // An axis that was free has been claimed to work already.
  if (!objection.has_value() || (!was_fixed && !objection->is_certain)) {
    return absl::OkStatus();
  }
  return Object(
      axes.size() == 1 ? Describe(*first) : "the axes cannot have those sizes",
      absl::StrCat(objection->node.valid()
                       ? Locator(module_).Describe(objection->node)
                       : "the model",
                   " ", objection->why));
}

absl::Status AxisEditor::CheckOutput(const AxisEdit& edit,
                                     const InputSymbols& symbols) {
  const Size wanted = WantedFor(edit);
  const Size size = after_.Of(edit.value).shape.value_or(Sizes())[edit.axis];
  if (wanted == size || wanted.is_unknown()) return absl::OkStatus();
  const auto refuse = [&](const auto&... why) {
    return absl::FailedPreconditionError(
        absl::StrCat(Describe(edit), ", since ", why...));
  };
  const bool is_told = !size.Text().empty() && symbols.Spell(size);
  if (symbols.Spell(wanted)) {
    if (is_told) return refuse("the model makes it ", Escape(size.Text()));
    const bool is_users_word = wanted.is_number() &&
                               !OldSizeOf(edit).is_number() &&
                               (size.is_unknown() || !symbols.Spell(size));
    return is_users_word ? absl::OkStatus()
                         : Object(Describe(edit),
                                  "that size does not follow from the inputs");
  }
  for (const ValueId other : module_.outputs(graph_)) {
    if (!is_told || !other.valid()) continue;
    const Sizes sizes = after_.Of(other).shape.value_or(Sizes());
    for (size_t i = 0; i < sizes.size(); ++i) {
      if (OldSizeOf({other, i, std::nullopt, ""}) == wanted &&
          sizes[i] != size && !sizes[i].Text().empty() &&
          symbols.Spell(sizes[i])) {
        return refuse("that is the symbol of another size in ",
                      Quote(module_.name(other)));
      }
    }
  }
  return absl::OkStatus();
}

absl::Status AxisEditor::CheckDefaults() {
  for (const AxisEdit& edit : edits_) {
    const TensorId data = module_.data(edit.value);
    if (!data.valid() || !edit.size.has_value()) continue;
    const InferredType& own = before_.stated().Of(module_.tensor(data).type);
    if (own.shape.value_or(Sizes())[edit.axis] == *edit.size) continue;
    return absl::FailedPreconditionError(
        Describe(edit) +
        ", since the data that the file holds for it has another size");
  }
  return absl::OkStatus();
}

absl::Status AxisEditor::Plan(std::vector<AxisEdit> edits) {
  edits_ = std::move(edits);
  FailureLog failed_before;
  before_.InferAll(&failed_before);
  for (const ValueId input : module_.inputs(graph_)) {
    if (places_.emplace(input, inputs_.size()).second) {
      inputs_.emplace_back(input, before_.Of(input));
    }
  }
  for (const SizeRule& rule : options_.sizes) {
    NK_RETURN_IF_ERROR(AddSizeRule(rule));
  }
  FixSymbolsOfOutputs();
  EditInputs();
  NK_RETURN_IF_ERROR(CheckDefaults());
  BindRetiredSymbols();
  NK_RETURN_IF_ERROR(CheckInputs(failed_before));

  after_.stated().Bind(bindings_);
  for (const auto& [value, type] : inputs_) after_.Give(value, type);
  FailureLog failed_after;
  failed_after.nodes = failed_before.nodes;
  after_.InferAll(&failed_after);
  if (!after_.is_complete()) {
    return absl::ResourceExhaustedError(
        "the model's calls and loops are too many, or nested too deeply, to "
        "follow its shapes");
  }
  const InputSymbols symbols(module_, graph_, after_);
  for (const AxisEdit& edit : edits_) {
    if (!IsInput(edit.value)) NK_RETURN_IF_ERROR(CheckOutput(edit, symbols));
  }
  if (!failed_after.first.has_value() || options_.skips_axis_check) {
    return absl::OkStatus();
  }
  diagnostics_.Add(Severity::kWarning, "unfit-size", [&] {
    Diagnostic warning;
    warning.message =
        "a node cannot take those sizes, so the model will not load or run: " +
        failed_after.first->why;
    warning.places
        .emplace_back(Locator(module_).Locate(failed_after.first->node))
        .label = "at";
    return warning;
  });
  return absl::OkStatus();
}

void AxisEditor::Apply() {
  ShapeRestater restater(module_, pool_, &before_, after_, graph_);
  std::vector<ValueId> poorer =
      restater.Run(options_.propagates_axes || !options_.sizes.empty());
  for (const AxisEdit& edit : edits_) {
    Type type = module_.type_info(module_.type(edit.value));
    if (!type.shape.has_value() || edit.axis >= type.shape->size()) continue;
    (*type.shape)[edit.axis] = edit.size.has_value()
                                   ? Dim::Fixed(*edit.size)
                                   : restater.DimNamed(edit.symbol, graph_);
    SetTypeOfAll(module_, edit.value, module_.InternType(type));
    poorer.erase(std::remove(poorer.begin(), poorer.end(), edit.value),
                 poorer.end());
  }
  if (poorer.empty()) return;
  diagnostics_.Add(Severity::kNote, "sizes-dropped", [&] {
    Diagnostic note =
        Note("sizes-dropped",
             absl::StrCat("left out the sizes that no longer hold, in ",
                          Plural(poorer.size(), "stated shape")));
    note.SetAdvice(CiteOption("propagate") + " states the new ones");
    return note;
  });
}

}  // namespace namekeep::internal
