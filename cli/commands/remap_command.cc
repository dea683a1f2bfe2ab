#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/arguments/map_arguments.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/files/delivery.h"
#include "namekeep/cli/files/file_guard.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/json_output.h"
#include "namekeep/cli/reports/rename_report.h"
#include "namekeep/converters/names/remap.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::cli {
namespace {

using internal::Plural;

size_t CountNotPlaced(const RemapResult& result) {
  return static_cast<size_t>(std::count_if(
      result.diagnostics.begin(), result.diagnostics.end(),
      [](const Diagnostic& each) { return each.code == "not-placed"; }));
}

class RemapCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"remap",
            "Carry a calibration table, encodings or a name list through a map",
            "Reads TensorRT calibration caches, AIMET encodings, onnxruntime "
            "calibration\n"
            "tables and plain lists of names. Only the names change.\n\n"
            "Example:\n  namekeep remap calibration.cache --map names.json -o "
            "new.cache"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Path("FILE", path_, "The file that is keyed by names");
    map_.Declare(arguments);
    output_.Declare(arguments);
    arguments.Choice("--kind", kind_, {"value", "node"},
                     "What a plain list holds, where its names do not tell");
    arguments.Flag("--all", all_,
                   "List every rename and warning, not just the first few");
    arguments.Flag("--json", json_, "Print the renames and warnings as JSON");
    arguments.Choice("--format", options_.format, SideFileFormats(),
                     "Read the file as this format, whatever it looks like");
  }

  absl::StatusOr<ExitStatus> Run() override {
    if (map_.path().empty()) {
      return absl::InvalidArgumentError("give the map, with --map FILE");
    }
    NK_RETURN_IF_ERROR(output_.Prepare(path_));

    NK_ASSIGN_OR_RETURN(const std::unique_ptr<file::InputFile> input,
                        OpenTextFile(path_, "the file"));
    options_.kind = internal::HolderKindNamed(kind_);
    options_.reverse = map_.reverse();
    NK_ASSIGN_OR_RETURN(const StoredMap map, ReadMap(input->bytes()));
    const absl::StatusOr<RemapResult> result =
        Remap(input->bytes(), map, options_);
    if (!result.ok()) return file::AtPath(path_, result.status());

    NK_RETURN_IF_ERROR(FileGuard::Get().WillWrite(OutputPath(output_.path()),
                                                  "the new file", "the file"));
    std::unique_ptr<file::OutputFile> output;
    if (output_.IsWanted(!result->renames.empty()) && !output_.dry_run()) {
      NK_ASSIGN_OR_RETURN(output, Write(result->bytes));
    }
    Delivery delivery(nullptr);
    NK_RETURN_IF_ERROR(delivery.Begin(
        [&] { json_ ? PrintJson(*result) : PrintRenames(*result); }));
    if (output != nullptr) NK_RETURN_IF_ERROR(output->Commit());
    delivery.Finish(output != nullptr);
    PrintWarnings(path_, result->diagnostics, all_);
    if (!json_) PrintOutcome(*result);
    return kDone;
  }

 private:
  // An empty map places nothing, and so lists every name of the file.
  absl::flat_hash_set<std::string> NamesIn(std::string_view bytes) const {
    absl::flat_hash_set<std::string> names;
    const absl::StatusOr<RemapResult> listing =
        Remap(bytes, StoredMap(), options_);
    if (!listing.ok()) return names;
    for (const Diagnostic& entry : listing->diagnostics) {
      names.insert(entry.name);
    }
    return names;
  }

  absl::StatusOr<StoredMap> ReadMap(std::string_view bytes) const {
    std::optional<absl::flat_hash_set<std::string>>
        names;  // Only a table asks.
    return map_.Read([&](std::string_view name) {
      if (!names.has_value()) names = NamesIn(bytes);
      return names->contains(name);
    });
  }

  absl::StatusOr<std::unique_ptr<file::OutputFile>> Write(
      std::string_view bytes) const {
    NK_ASSIGN_OR_RETURN(file::OutputTarget target,
                        file::FindOutputTarget(OutputPath(output_.path())));
    NK_ASSIGN_OR_RETURN(std::unique_ptr<file::OutputFile> output,
                        file::OutputFile::Create(std::move(target)));
    output->Append(bytes);
    NK_RETURN_IF_ERROR(output->Finish());
    return output;
  }

  void PrintRenames(const RemapResult& result) const {
    const size_t listed = all_
                              ? result.renames.size()
                              : std::min(result.renames.size(), kListedRenames);
    for (const RemappedName& rename :
         absl::MakeConstSpan(result.renames).first(listed)) {
      PrintResult(absl::StrCat(Quote(rename.old_name), " -> ",
                               Quote(rename.new_name), " at line ", rename.line,
                               "\n"));
    }
    PrintLeftOut(result.renames.size() - listed);
  }

  void PrintOutcome(const RemapResult& result) const {
    const size_t not_placed = CountNotPlaced(result);
    PrintSummary(
        path_,
        absl::StrCat(
            output_.dry_run() ? "would rename " : "renamed ",
            result.renames.size(), " of ",
            Plural(result.renames.size() + result.unchanged + not_placed,
                   "name"),
            " (", result.format, "); ",
            not_placed > 0 ? absl::StrCat("could not place ", not_placed, "; ")
                           : "",
            output_.Describe(!result.renames.empty())));
  }

  void PrintJson(const RemapResult& result) const {
    JsonOutput json;
    AddOutcome(path_, output_, !result.renames.empty(), json);
    json.String("format", result.format);
    json.Count("unchanged", result.unchanged);
    json.Count("not_placed", CountNotPlaced(result));
    json.BeginArray("renames");
    for (const RemappedName& rename : result.renames) {
      json.BeginObject();
      json.String("old", rename.old_name);
      json.String("new", rename.new_name);
      json.Count("line", rename.line);
      json.End();
    }
    json.End();
    json.BeginArray("diagnostics");
    for (const Diagnostic& warning : result.diagnostics) json.Add(warning);
  }

  std::string path_;
  MapInput map_;
  Destination output_ = Destination("file");
  RemapOptions options_;
  std::string kind_;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRemapCommand() {
  return std::make_unique<RemapCommand>();
}

}  // namespace namekeep::cli
