#include "namekeep/converters/names/side_files/side_file.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "namekeep/converters/names/side_files/config_mentions.h"
#include "namekeep/converters/names/side_files/json_mentions.h"
#include "namekeep/converters/names/side_files/line_mentions.h"
#include "namekeep/converters/names/side_files/spelling.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/text_file.h"
#include "namekeep/support/text/unicode.h"
#include "re2/re2.h"

namespace namekeep::name_files {
namespace {

// By a sign that even a damaged one has, lest it pass for a list of names.
bool LooksLikeTriton(std::string_view text) {
  constexpr size_t kSampleBytes = size_t{1} << 16;
  const RE2 sign(
      R"((?:^|[\s"\xA0])(?:(?:in|out)put\s*:?\s*(?:\[\s*(?:#[^\r\n]*\s*)*)?[{<]|)"
      R"re(platform[ \t]*:[ \t]*"(?:onnxruntime_onnx|ensemble)"|ensemble_scheduling\s*:?\s*\{))re",
      RE2::Latin1);
  return RE2::PartialMatch(text.substr(0, kSampleBytes), sign);
}

bool LooksLikeGenAi(std::string_view text) {
  bool found = false;
  file::JsonCursor json(text);
  const auto for_members =
      [&](absl::FunctionRef<void(std::string_view)> visit) {
        if (json.Peek() != '{') return;
        json.ForEachMember(
            [&](const file::JsonString& key) { visit(key.text); });
      };
  for_members([&](std::string_view outer) {
    if (outer != "model") return;
    for_members([&](std::string_view part) { found |= part == "decoder"; });
    json.Stop();
  });
  return found;
}

absl::StatusOr<Mentions> FindMentions(
    std::string_view text, const SideFileOptions& options,
    absl::FunctionRef<bool(std::string_view)> is_name, bool knows_every_name) {
  // The result keeps this view, and outlives `options`.
  std::string_view format;
  for (const std::string_view each : kFormats) {
    if (each == options.format) format = each;
  }
  std::string_view rest = text;
  const bool is_json =
      file::StartsLikeJson(text) && !is_name(file::TakeLine(rest));
  const auto& keys = options.keys;
  // A path with dots is no model's key.
  const bool has_path = std::any_of(
      keys.begin(), keys.end(),
      [](const std::string& key) { return absl::StrContains(key, '.'); });
  if (format.empty() && is_json && !has_path && LooksLikeGenAi(text)) {
    format = kGenAi;
  }
  if (format.empty() && !is_json && LooksLikeTriton(text) &&
      (keys.empty() || absl::StrContains(text, "ensemble_scheduling"))) {
    format = kTriton;
  }
  if (format.empty() && !keys.empty()) format = is_json ? kJson : kYaml;
  if (format == kTriton) {
    NK_ASSIGN_OR_RETURN(const ConfigNode root, ParseProtoTree(text));
    return FindTritonMentions(root, keys);
  }
  if (format == kGenAi) {
    NK_ASSIGN_OR_RETURN(const ConfigNode root, ParseJsonTree(text));
    return FindGenAiMentions(root, keys);
  }
  if ((format == kJson || format == kYaml) == keys.empty()) {
    return InvalidArgument(
        keys.empty()
            ? "say where the names stand, with " + CiteOption("key", "KEY")
            : CiteOption("key") + " is only for a configuration");
  }
  if (!keys.empty()) {
    NK_ASSIGN_OR_RETURN(const ConfigNode root, format == kJson
                                                   ? ParseJsonTree(text)
                                                   : ParseYamlTree(text));
    return FindMentionsAtKeys(root, keys, format);
  }
  if (format == kAimet || (is_json && format != kTensorRt)) {
    return FindJsonMentions(text, format);
  }
  return FindLineMentions(text, format, is_name, knows_every_name);
}

}  // namespace

std::string PlaceOf(const Mention& mention) {
  return absl::StrCat(mention.syntax == Mention::kBinary ? "entry " : "line ",
                      mention.line, ": ");
}

std::string NameOfLayer(std::string_view pattern, int layer) {
  return absl::StrReplaceAll(pattern, {{"%d", absl::StrCat(layer)}});
}

absl::Status SideFile::Read(std::string_view bytes,
                            const SideFileOptions& options,
                            absl::FunctionRef<bool(std::string_view)> is_name,
                            bool knows_every_name) {
  const std::vector<std::string> formats = SideFileFormats();
  if (!options.format.empty() &&
      std::count(formats.begin(), formats.end(), options.format) == 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown format ", Quote(options.format),
                     "; the formats are: ", absl::StrJoin(formats, ", ")));
  }
  bytes_ = bytes;
  if (StartsLikeFlatTable(bytes) && options.keys.empty() &&
      (options.format.empty() || options.format == kOnnxRuntime)) {
    NK_ASSIGN_OR_RETURN(flat_entries_, ReadFlatTable(bytes));
    mentions_.format = kOnnxRuntime;
    for (const FlatEntry& entry : flat_entries_) {
      mentions_.all.push_back({entry.key, "", Mention::kBinary,
                               mentions_.all.size() + 1, HolderKind::kValue,
                               1});
    }
    return absl::OkStatus();
  }
  NK_ASSIGN_OR_RETURN(text_, file::AsUtf8(bytes, storage_));
  NK_ASSIGN_OR_RETURN(mentions_,
                      FindMentions(text_, options, is_name, knows_every_name));
  std::vector<Mention>& all = mentions_.all;
  const auto by_place = [](const Mention& a, const Mention& b) {
    return std::less<>()(a.source.data(), b.source.data());
  };
  // A configuration's were found place by place, and two keys may find one.
  if (!std::is_sorted(all.begin(), all.end(), by_place)) {
    std::sort(all.begin(), all.end(), by_place);
  }
  all.erase(std::unique(all.begin(), all.end(), std::not_fn(by_place)),
            all.end());
  for (const Mention& mention : all) {
    if (mention.syntax == Mention::kJson ||
        !absl::StrContains(mention.name, '\0')) {
      continue;
    }
    return file::ErrorAt(
        mention.line,
        Quote(mention.name) + " has a NUL; only text is read, best as UTF-8");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> SideFile::With(std::vector<Edit> edits) const {
  if (edits.empty()) return std::string(bytes_);
  if (!flat_entries_.empty()) {
    std::vector<FlatEntry> entries = flat_entries_;
    for (const Edit& edit : edits) {
      entries[edit.mention->line - 1].key = edit.text;
    }
    return WriteFlatTable(entries);
  }
  std::sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) {
    return std::less<>()(a.mention->source.data(), b.mention->source.data());
  });
  std::string text;
  size_t copied = 0;
  for (const auto& [mention, name] : edits) {
    NK_ASSIGN_OR_RETURN(const std::string spelled, Spell(*mention, name));
    const auto offset =
        static_cast<size_t>(mention->source.data() - text_.data());
    absl::StrAppend(&text, text_.substr(copied, offset - copied), spelled);
    copied = offset + mention->source.size();
  }
  std::string_view marked = bytes_;
  return file::Encode(text.append(text_.substr(copied)),
                      file::TakeByteOrderMark(marked));
}

}  // namespace namekeep::name_files
