// Reads and writes name maps. docs/name_maps.md describes the formats.

#ifndef NAMEKEEP_CONVERTERS_NAMES_MAP_FILE_H_
#define NAMEKEEP_CONVERTERS_NAMES_MAP_FILE_H_

#include <functional>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep {

struct MapReadOptions {
  // Says whether a name is one that the map is to be applied to. It keeps a row
  // of a table from being taken for a header or a title. Null knows none.
  std::function<bool(std::string_view)> is_name;

  // Whether those names stand in the new column. The map is not turned round.
  bool reverse = false;

  // For a map that goes straight to a RenamePass: the names of that pass's
  // module. A recorded map then keeps its names there, and has no `renames`.
  NameTable* packs_into = nullptr;
};

struct MapReadResult {
  StoredMap map;
  std::vector<Diagnostic> notes;  // Of lines that were taken for titles.
};

// Reads what PrintNameMap writes, a flat JSON object, CSV or TSV. What is
// ambiguous is an error that gives the line.
absl::StatusOr<MapReadResult> ParseNameMap(std::string_view bytes,
                                           const MapReadOptions& options = {});

// Hands `sink` the JSON, in pieces. Fails for a map that has no origin, which
// only MapRecorder can give it.
absl::Status PrintNameMap(const StoredMap& map,
                          absl::FunctionRef<void(std::string_view)> sink);

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_NAMES_MAP_FILE_H_
