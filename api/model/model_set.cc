#include "namekeep/api/model_set.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/api/files/delivery.h"
#include "namekeep/api/files/find_models.h"
#include "namekeep/api/model/state.h"
#include "namekeep/converters/file/external_files.h"
#include "namekeep/converters/safetensors/indexes.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/file/made_paths.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {

absl::StatusOr<ModelSet> ModelSet::Load(absl::Span<const std::string> paths,
                                        const LoadOptions& options) {
  if (paths.empty() || !options.init_net.empty() ||
      std::count(paths.begin(), paths.end(), "-") > 0) {
    return InvalidArgument(
        "several models must be files or folders, and go with no " +
        CiteOption("init-net"));
  }
  ModelSet set;
  CheckSummary skipped;
  std::set<std::filesystem::path> seen;
  std::vector<internal::FoundModel> all =
      internal::FindModels(paths, skipped, /*with_indexes=*/true);
  // An index stands for its shards.
  std::stable_partition(all.begin(), all.end(), [](const auto& found) {
    return safetensors_format::MayBeIndex(found.path);
  });
  for (const internal::FoundModel& found : all) {
    NK_RETURN_IF_ERROR(found.status);
    std::error_code error;
    const auto real = std::filesystem::canonical(found.path, error);
    if (!error && !seen.insert(real).second) continue;
    NK_ASSIGN_OR_RETURN(Model model, Model::Load(found.path, options));
    if (model.format().name == "safetensors-index") {
      for (const auto shard : model.module().source()->external_files()) {
        seen.insert(file::RealPath(file::FolderOf(found.path) / shard));
      }
    }
    set.models_.push_back(std::move(model));
    std::filesystem::path folder = found.path;
    for ([[maybe_unused]] const auto& part :
         std::filesystem::path(found.relative_path)) {
      folder = file::FolderOf(folder);
    }
    set.places_.push_back({file::RealPath(folder), found.relative_path});
  }
  return set;
}

const std::string& ModelSet::path(size_t model) const {
  return models_[model].state_->path;
}

absl::StatusOr<std::vector<PassReport>> ModelSet::Run(
    const PassRequest& pass, const ReportOptions& options) {
  NK_RETURN_IF_ERROR(health_);
  NK_RETURN_IF_ERROR(pass.check());
  std::vector<const Module*> modules;
  modules.reserve(models_.size());
  for (const Model& model : models_) modules.push_back(&model.module());
  absl::Status status =
      pass.before_all ? pass.before_all(modules) : absl::OkStatus();
  // A function that a pass calls may throw.
  health_ = absl::FailedPreconditionError(
      "load the models again, since a pass failed halfway");
  std::vector<PassReport> reports;
  bool has_changed = false;
  for (size_t i = 0; i < models_.size() && status.ok(); ++i) {
    absl::StatusOr<PassReport> report =
        file::AtPath(path(i), models_[i].Run(pass, options));
    status = report.status();
    if (status.ok()) {
      has_changed |= reports.emplace_back(*std::move(report)).changed;
    }
  }
  if (pass.after_all) status.Update(pass.after_all(modules));
  if (status.ok() || !has_changed) health_ = absl::OkStatus();
  NK_RETURN_IF_ERROR(status);
  return reports;
}

absl::StatusOr<StoredMap> ModelSet::Map() const {
  NK_RETURN_IF_ERROR(health_);
  std::vector<StoredMap> maps;
  for (const Model& model : models_) {
    NK_ASSIGN_OR_RETURN(maps.emplace_back(), model.Map());
  }
  return Joined(std::move(maps));
}

absl::StatusOr<std::vector<SaveReport>> ModelSet::Save(
    const std::string& folder, const SaveOptions& options) {
  NK_RETURN_IF_ERROR(health_);
  internal::FileGuard guard;
  for (const Model& model : models_) guard.Merge(model.state_->guard);
  file::MadePaths folders;
  internal::Delivery delivery(guard, options);
  SaveOptions each = options;
  each.map.clear();
  each.only_if_changed |= folder.empty();
  std::vector<SaveReport> reports;
  std::vector<const MapRecorder*> recorders;
  bool has_changes = false;
  for (size_t i = 0; i < models_.size(); ++i) {
    const std::filesystem::path root =
        folder.empty() ? places_[i].folder : folder;
    const std::filesystem::path relative = places_[i].relative_path;
    std::filesystem::path place = root / relative;
    // As the user spelled it, while that still leads there.
    if (folder.empty() && file::FixedPath(path(i)) == file::FixedPath(place)) {
      place = path(i);
    }
    const bool is_written =
        !each.only_if_changed || models_[i].state_->is_edited;
    if (is_written && relative.has_parent_path() &&
        !file::ResolveInside({root}, relative.parent_path().string()).ok()) {
      return file::AtPath(
          place.string(),
          absl::FailedPreconditionError(
              "a link leads this path out of the folder, and others may share "
              "the file; write somewhere else"));
    }
    if (!folder.empty()) {
      NK_RETURN_IF_ERROR(folders.MakeFolders(place.parent_path()));
    }
    Model::State& state = *models_[i].state_;
    NK_ASSIGN_OR_RETURN(reports.emplace_back(),
                        state.Stage(place, each, delivery));
    has_changes |= reports.back().changed;
    if (!options.map.empty()) recorders.push_back(&state.Recorder());
  }
  if (!options.map.empty()) {
    NK_ASSIGN_OR_RETURN(const StoredMap map, Map());
    NK_ASSIGN_OR_RETURN(const MapOutcome outcome,
                        delivery.AddMap(options.map, map, recorders,
                                        has_changes, folder.empty()));
    for (SaveReport& report : reports) report.map = outcome;
  }
  NK_RETURN_IF_ERROR(delivery.Finish());
  if (!options.dry_run) folders.Keep();
  size_t first = 0;
  for (Model& model : models_) {
    model.state_->guard.Refresh(delivery.outputs(), first);
    first += model.state_->guard.input_count();
  }
  return reports;
}

}  // namespace namekeep
