#include "namekeep/cli/files/earlier_map.h"

#include <algorithm>
#include <cstddef>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/support/file/input_file.h"

namespace namekeep::cli {
namespace {

// A long map is judged by its digests and its first entries, which come first.
absl::StatusOr<MapReadResult> ParseStart(std::string_view bytes) {
  constexpr size_t kSampleBytes = size_t{1} << 18;
  const size_t entry_end = bytes.substr(0, kSampleBytes).rfind("},\n");
  if (bytes.size() > kSampleBytes && entry_end != std::string_view::npos) {
    absl::StatusOr<MapReadResult> start =
        ParseNameMap(absl::StrCat(bytes.substr(0, entry_end), "}]}"));
    if (start.ok()) return start;
  }
  return ParseNameMap(bytes);
}

// The model may have been renamed in part, or quantised, since.
bool HasMostNewNames(const Module& module, const StoredMap& map) {
  absl::flat_hash_set<std::string_view> old_names;
  for (const StoredRename& entry : map.renames) {
    old_names.insert(entry.old_name);
  }
  int balance = 0;
  for (const StoredRename& entry : map.renames) {
    if (!old_names.contains(entry.new_name)) {
      balance += module.names().Find(entry.new_name).valid() ? 1 : -1;
    }
  }
  return balance > 0;
}

}  // namespace

std::string_view WhyMapMustStay(const std::string& path, const Module& module,
                                bool model_is_replaced) {
  const auto file = file::InputFile::Open(path);
  if (!file.ok()) return "";
  const absl::StatusOr<MapReadResult> earlier = ParseStart((*file)->bytes());
  if (!earlier.ok() || !earlier->map.origin.has_value()) return "";
  const StoredMap& map = earlier->map;
  if (map.renames.empty() && map.texts.empty()) return "";
  if (map.origin->new_names == internal::NamesDigest(module) ||
      HasMostNewNames(module, map)) {
    return "leads to the model's present names";
  }
  // That of an earlier export of the same model can be made again.
  const auto has_old_name = [&](const StoredRename& entry) {
    return entry.old_name.empty() ||
           module.names().Find(entry.old_name).valid();
  };
  const bool is_own =
      map.origin->old_wiring == internal::WiringDigest(module) &&
      std::all_of(map.renames.begin(), map.renames.end(), has_old_name);
  return model_is_replaced && !is_own ? "is another model's" : "";
}

}  // namespace namekeep::cli
