// Name maps in CSV and TSV. See docs/name_maps.md.

#ifndef NAMEKEEP_CONVERTERS_NAMES_TABLE_MAP_H_
#define NAMEKEEP_CONVERTERS_NAMES_TABLE_MAP_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep::name_files {

struct TableMap {
  StoredMap map;
  bool has_header = false;
  // The lines that were taken for a title or a header, but might be entries.
  std::vector<std::pair<size_t, std::string>> titles;
};

// `is_name` knows the names that the map is to be applied to: those in the old
// column, or with `reverse` in the new.
absl::StatusOr<TableMap> ParseTableMap(
    std::string_view text, absl::FunctionRef<bool(std::string_view)> is_name,
    bool reverse);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_TABLE_MAP_H_
