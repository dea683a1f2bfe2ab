#include "namekeep/support/text/csv.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "namekeep/support/text/text_file.h"

namespace namekeep::file {

bool TakeQuoted(std::string_view& text, std::string& cell) {
  while (true) {
    const size_t quote = text.find('"');
    if (quote == std::string_view::npos) return false;
    cell += text.substr(0, quote);
    text.remove_prefix(quote + 1);
    if (!absl::ConsumePrefix(&text, "\"")) return true;
    cell += '"';
  }
}

absl::StatusOr<std::vector<CsvRow>> SplitCsv(std::string_view text,
                                             char delimiter) {
  const std::string cell_ends = {delimiter, '\r', '\n'};
  const auto take_bare = [&] {
    const std::string_view bare = text.substr(0, text.find_first_of(cell_ends));
    text.remove_prefix(bare.size());
    return bare;
  };
  std::vector<CsvRow> rows;
  for (size_t line = 1; !text.empty(); ++line) {
    CsvRow& row = rows.emplace_back();
    row.line = line;
    row.source = text;
    do {
      CsvCell& cell = row.cells.emplace_back();
      const size_t first = text.find_first_not_of(' ');
      cell.is_quoted = first != std::string_view::npos && text[first] == '"';
      if (!cell.is_quoted) {
        cell.text = take_bare();
        continue;
      }
      text.remove_prefix(first + 1);
      if (!TakeQuoted(text, cell.text)) {
        return ErrorAt(line, "a quote is never closed");
      }
      line += static_cast<size_t>(
          std::count(cell.text.begin(), cell.text.end(), '\n'));
      if (!TrimBlanks(take_bare()).empty()) {
        return ErrorAt(
            line,
            "text follows a closing quote; inside quotes, write a quote twice");
      }
    } while (absl::ConsumePrefix(&text, {&delimiter, 1}));
    row.source.remove_suffix(text.size());
    TakeLine(text);
  }
  return rows;
}

}  // namespace namekeep::file
