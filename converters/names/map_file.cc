#include "namekeep/converters/names/map_file.h"

#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/names/json_map.h"
#include "namekeep/converters/names/table_map.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/text_file.h"

namespace namekeep {
namespace {

absl::Status CheckWrittenMap(const StoredMap& map, bool reverse) {
  if (map.renames.empty()) {
    return absl::InvalidArgumentError("the map has no entries");
  }
  absl::flat_hash_map<std::pair<std::optional<HolderKind>, std::string_view>,
                      const StoredRename*>
      firsts;
  for (const StoredRename& entry : map.renames) {
    if (entry.old_name.empty() || entry.new_name.empty()) {
      return file::ErrorAt(entry.line, "a name is empty");
    }
    const std::string_view key = reverse ? entry.new_name : entry.old_name;
    const StoredRename& first =
        *firsts.try_emplace(std::pair(entry.kind, key), &entry).first->second;
    if (first.old_name == entry.old_name && first.new_name == entry.new_name) {
      continue;
    }
    return file::ErrorAt(
        entry.line,
        absl::StrCat(Quote(key), " becomes ",
                     Quote(reverse ? entry.old_name : entry.new_name),
                     " here, but ",
                     Quote(reverse ? first.old_name : first.new_name),
                     " on line ", first.line));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<MapReadResult> ParseNameMap(std::string_view bytes,
                                           const MapReadOptions& options) {
  std::string storage;
  NK_ASSIGN_OR_RETURN(const std::string_view text,
                      file::AsUtf8(bytes, storage));
  MapReadResult result;
  if (file::StartsLikeJson(text)) {
    NK_ASSIGN_OR_RETURN(result.map,
                        name_files::ParseJsonMap(text, options.packs_into));
  } else {
    NK_RETURN_IF_ERROR(file::CheckLineCount(text));
    const auto is_name = [&](std::string_view name) {
      return options.is_name && options.is_name(name);
    };
    NK_ASSIGN_OR_RETURN(
        name_files::TableMap table,
        name_files::ParseTableMap(text, is_name, options.reverse));
    result.map = std::move(table.map);
    for (const auto& [line, title] : table.titles) {
      Diagnostic& note = result.notes.emplace_back();
      note.code = "title-row";
      note.message = absl::StrCat("line ", line, ": took ", Quote(title),
                                  " for a title, not an entry");
    }
  }
  if (!result.map.origin.has_value()) {
    NK_RETURN_IF_ERROR(CheckWrittenMap(result.map, options.reverse));
  }
  return result;
}

absl::Status PrintNameMap(const StoredMap& map,
                          absl::FunctionRef<void(std::string_view)> sink) {
  if (!map.origin.has_value()) {
    return absl::FailedPreconditionError("only a recorded map can be saved");
  }
  name_files::PrintJsonMap(map, sink);
  return absl::OkStatus();
}

}  // namespace namekeep
