#include "namekeep/converters/names/table_map.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/converters/names/column_titles.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/csv.h"
#include "namekeep/support/text/text_file.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::name_files {
namespace {

using IsName = absl::FunctionRef<bool(std::string_view)>;

constexpr std::string_view kDelimiters = "\t,;";
constexpr size_t kMostRowsAboveHeader = 10;

// What a spreadsheet shows where a formula failed.
bool IsSheetError(std::string_view cell) {
  constexpr std::array<std::string_view, 8> kErrors = {
      "#N/A",    "#NAME?", "#REF!",  "#VALUE!",
      "#DIV/0!", "#NUM!",  "#NULL!", "#SPILL!"};
  return std::count(kErrors.begin(), kErrors.end(), cell) > 0;
}

// Reads the rows that one delimiter gives.
class TableReader {
 public:
  TableReader(std::vector<file::CsvRow> rows, IsName is_name, bool reverse)
      : rows_(std::move(rows)), is_name_(is_name), reverse_(reverse) {
    const auto is_void = [&](const file::CsvRow& row) {
      const std::vector<size_t> filled = Filled(row);
      if (filled.empty()) return true;
      const file::CsvCell& first = row.cells[filled.front()];
      const std::vector<std::string_view> cells = Texts(row);
      return !first.is_quoted && file::IsComment(Text(first), "#") &&
             !IsSheetError(Text(first)) &&
             std::none_of(cells.begin(), cells.end(), is_name_) &&
             !(Text(first) == "#" && ReadColumnTitles(cells).has_value());
    };
    rows_.erase(std::remove_if(rows_.begin(), rows_.end(), is_void),
                rows_.end());
  }

  // How well the delimiter fits, for the choice of which error to give.
  size_t CountSplitRows() const {
    return static_cast<size_t>(std::count_if(
        rows_.begin(), rows_.end(),
        [](const file::CsvRow& row) { return row.cells.size() > 1; }));
  }

  absl::StatusOr<TableMap> Read() && {
    NK_RETURN_IF_ERROR(FindHeader());
    if (!table_.has_header) NK_RETURN_IF_ERROR(FindFirstPair());
    for (; next_ < rows_.size(); ++next_) {
      NK_RETURN_IF_ERROR(ReadPair(rows_[next_]));
    }
    return std::move(table_);
  }

 private:
  // Blanks and other quotation marks around a bare cell are layout, unless the
  // name really has them.
  std::string_view Text(const file::CsvCell& cell) const {
    if (cell.is_quoted) return cell.text;
    const std::string_view trimmed = file::TrimBlanks(cell.text);
    const std::string_view inner = file::Unquoted(trimmed);
    if (trimmed.size() < cell.text.size() && is_name_(cell.text)) {
      return cell.text;
    }
    return inner.size() < trimmed.size() && is_name_(trimmed) ? trimmed : inner;
  }
  std::string_view Text(const file::CsvRow& row, size_t column) const {
    return column < row.cells.size() ? Text(row.cells[column]) : "";
  }

  std::vector<std::string_view> Texts(const file::CsvRow& row) const {
    std::vector<std::string_view> texts;
    texts.reserve(row.cells.size());
    for (const file::CsvCell& cell : row.cells) texts.push_back(Text(cell));
    return texts;
  }

  std::vector<size_t> Filled(const file::CsvRow& row) const {
    std::vector<size_t> columns;
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (!Text(row, i).empty()) columns.push_back(i);
    }
    return columns;
  }

  // Under any delimiter, since a row may have the wrong one.
  bool MayBeTitle(const file::CsvRow& row) const {
    const std::vector<size_t> filled = Filled(row);
    if (filled.size() == 1 && is_name_(Text(row, filled.front()))) return false;
    // As in "a b", "a=b" and "a -> b".
    const std::vector<std::string_view> words =
        absl::StrSplit(file::TrimBlanks(row.source), absl::ByAnyChar(" =>"),
                       absl::SkipEmpty());
    if (words.size() <= 3 &&
        std::any_of(words.begin(), words.end(), is_name_)) {
      return false;
    }
    std::vector<std::string_view> pieces = absl::StrSplit(
        row.source, absl::ByAnyChar(kDelimiters), absl::SkipWhitespace());
    for (std::string_view& piece : pieces) piece = file::TrimBlanks(piece);
    const auto is_phrase = [](std::string_view piece) {
      return absl::StrContains(piece, ' ');
    };
    return std::none_of(pieces.begin(), pieces.end(), is_name_) &&
           (pieces.size() == 1 ||
            std::any_of(pieces.begin(), pieces.end(), is_phrase));
  }

  absl::Status FindHeader() {
    for (size_t i = 0; i < rows_.size() && i <= kMostRowsAboveHeader; ++i) {
      const file::CsvRow& row = rows_[i];
      const std::vector<std::string_view> cells = Texts(row);
      const std::optional<Columns> columns = ReadColumnTitles(cells);
      if (!columns.has_value()) {
        if (MayBeTitle(row)) continue;
        break;
      }
      // Were it an entry, its columns would stand in the usual order.
      const auto [first, second] =
          std::minmax(columns->old_name, columns->new_name);
      if (is_name_(cells[reverse_ ? second : first]) ||
          (!columns->is_certain && first != columns->old_name)) {
        return file::ErrorAt(
            row.line,
            absl::StrCat("this reads like a header, but ", Quote(row.source),
                         " may as well be names; let the first line be the "
                         "header `old name,new name`"));
      }
      if (!columns->is_certain) {
        table_.titles.emplace_back(row.line, row.source);
      }
      columns_ = *columns;
      header_width_ = Filled(row).back() + 1;
      table_.has_header = true;
      next_ = i + 1;
      break;
    }
    return absl::OkStatus();
  }

