#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_OTHER_STRINGS_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_OTHER_STRINGS_H_

#include <string>

#include "absl/container/flat_hash_set.h"
#include "namekeep/converters/names/side_files/config_tree.h"
#include "namekeep/converters/names/side_files/mentions.h"

namespace namekeep::name_files {

// Adds to `mentions.others` every string of the configuration that is neither
// among `mentions.all` nor `of_other_models`, which go by their sources. With
// `keys_too`, it adds the keys as well, but for plain words at the top and
// those that lead to a mention.
void AddOtherStrings(const ConfigNode& root,
                     absl::flat_hash_set<const char*> of_other_models,
                     bool keys_too, Mentions& mentions);

// As in "parameters.min_shapes.value".
std::string PathOf(const Mentions& mentions, const Mentions::Other& other);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_OTHER_STRINGS_H_
