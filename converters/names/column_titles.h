// Recognises the header of a table of old and new names.

#ifndef NAMEKEEP_CONVERTERS_NAMES_COLUMN_TITLES_H_
#define NAMEKEEP_CONVERTERS_NAMES_COLUMN_TITLES_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "absl/types/span.h"

namespace namekeep::name_files {

struct Columns {
  size_t old_name = 0;
  size_t new_name = 1;
  std::optional<size_t> kind;

  // False for titles such as "src,dst", which may as well be names.
  bool is_certain = false;
};

// Which column is which, if `cells` read like a header.
std::optional<Columns> ReadColumnTitles(
    absl::Span<const std::string_view> cells);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_COLUMN_TITLES_H_
