#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_JSON_MENTIONS_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_JSON_MENTIONS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/names/side_files/mentions.h"

namespace namekeep::name_files {

// An empty `format` leaves it to the content.
absl::StatusOr<Mentions> FindJsonMentions(std::string_view text,
                                          std::string_view format);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_JSON_MENTIONS_H_
