#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/names/remap.h"
#include "namekeep/converters/names/side_files/side_file.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"

namespace namekeep {
namespace {

// What a module's names are the names of.
class NameUses {
 public:
  enum Use : uint8_t { kValue = 1, kNode = 2, kInput = 4, kOutput = 8 };

  explicit NameUses(const Module& module)
      : names_(module.names()), uses_(names_.size()) {
    const auto add = [&](auto id, int use) {
      if (id.valid() && module.name_id(id).valid()) {
        uses_[module.name_id(id)] |= use;
      }
    };
    for (const ValueId value : module.value_ids()) {
      if (!module.is_erased(value) &&
          module.kind(value) != ValueKind::kUndefined) {
        add(value, kValue);
      }
    }
    for (const NodeId node : module.node_ids()) {
      if (!module.is_erased(node)) add(node, kNode);
    }
    for (const ValueId input : module.inputs(module.main_graph())) {
      add(input, kInput);
    }
    for (const ValueId output : module.outputs(module.main_graph())) {
      add(output, kOutput);
    }
    for (const SignatureId id : module.signatures()) {
      if (module.role(id) == SignatureRole::kKey) continue;
      add(id, module.role(id) == SignatureRole::kInput ? kInput : kOutput);
    }
  }

  int Of(std::string_view name) const {
    return uses_.GetOrDefault(names_.Find(name));
  }

  int Of(const name_files::Mention& mention) const {
    int uses = Of(mention.name);
    for (int layer = 0; mention.is_pattern && layer < name_files::kMaxLayers;
         ++layer) {
      uses |= Of(name_files::NameOfLayer(mention.name, layer));
    }
    return uses;
  }

  std::string Suggestion(std::string_view wanted, int use) const {
    internal::NearestNames nearest(wanted);
    for (const NameId name : uses_.ids()) {
      if ((uses_[name] & use) != 0) nearest.Offer(names_.text(name));
    }
    return nearest.Suggestion("").text;
  }

