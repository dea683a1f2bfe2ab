#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_LINE_MENTIONS_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_LINE_MENTIONS_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/names/side_files/mentions.h"

namespace namekeep::name_files {

// For text that is not JSON. An empty `format` leaves it to the content.
// `is_name` settles whether blanks, quotes and commas belong to a name.
absl::StatusOr<Mentions> FindLineMentions(
    std::string_view text, std::string_view format,
    absl::FunctionRef<bool(std::string_view)> is_name, bool knows_every_name);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_LINE_MENTIONS_H_
