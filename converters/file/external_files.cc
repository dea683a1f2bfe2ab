#include "namekeep/converters/file/external_files.h"

#include <climits>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::file {
namespace {

namespace fs = std::filesystem;

bool IsSameFile(const fs::path& a, const fs::path& b) {
  std::error_code error;
  return fs::equivalent(a, b, error);
}

bool IsRegularFile(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

// True for a dangling link too.
bool IsOccupied(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

absl::StatusOr<bool> HaveSameContents(const fs::path& a, const fs::path& b) {
  if (IsSameFile(a, b)) return true;
  if (!IsRegularFile(a) || !IsRegularFile(b)) return false;
  NK_ASSIGN_OR_RETURN(const std::unique_ptr<InputFile> first,
                      InputFile::Open(a));
  NK_ASSIGN_OR_RETURN(const std::unique_ptr<InputFile> second,
                      InputFile::Open(b));
  return first->bytes() == second->bytes();
}

// For data that is not copied. `own` is empty if there is no such path.
absl::Status CheckNoStrangerAt(const fs::path& place, const fs::path& own) {
  if (!IsRegularFile(place)) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const bool is_own, HaveSameContents(own, place));
  if (is_own) return absl::OkStatus();
  return AtPath(place.string(),
                absl::AlreadyExistsError(absl::StrCat(
                    "the model would take this file for its external data, but "
                    "it may be another model's; ",
                    own.empty() ? "read the model from its own path, or " : "",
                    "write to another folder")));
}

}  // namespace

ModelFolder ModelFolder::Of(const std::string& model_path) {
  const fs::path folder = RealPath(FolderOf(model_path));
  if (HoldsDescriptors(folder)) return {};
  return {folder, RealPath(model_path).parent_path()};
}

absl::StatusOr<fs::path> ResolveInside(const ModelFolder& folder,
                                       std::string_view location) {
  const fs::path relative = fs::path(location).lexically_normal();
  if (location.empty() || location.size() > PATH_MAX ||
      location.find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError("is not a path");
  }
  if (relative.has_root_path() || *relative.begin() == "..") {
    return absl::PermissionDeniedError("lies outside the model's folder");
  }
  const fs::path base = RealPath(folder.path);
  fs::path path = RealPath(base / relative);
  if (base.empty() || path.empty()) {
    return absl::NotFoundError("cannot be reached");
  }
  const fs::path from_base = path.lexically_relative(base);
  if ((from_base.empty() || *from_base.begin() == "..") &&
      path.parent_path() != folder.behind_link) {
    return absl::PermissionDeniedError(
        "leaves the model's folder through a symbolic link");
  }
  return path;
}

void ExternalFileCopier::Warn(std::string_view code, std::string_view location,
                              std::string_view what) {
  Diagnostic& warning = warnings_.emplace_back();
  warning.severity = Severity::kWarning;
  warning.code = code;
  warning.name = location;
  warning.message =
      absl::StrCat("external data file ", Quote(location), " ", what);
}

absl::Status ExternalFileCopier::Plan(
    const ModelFolder& from, absl::Span<const std::string_view> locations,
    const Respelling& new_names, const OutputTarget& model) {
  absl::flat_hash_set<std::string> seen;
  for (const std::string_view location : locations) {
    const std::string_view new_location = new_names.Of(Symbol::kFile, location);
    if (!model.is_stream && !from.path.empty()) {
      PlanDetours(FolderOf(model.shown_path), new_location);
    }
    if (seen.insert(fs::path(new_location).lexically_normal().string())
            .second) {
      NK_RETURN_IF_ERROR(PlanOne(from, location, new_location, model));
    }
  }
  return CheckForStrangers();
}

absl::Status ExternalFileCopier::CheckForStrangers() const {
  for (const Job& job : left_behind_) {
    NK_RETURN_IF_ERROR(CheckNoStrangerAt(job.to, job.from));
  }
  return absl::OkStatus();
}

// A runtime opens "a/../w.bin" as it stands, which needs the folder "a".
void ExternalFileCopier::PlanDetours(const fs::path& to,
                                     std::string_view location) {
  if (!absl::StrContains(location, "..") ||
      !ResolveInside({to}, location).ok()) {
    return;
  }
  fs::path so_far;
  for (const fs::path& part : fs::path(location)) {
    if (part == "..") {
      if (absl::StatusOr<fs::path> folder =
              ResolveInside({to}, so_far.string());
          folder.ok()) {
        detours_.push_back(*std::move(folder));
      }
    }
    so_far /= part;
  }
}

absl::Status ExternalFileCopier::PlanOne(const ModelFolder& from,
                                         std::string_view location,
                                         std::string_view new_location,
                                         const OutputTarget& model) {
  const std::string renamed =
      new_location == location
          ? ""
          : "; the model now calls it " + Quote(new_location);
  if (model.is_stream) {
    Warn("external-data-not-copied", location,
         "was not copied, because the output has no folder" + renamed);
    return absl::OkStatus();
  }
  const fs::path to = FolderOf(model.shown_path);
  const auto leave_behind = [&](std::string_view code, std::string_view why) {
    Warn(code, location, absl::StrCat(why, renamed));
    left_behind_.push_back(
        {from.path.empty() ? fs::path() : from.path / location,
         to / new_location, ""});
    return absl::OkStatus();
  };
  if (from.path.empty()) {
    return leave_behind(
        "external-data-not-copied",
        "was not copied, because the model came from no folder");
  }
  const fs::path relative = fs::path(location).lexically_normal();
  const fs::path destination = to / fs::path(new_location).lexically_normal();
  const fs::path model_path = RealPath(model.path);
  if (model_path == RealPath(destination) ||
      model_path == RealPath(from.path / relative)) {
    return AtPath(
        model.shown_path,
        absl::FailedPreconditionError("this path is that of one of the model's "
                                      "external data files; choose another"));
  }

  const absl::StatusOr<fs::path> source = ResolveInside(from, location);
  if (absl::IsPermissionDenied(source.status())) {
    if (IsSameFile(from.path, to) && renamed.empty()) return absl::OkStatus();
    return leave_behind(
        "external-data-not-copied",
        absl::StrCat(
            source.status().message(),
            ", so it was not followed; copy it yourself if you trust it"));
  }
  if (!source.ok() || !IsRegularFile(*source)) {
    return leave_behind("external-data-missing",
                        "is missing; the model will not load without it");
  }
  // Even the model's own data, since a runtime would not follow it from there.
  const absl::StatusOr<fs::path> inside = ResolveInside({to}, new_location);
  if (!inside.ok()) {
    return AtPath(destination.string(),
                  absl::FailedPreconditionError(absl::StrCat(
                      "the model's external data belongs here, but the path ",
                      inside.status().message(), "; write to another folder")));
  }
  if (!IsOccupied(destination)) {
    jobs_.push_back({*source, *inside, destination.string()});
    return absl::OkStatus();
  }
  NK_ASSIGN_OR_RETURN(const bool same, HaveSameContents(*source, destination));
  if (same) return absl::OkStatus();
  return AtPath(destination.string(),
                absl::AlreadyExistsError(
                    "the model's external data belongs here, but a "
                    "different file is in the way; "
                    "move it, or give this model a folder of its own"));
}

absl::Status ExternalFileCopier::Copy(const Access& access) {
  if (jobs_.empty()) return absl::OkStatus();
  for (const fs::path& folder : detours_) {
    NK_RETURN_IF_ERROR(made_.MakeFolders(folder));
  }
  for (const Job& job : jobs_) {
    NK_RETURN_IF_ERROR(made_.MakeFolders(FolderOf(job.to)));
    NK_ASSIGN_OR_RETURN(const std::unique_ptr<InputFile> input,
                        InputFile::Open(job.from));
    NK_ASSIGN_OR_RETURN(OutputTarget target, FindOutputTarget(job.to));
    target.shown_path = job.shown_path;
    target.access = access.And(input->access());
    const auto check_place_is_free = [&] {
      return IsOccupied(job.to)
                 ? AtPath(job.shown_path,
                          absl::AlreadyExistsError(
                              "another file has taken this place"))
                 : absl::OkStatus();
    };
    NK_RETURN_IF_ERROR(check_place_is_free());
    NK_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> output,
                        OutputFile::Create(std::move(target)));
    output->Append(input->bytes(), input.get());
    NK_RETURN_IF_ERROR(output->Finish());
    NK_RETURN_IF_ERROR(
        OutputFile::MoveIntoPlace({output.get()}, check_place_is_free));
    made_.Add(job.to);
  }
  return absl::OkStatus();
}

std::vector<std::string> ExternalFileCopier::planned_paths() const {
  std::vector<std::string> paths;
  paths.reserve(jobs_.size());
  for (const Job& job : jobs_) paths.push_back(job.shown_path);
  return paths;
}

}  // namespace namekeep::file
