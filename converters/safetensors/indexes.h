#ifndef NAMEKEEP_CONVERTERS_SAFETENSORS_INDEXES_H_
#define NAMEKEEP_CONVERTERS_SAFETENSORS_INDEXES_H_

#include <filesystem>
#include <string>

#include "absl/status/status.h"

namespace namekeep::safetensors_format {

// Goes by its name alone, such as "model.safetensors.index.json".
bool MayBeIndex(const std::filesystem::path& path);

// Fails if an index beside the real file lists it, but for `own_index`, which
// is replaced with it.
absl::Status CheckLeavesNoIndexBehind(const std::string& shard,
                                      const std::string& own_index = "");

}  // namespace namekeep::safetensors_format

#endif  // NAMEKEEP_CONVERTERS_SAFETENSORS_INDEXES_H_
