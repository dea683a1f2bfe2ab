#ifndef NAMEKEEP_SUPPORT_TEXT_CSV_H_
#define NAMEKEEP_SUPPORT_TEXT_CSV_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace namekeep::file {

struct CsvCell {
  std::string text;  // Without its quotes; a bare one still has its blanks.
  bool is_quoted = false;
};

struct CsvRow {
  size_t line = 0;          // Where it starts, from 1.
  std::string_view source;  // As it stands in the file.
  std::vector<CsvCell> cells;
};

// Appends a quoted cell's contents to `cell`. `text` starts after the opening
// quote, and is left after the closing one. Returns whether there is one.
bool TakeQuoted(std::string_view& text, std::string& cell);

// Splits as RFC 4180 does, with any delimiter and line ending. Blanks may stand
// around a quoted cell.
absl::StatusOr<std::vector<CsvRow>> SplitCsv(std::string_view text,
                                             char delimiter);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_TEXT_CSV_H_
