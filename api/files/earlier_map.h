#ifndef NAMEKEEP_API_FILES_EARLIER_MAP_H_
#define NAMEKEEP_API_FILES_EARLIER_MAP_H_

#include <string>
#include <string_view>

#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep::internal {

// Why the file at `path` must not give way to `map`, which starts from the
// names that `recorder` first saw, as a clause that follows "this map". Empty
// if it may.
std::string_view WhyMapMustStay(const std::string& path, const StoredMap& map,
                                const MapRecorder& recorder,
                                bool model_is_replaced);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_FILES_EARLIER_MAP_H_