  absl::Status FindFirstPair() {
    for (; next_ < rows_.size(); ++next_) {
      const file::CsvRow& row = rows_[next_];
      const std::vector<size_t> filled = Filled(row);
      if (filled.size() > 1) {
        columns_.old_name = filled[0];
        columns_.new_name = filled[1];
        return absl::OkStatus();
      }
      if (next_ + 1 == rows_.size() || next_ == kMostRowsAboveHeader ||
          !MayBeTitle(row)) {
        return OneColumn(MayBeTitle(row) ? rows_.front() : row);
      }
      table_.titles.emplace_back(row.line, Text(row, filled.front()));
    }
    return absl::OkStatus();
  }

  static absl::Status OneColumn(const file::CsvRow& row) {
    return file::ErrorAt(
        row.line,
        absl::StrCat(Quote(row.source),
                     " lacks a name; a row is the old name and the new, with "
                     "one kind of "
                     "delimiter throughout: a comma, a semicolon or a tab"));
  }

  absl::Status ReadPair(const file::CsvRow& row) {
    for (const size_t column : Filled(row)) {
      if (column < header_width_ || column == columns_.old_name ||
          column == columns_.new_name) {
        continue;
      }
      return file::ErrorAt(
          row.line,
          absl::StrCat(Quote(row.source), " has an extra cell, ",
                       Quote(Text(row, column)),
                       "; quote a name that holds the delimiter, or give each "
                       "column a title, such as `old,new,note`"));
    }
    StoredRename& entry = table_.map.renames.emplace_back();
    entry.line = row.line;
    entry.old_name = Text(row, columns_.old_name);
    entry.new_name = Text(row, columns_.new_name);
    if (entry.old_name.empty() || entry.new_name.empty()) return OneColumn(row);
    if (absl::StrContains(row.source, '\0') ||
        !internal::IsUtf8(entry.old_name) ||
        !internal::IsUtf8(entry.new_name)) {
      return file::ErrorAt(
          row.line,
          absl::StrCat(Quote(row.source),
                       " is not UTF-8; save the file as \"CSV UTF-8\""));
    }
    for (const size_t column : {columns_.old_name, columns_.new_name}) {
      const std::string_view name = Text(row, column);
      if (!row.cells[column].is_quoted &&
          (IsSheetError(name) || absl::StrContains(name, " #")) &&
          !is_name_(name)) {
        return file::ErrorAt(
            row.line,
            absl::StrCat(Quote(name),
                         IsSheetError(name) ? " is a spreadsheet's error"
                                            : " seems to end in a comment",
                         "; if it is a name, quote it"));
      }
    }
    const std::string_view kind =
        columns_.kind.has_value() ? Text(row, *columns_.kind) : "";
    entry.kind = internal::HolderKindNamed(absl::AsciiStrToLower(kind));
    if (kind.empty() || entry.kind.has_value()) return absl::OkStatus();
    return file::ErrorAt(
        row.line,
        absl::StrCat("unknown kind ", Quote(kind),
                     "; the kinds are value, node, graph, dim and tensor"));
  }

  std::vector<file::CsvRow> rows_;
  IsName is_name_;
  bool reverse_;
  size_t next_ = 0;
  Columns columns_;
  size_t header_width_ = 0;
  TableMap table_;
};

// Excel's own way to state the delimiter. The line stays, as a blank one.
std::string_view TakeDelimiters(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view line = file::TakeLine(rest);
  std::string_view stated =
      absl::StripSuffix(absl::StripPrefix(line, "\""), "\"");
  if (!absl::ConsumePrefix(&stated, "sep=") || stated.size() != 1) {
    return kDelimiters;
  }
  text.remove_prefix(line.size());
  return stated;
}

}  // namespace

absl::StatusOr<TableMap> ParseTableMap(std::string_view text, IsName is_name,
                                       bool reverse) {
  std::optional<TableMap> chosen;
  absl::Status error;
  size_t best_fit = 0;
  for (const char delimiter : TakeDelimiters(text)) {
    absl::StatusOr<std::vector<file::CsvRow>> rows =
        file::SplitCsv(text, delimiter);
    size_t fit = absl::StrContains(text, delimiter) ? 1 : 0;
    absl::StatusOr<TableMap> table = absl::UnknownError("");
    if (rows.ok()) {
      TableReader reader(*std::move(rows), is_name, reverse);
      fit += reader.CountSplitRows();
      table = std::move(reader).Read();
    } else {
      table = rows.status();
    }
    if (!table.ok()) {
      if (error.ok() || fit > best_fit) error = table.status();
      best_fit = std::max(best_fit, fit);
      continue;
    }
    // Names often hold commas and semicolons, but hardly tabs.
    if (delimiter == '\t' || table->has_header || table->map.renames.empty()) {
      return table;
    }
    if (chosen.has_value()) {
      return file::ErrorAt(
          table->map.renames.front().line,
          "every row splits in two at a comma, and also at a "
          "semicolon; let the first line be `sep=,` or `sep=;`");
    }
    chosen = *std::move(table);
  }
  if (chosen.has_value()) return *std::move(chosen);
  return error;
}

}  // namespace namekeep::name_files
