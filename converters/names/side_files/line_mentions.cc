#include "namekeep/converters/names/side_files/line_mentions.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/csv.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/text_file.h"
#include "re2/re2.h"

namespace namekeep::name_files {
namespace {

using IsName = absl::FunctionRef<bool(std::string_view)>;

constexpr std::string_view kDelimiters = ",;\t";

struct Line {
  size_t number;
  std::string_view text;
};

std::vector<Line> FilledLines(std::string_view text, IsName is_name) {
  std::vector<Line> lines;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = file::TakeLine(text);
    if (!file::TrimBlanks(line).empty() || is_name(line)) {
      lines.push_back({number, line});
    }
  }
  return lines;
}

// "NAME: 3c010a14", where the name may hold colons too. Empty for another line.
std::string_view NameBeforeScale(std::string_view line) {
  const size_t colon = line.rfind(':');
  uint32_t bits = 0;
  return colon != std::string_view::npos &&
                 absl::SimpleHexAtoi(file::TrimBlanks(line.substr(colon + 1)),
                                     &bits)
             ? line.substr(0, colon)
             : "";
}

// Without its header, a cache must not be confused with names such as "x:0".
bool HasWholeScale(const Line& line) {
  constexpr std::string_view kLikeAScale = ": 3c010a14";
  const std::string_view text = file::TrimBlanks(line.text);
  const size_t size = NameBeforeScale(text).size();
  return size > 0 && text.size() - size == kLikeAScale.size() &&
         text[size + 1] == ' ';
}

// "NAME 2.5". Empty for another line.
std::string_view NameBeforeRange(std::string_view line) {
  line = absl::StripTrailingAsciiWhitespace(line);
  const size_t space = line.rfind(' ');
  double range = 0;
  return space != std::string_view::npos &&
                 absl::SimpleAtod(line.substr(space + 1), &range)
             ? line.substr(0, space)
             : "";
}

absl::StatusOr<Mentions> ReadTable(absl::Span<const Line> lines,
                                   std::string_view format, IsName is_name) {
  Mentions mentions = {format, {}};
  for (const Line& line : lines) {
    std::string_view name = format == kTensorRt ? NameBeforeScale(line.text)
                                                : NameBeforeRange(line.text);
    if (!is_name(name)) name = file::TrimBlanks(name);
    if (name.empty()) {
      return file::ErrorAt(
          line.number,
          absl::StrCat(Quote(line.text), " is not ",
                       format == kTensorRt
                           ? "`NAME: SCALE`, with the scale in hexadecimal"
                           : "`NAME RANGE`"));
    }
    mentions.all.push_back({std::string(name), name, Mention::kLine,
                            line.number, HolderKind::kValue, 1});
  }
  return mentions;
}

// Takes a bare or quoted name from the front of `rest`.
std::optional<Mention> TakeItem(std::string_view& rest) {
  Mention item;
  const std::string_view start = rest;
  if (absl::ConsumePrefix(&rest, "\"")) {
    if (!file::TakeQuoted(rest, item.name)) return std::nullopt;
    item.source = start.substr(0, start.size() - rest.size());
    item.syntax = Mention::kQuoted;
  } else if (absl::ConsumePrefix(&rest, "'")) {
    item.name = item.source = rest.substr(0, rest.find('\''));
    item.syntax = Mention::kSingleQuoted;
    rest.remove_prefix(item.source.size());
    if (!absl::ConsumePrefix(&rest, "'")) return std::nullopt;
  } else {
    item.name = item.source =
        file::TrimBlanks(rest.substr(0, rest.find_first_of(kDelimiters)));
    item.syntax = Mention::kListItem;
    rest.remove_prefix(item.source.size());
  }
  return item;
}

// The names in text such as `"a", "b",`. None unless it is surely that, for a
// name that the map does not know may hold delimiters.
std::vector<Mention> SplitItems(std::string_view text, IsName is_name,
                                bool knows_every_name) {
  std::vector<Mention> items;
  bool has_stranger = false;
  bool has_name = false;
  for (std::string_view rest = text; !rest.empty();
       rest = file::TrimBlanks(rest)) {
    std::optional<Mention> item = TakeItem(rest);
    const std::string_view gap =
        rest.substr(0, rest.find_first_of(kDelimiters));
    if (!item.has_value() || !file::TrimBlanks(gap).empty()) return {};
    rest.remove_prefix(std::min(gap.size() + 1, rest.size()));
    if (item->name.empty()) continue;
    const bool is_known =
        is_name(item->name) || item->syntax != Mention::kListItem;
    has_name |= is_known;
    has_stranger |= !is_known;
    items.push_back(*std::move(item));
  }
  const bool is_sure =
      !has_stranger ||
      (has_name && (knows_every_name || absl::StrContains(text, ", ")));
  return is_sure ? items : std::vector<Mention>();
}

// `text` is what follows "- ", without a comment.
std::optional<Mention> YamlItem(std::string_view text, IsName is_name) {
  Mention item = {std::string(text), text, Mention::kYaml, 0, std::nullopt, 0};
  if (is_name(text)) return item;
  if (absl::StartsWith(text, "\"")) {
    file::JsonCursor json(text);
    item.name = json.ReadString().text;
    return json.Finish().ok() ? std::optional(item) : std::nullopt;
  }
  if (absl::ConsumePrefix(&text, "'")) {
    if (!absl::ConsumeSuffix(&text, "'")) return std::nullopt;
    item.name = absl::StrReplaceAll(text, {{"''", "'"}});
  }
  return item;
}

Mentions ReadList(absl::Span<const Line> lines, IsName is_name,
                  bool knows_every_name) {
  Mentions mentions = {kList, {}};
  for (const Line& line : lines) {
    std::string_view name =
        is_name(line.text) ? line.text : file::TrimBlanks(line.text);
    std::vector<Mention> items;
    if (!is_name(name)) {
      if (file::IsComment(name, "#")) continue;
      const bool is_item = absl::ConsumePrefix(&name, "- ");
      name = file::TrimBlanks(name);
      std::optional<Mention> item;
      // A quoted name may hold what looks like a comment.
      if (is_item && absl::StrContains("'\"", name.substr(0, 1))) {
        item = YamlItem(name, is_name);
      }
      if (!item.has_value()) {
        name = file::TrimBlanks(name.substr(0, name.find(" #")));
      }
      if (!item.has_value() && is_item) item = YamlItem(name, is_name);
      if (item.has_value()) items.push_back(*std::move(item));
      // The key above a list of YAML.
      if (!is_item && !is_name(name) &&
          (absl::EndsWith(name, ":") || name == "---")) {
        continue;
      }
    }
    if (items.empty() && !is_name(name)) {
      items = SplitItems(name, is_name, knows_every_name);
    }
    if (items.empty()) {
      items.push_back(
          {std::string(name), name, Mention::kLine, 0, std::nullopt, 0});
    }
    for (Mention& item : items) {
      item.line = line.number;
      mentions.all.push_back(std::move(item));
    }
  }
  return mentions;
}

// Read as a list, it would keep the names in its other entries.
absl::Status CheckIsNoConfiguration(absl::Span<const Line> lines,
                                    IsName is_name) {
  static constexpr LazyRE2 kEntry = {R"([\w-]+: +[^\s#].*)"};
  const auto is_item = [](const Line& line) {
    return absl::StartsWith(file::TrimBlanks(line.text), "- ");
  };
  if (std::none_of(lines.begin(), lines.end(), is_item)) {
    return absl::OkStatus();
  }
  for (const Line& line : lines) {
    const std::string_view text = file::TrimBlanks(line.text);
    if (is_item(line) || is_name(text) || !RE2::FullMatch(text, *kEntry)) {
      continue;
    }
    return file::ErrorAt(line.number,
                         Say(Quote(text),
                             " makes this a configuration, and no plain "
                             "list; say where the names stand, with ",
                             CiteOption("key", "KEY")));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Mentions> FindLineMentions(std::string_view text,
                                          std::string_view format,
                                          IsName is_name,
                                          bool knows_every_name) {
  NK_RETURN_IF_ERROR(file::CheckLineCount(text));
  const std::vector<Line> filled = FilledLines(text, is_name);
  absl::Span<const Line> lines = filled;
  if (format == kList || lines.empty()) {
    return ReadList(lines, is_name, knows_every_name);
  }

  const std::string_view first = file::TrimBlanks(lines.front().text);
  const absl::Span<const Line> others = lines.subspan(1);
  const bool others_have_scales =
      std::all_of(others.begin(), others.end(), HasWholeScale);
  // The oldest caches start with a bare "1".
  const bool has_header =
      (absl::StartsWith(first, "TRT-") && !is_name(first) &&
       !HasWholeScale(lines.front())) ||
      (first == "1" && !others.empty() && others_have_scales);
  if (format == kTensorRt ||
      (format.empty() &&
       (has_header || (others_have_scales && HasWholeScale(lines.front()))))) {
    return ReadTable(has_header ? others : lines, kTensorRt, is_name);
  }
  const auto has_range = [&](const Line& line) {
    return !NameBeforeRange(line.text).empty() &&
           !is_name(file::TrimBlanks(line.text));
  };
  if (format == kOnnxRuntime ||
      std::all_of(lines.begin(), lines.end(), has_range)) {
    return ReadTable(lines, kOnnxRuntime, is_name);
  }
  NK_RETURN_IF_ERROR(CheckIsNoConfiguration(lines, is_name));
  return ReadList(lines, is_name, knows_every_name);
}

}  // namespace namekeep::name_files
