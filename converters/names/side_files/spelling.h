#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_SPELLING_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_SPELLING_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/names/side_files/mentions.h"

namespace namekeep::name_files {

// `name`, as it must be written in the place of that mention's source. Fails if
// the file cannot hold it.
absl::StatusOr<std::string> Spell(const Mention& mention,
                                  std::string_view name);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_SPELLING_H_
