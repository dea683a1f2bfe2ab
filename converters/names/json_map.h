// Name maps in JSON: recorded ones, and flat objects. See docs/name_maps.md.

#ifndef NAMEKEEP_CONVERTERS_NAMES_JSON_MAP_H_
#define NAMEKEEP_CONVERTERS_NAMES_JSON_MAP_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep::name_files {

// With `names`, a recorded map comes packed.
absl::StatusOr<StoredMap> ParseJsonMap(std::string_view text, NameTable* names);

// A recorded map, in pieces. `map` must have an origin.
void PrintJsonMap(const StoredMap& map,
                  absl::FunctionRef<void(std::string_view)> sink);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_JSON_MAP_H_
