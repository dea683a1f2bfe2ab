#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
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
    return nearest.Suggestion("");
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
  std::vector<Diagnostic> faults;
  for (const name_files::Mention& mention : file.mentions().all) {
    if (is_named && !is_this_model(models[mention.model])) continue;
    const auto [use, noun] = WantedUse(mention);
    if ((uses.Of(mention) & use) != 0) continue;
    Diagnostic& fault = faults.emplace_back();
    fault.severity = Severity::kError;
    fault.code = "unknown-name";
    fault.name = mention.name;
    fault.message = absl::StrCat(PlaceOf(mention), "the model has no ", noun,
                                 " called ", Quote(mention.name),
                                 faults.size() <= most_suggestions
                                     ? uses.Suggestion(mention.name, use)
                                     : "");
    if (!is_named && models.size() > 1) {
      fault.advice =
          absl::StrCat("this entry is for ", Quote(models[mention.model].key),
                       "; ", CiteOption("key", "NAME"), " chooses one model");
    }
  }
  return faults;
}

}  // namespace namekeep
