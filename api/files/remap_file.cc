#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/api/files.h"
#include "namekeep/api/files/delivery.h"
#include "namekeep/api/files/inputs.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

// An empty map places nothing, and so lists every name of the file.
absl::flat_hash_set<std::string> NamesIn(std::string_view bytes,
                                         RemapOptions options) {
  options.strict = false;
  absl::flat_hash_set<std::string> names;
  const RemapResult listing =
      Remap(bytes, StoredMap(), options).value_or(RemapResult());
  for (const Diagnostic& entry : listing.diagnostics) names.insert(entry.name);
  return names;
}

}  // namespace

absl::StatusOr<OutputKind> InspectOutput(const std::string& path) {
  NK_ASSIGN_OR_RETURN(const file::OutputTarget target,
                      file::FindOutputTarget(internal::OutputPath(path)));
  return OutputKind{target.is_stream, target.is_standard_output};
}

absl::Status RemapFile(const std::string& path, const std::string& output,
                       const RemapRequest& request, RemapReport& report) {
  if (request.map.empty() && request.map_in_memory == nullptr) {
    return InvalidArgument("give the map, with " + CiteOption("map", "FILE"));
  }
  internal::FileGuard guard(/*copies=*/true);
  NK_ASSIGN_OR_RETURN(const auto input,
                      OpenGuardedText(path, "the file", guard));
  std::optional<absl::flat_hash_set<std::string>> names;  // Only a table asks.
  const auto is_name = [&](std::string_view name) {
    if (!names.has_value()) names = NamesIn(input->bytes(), request);
    return names->contains(name);
  };
  NK_ASSIGN_OR_RETURN(
      const MapReadResult read,
      request.map.empty()
          ? MapReadResult()
          : ReadGuardedMap(request.map, {is_name, request.reverse}, guard));
  NK_ASSIGN_OR_RETURN(
      RemapResult result,
      file::AtPath(
          path, Remap(input->bytes(),
                      request.map.empty() ? *request.map_in_memory : read.map,
                      request)));
  const bool changed = !result.renames.empty();
  const bool is_wanted =
      !request.output.dry_run && (changed || !request.output.only_if_changed);
  report = {{path, output, changed, is_wanted}, std::move(result), 0};
  for (const Diagnostic& each : report.diagnostics) {
    report.not_placed += size_t{each.code == "not-placed"};
  }
  report.diagnostics.insert(report.diagnostics.begin(), read.notes.begin(),
                            read.notes.end());

  internal::Delivery delivery(guard, request.output);
  NK_RETURN_IF_ERROR(
      delivery.WillWriteNoModel(output, "the new file", "the file", path));
  if (is_wanted) {
    NK_RETURN_IF_ERROR(
        delivery.Add(output, [&](PieceSink sink) { sink(report.bytes); }));
  }
  return delivery.Finish();
}

}  // namespace namekeep
