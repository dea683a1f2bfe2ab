#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_CONFIG_MENTIONS_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_CONFIG_MENTIONS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/names/side_files/config_tree.h"
#include "namekeep/converters/names/side_files/mentions.h"

// Finds the names in configurations.
namespace namekeep::name_files {

// In both, `keys` choose among several models; none means all.
absl::StatusOr<Mentions> FindTritonMentions(const ConfigNode& root,
                                            absl::Span<const std::string> keys);
absl::StatusOr<Mentions> FindGenAiMentions(const ConfigNode& root,
                                           absl::Span<const std::string> keys);

// The string, the list of strings or the keys of the object at each key. A key
// is a path with dots, which passes through lists, or the end of only one.
absl::StatusOr<Mentions> FindMentionsAtKeys(const ConfigNode& root,
                                            absl::Span<const std::string> keys,
                                            std::string_view format);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_CONFIG_MENTIONS_H_
