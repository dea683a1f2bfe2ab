#include "namekeep/api/files/earlier_map.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/support/file/input_file.h"

namespace namekeep::internal {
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
bool HadMostNewNames(const MapRecorder& recorder, const StoredMap& map) {
  absl::flat_hash_set<std::string_view> old_names;
  for (const StoredRename& entry : map.renames) {
    old_names.insert(entry.old_name);
  }
  int balance = 0;
  for (const StoredRename& entry : map.renames) {
    if (!old_names.contains(entry.new_name)) {
      balance += recorder.HadName(entry.new_name) ? 1 : -1;
    }
  }
  return balance > 0;
}

}  // namespace

std::string_view WhyMapMustStay(const std::string& path, const StoredMap& map,
                                const MapRecorder& recorder,
                                bool model_is_replaced) {
  const auto file = file::InputFile::Open(path);
  if (!file.ok()) return "";
  const absl::StatusOr<MapReadResult> read = ParseStart((*file)->bytes());
  if (!read.ok() || !read->map.origin.has_value()) return "";
  const StoredMap& earlier = read->map;
  const auto is_merged = [](const StoredLoss& loss) {
    return !loss.merged_into.empty();
  };
  if (earlier.renames.empty() && earlier.texts.empty() &&
      std::none_of(earlier.losses.begin(), earlier.losses.end(), is_merged)) {
    return "";
  }
  if (earlier.origin->new_names == recorder.OldNamesDigest() ||
      HadMostNewNames(recorder, earlier)) {
    return "leads to the model's present names";
  }
  // That of an earlier export of the same model can be made again.
  const auto had_old_name = [&](const StoredRename& entry) {
    return entry.old_name.empty() || recorder.HadName(entry.old_name);
  };
  const bool is_own =
      earlier.origin->old_wiring == map.origin->old_wiring &&
      std::all_of(earlier.renames.begin(), earlier.renames.end(), had_old_name);
  return model_is_replaced && !is_own ? "is another model's" : "";
}

}  // namespace namekeep::internal
