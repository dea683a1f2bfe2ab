#include "namekeep/converters/names/column_titles.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace namekeep::name_files {
namespace {

constexpr std::string_view kOldWords =
    " before current existing from old orig original prev previous source src ";
constexpr std::string_view kNewWords =
    " after dest destination dst new rename renamed replacement target tgt to ";
constexpr std::string_view kNounWords =
    " dim layer name names node onnx tensor value ";

enum class Title : uint8_t { kNone, kNoun, kOld, kNew, kKind };

// "OldName (ONNX)" gives "old", "name" and "onnx".
std::vector<std::string> WordsOf(std::string_view cell) {
  std::string spaced;
  bool follows_lower = false;
  for (const char c : cell) {
    const auto byte = static_cast<unsigned char>(c);
    if (follows_lower && absl::ascii_isupper(byte)) spaced += ' ';
    spaced += absl::ascii_ispunct(byte) ? ' ' : absl::ascii_tolower(byte);
    follows_lower = absl::ascii_islower(byte);
  }
  return absl::StrSplit(absl::StrReplaceAll(spaced, {{"oldname", "old name"},
                                                     {"newname", "new name"},
                                                     {"\u00A0", " "}}),
                        ' ', absl::SkipEmpty());
}

// Names such as "old_weight" are common, so other words pass only in a phrase.
Title TitleOf(std::string_view cell) {
  const std::vector<std::string> words = WordsOf(cell);
  if (words.size() == 1 && words.front() == "kind") return Title::kKind;
  Title title = Title::kNone;
  for (const std::string& word : words) {
    const std::string sought = absl::StrCat(" ", word, " ");
    if (absl::StrContains(kOldWords, sought)) {
      title = Title::kOld;
    } else if (absl::StrContains(kNewWords, sought)) {
      if (title != Title::kOld) title = Title::kNew;
    } else if (absl::StrContains(kNounWords, sought)) {
      title = std::max(title, Title::kNoun);
    } else if (!absl::StrContains(cell, ' ')) {
      return Title::kNone;
    }
  }
  return title;
}

}  // namespace

std::optional<Columns> ReadColumnTitles(
    absl::Span<const std::string_view> cells) {
  std::map<Title, std::vector<size_t>> found;
  for (size_t i = 0; i < cells.size(); ++i) {
    found[TitleOf(cells[i])].push_back(i);
  }
  const std::vector<size_t>& olds =
      found[found[Title::kOld].empty() ? Title::kNoun : Title::kOld];
  if (olds.size() != 1 || found[Title::kNew].size() != 1) return std::nullopt;
  Columns columns;
  columns.old_name = olds.front();
  columns.new_name = found[Title::kNew].front();
  if (!found[Title::kKind].empty()) columns.kind = found[Title::kKind].front();
  for (const std::string& word : WordsOf(cells[columns.new_name])) {
    columns.is_certain |= word == "new" || absl::StartsWith(word, "rename");
  }
  return columns;
}

}  // namespace namekeep::name_files
