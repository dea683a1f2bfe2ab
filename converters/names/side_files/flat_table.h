#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_FLAT_TABLE_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_FLAT_TABLE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

// onnxruntime's calibration.flatbuffers: one list of keys and values, which are
// both strings.
namespace namekeep::name_files {

struct FlatEntry {
  std::string key;
  std::string value;
};

// The table has no mark, but starts with a small number, as no text does.
bool StartsLikeFlatTable(std::string_view bytes);

absl::StatusOr<std::vector<FlatEntry>> ReadFlatTable(std::string_view bytes);

// As onnxruntime lays it out.
absl::StatusOr<std::string> WriteFlatTable(
    const std::vector<FlatEntry>& entries);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_FLAT_TABLE_H_