 private:
  const NameTable& names_;
  IdVector<NameId, uint8_t> uses_;
};

// With its noun.
std::pair<int, std::string_view> WantedUse(const name_files::Mention& mention) {
  if (mention.role == name_files::Mention::kInput) {
    return {NameUses::kInput, "input"};
  }
  if (mention.role == name_files::Mention::kOutput) {
    return {NameUses::kOutput, "output"};
  }
  if (mention.kind == HolderKind::kValue) return {NameUses::kValue, "value"};
  if (mention.kind == HolderKind::kNode) return {NameUses::kNode, "node"};
  return {NameUses::kValue | NameUses::kNode, "value or node"};
}

using IsMeant = absl::FunctionRef<bool(const name_files::Mention&)>;

void AddFault(std::vector<Diagnostic>& faults, std::string_view code,
              std::string_view name, std::string message) {
  Diagnostic& fault = faults.emplace_back();
  fault.severity = Severity::kError;
  fault.code = code;
  fault.name = name;
  fault.message = std::move(message);
}

// The model's inputs, or outputs, that neither the file nor a default names.
std::vector<ValueId> UnnamedEnds(const name_files::Mentions& mentions,
                                 const Module& module, IsMeant is_meant,
                                 name_files::Mention::Role role) {
  absl::flat_hash_set<NameId> named;
  const auto add = [&](const name_files::Mention& mention) {
    if (mention.role != role || !is_meant(mention)) return;
    for (int layer = 0;
         layer < (mention.is_pattern ? name_files::kMaxLayers : 1); ++layer) {
      named.insert(
          module.names().Find(name_files::NameOfLayer(mention.name, layer)));
    }
  };
  for (const name_files::Mention& mention : mentions.all) add(mention);
  for (const name_files::Mentions::Default& assumed : mentions.defaults) {
    add(assumed.mention);
  }
  const GraphId main = module.main_graph();
  const absl::Span<const ValueId> inputs = module.inputs(main);
  const std::vector<ValueId> outputs = module.outputs(main);
  std::vector<ValueId> unnamed;
  for (const ValueId end : role == name_files::Mention::kInput
                               ? inputs
                               : absl::MakeConstSpan(outputs)) {
    if (end.valid() && !module.data(end).valid() &&
        !named.contains(module.name_id(end))) {
      unnamed.push_back(end);
    }
  }
  return unnamed;
}

// Most are for outputs that only some models have, so one is stale only if
// there is an output that it may have meant.
void CheckDefaultOutputs(const name_files::Mentions& mentions,
                         const Module& module, const NameUses& uses,
                         IsMeant is_meant, std::vector<Diagnostic>& faults) {
  if (UnnamedEnds(mentions, module, is_meant, name_files::Mention::kOutput)
          .empty()) {
    return;
  }
  const auto is_input = [&](const name_files::Mention& each) {
    return (uses.Of(each) & NameUses::kInput) != 0;
  };
  // An entry may have had another default in another release.
  absl::flat_hash_set<std::string> settled;
  for (const name_files::Mentions::Default& assumed : mentions.defaults) {
    if ((uses.Of(assumed.mention) & NameUses::kOutput) != 0) {
      settled.insert(assumed.Path());
    }
  }
  for (const name_files::Mentions::Default& assumed : mentions.defaults) {
    if (std::none_of(assumed.asked_with.begin(), assumed.asked_with.end(),
                     is_input) ||
        !is_meant(assumed.mention) || !settled.insert(assumed.Path()).second) {
      continue;
    }
    AddFault(faults, "unknown-name", assumed.mention.name,
             absl::StrCat(
                 PlaceOf(assumed.mention), "the model has no output called ",
                 Quote(assumed.mention.name), ", the runtime's default for ",
                 Escape(assumed.Path())));
  }
}

// The runtime passes over an input that it does not find, so what shows that a
// default is stale is an input that nothing names.
void CheckThatInputsAreFed(const name_files::Mentions& mentions,
                           const Module& module, IsMeant is_meant,
                           std::vector<Diagnostic>& faults) {
  const auto first_default =
      std::find_if(mentions.defaults.begin(), mentions.defaults.end(),
                   [&](const name_files::Mentions::Default& assumed) {
                     return !assumed.group.empty() && is_meant(assumed.mention);
                   });
  if (first_default == mentions.defaults.end()) return;
  for (const ValueId input :
       UnnamedEnds(mentions, module, is_meant, name_files::Mention::kInput)) {
    AddFault(
        faults, "unfed-input", module.name(input),
        absl::StrCat(
            PlaceOf(first_default->mention),
            "neither this file nor a default of the runtime names the input ",
            Quote(module.name(input))));
    faults.back().SetAdvice(
        "add its entry; or if your program feeds it, give " +
        CiteOption("ignore", "unfed-input"));
  }
}

}  // namespace

absl::StatusOr<std::vector<Diagnostic>> CheckSideFile(
    std::string_view bytes, const Module& module, std::string_view model_file,
    const SideFileOptions& options, size_t most_suggestions) {
  const NameUses uses(module);
  name_files::SideFile file;
  NK_RETURN_IF_ERROR(file.Read(
      bytes, options, [&](std::string_view name) { return uses.Of(name) != 0; },
      /*knows_every_name=*/true));
  const auto& models = file.mentions().models;
  const auto is_this_model = [&](const name_files::Mentions::Model& model) {
    return !model.file.empty() &&
           std::filesystem::path(model.file).filename() ==
               std::filesystem::path(model_file).filename();
  };
  const bool is_named =
      std::any_of(models.begin(), models.end(), is_this_model);
  const auto is_meant = [&](const name_files::Mention& mention) {
    return !is_named || is_this_model(models[mention.model]);
  };
  std::vector<Diagnostic> faults;
  for (const name_files::Mention& mention : file.mentions().all) {
    const auto [use, noun] = WantedUse(mention);
    if (!is_meant(mention) || (uses.Of(mention) & use) != 0) continue;
    AddFault(faults, "unknown-name", mention.name,
             absl::StrCat(PlaceOf(mention), "the model has no ", noun,
                          " called ", Quote(mention.name),
                          faults.size() < most_suggestions
                              ? uses.Suggestion(mention.name, use)
                              : ""));
    if (!is_named && models.size() > 1) {
      faults.back().SetAdvice(
          Say("this entry is for ", Quote(models[mention.model].key), "; ",
              CiteOption("key", "NAME"), " chooses one model"));
    }
  }
  if (file.mentions().defaults.empty()) return faults;
  CheckDefaultOutputs(file.mentions(), module, uses, is_meant, faults);
  CheckThatInputsAreFed(file.mentions(), module, is_meant, faults);
  return faults;
}

}  // namespace namekeep
