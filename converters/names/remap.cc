#include "namekeep/converters/names/remap.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/converters/names/json_mentions.h"
#include "namekeep/converters/names/line_mentions.h"
#include "namekeep/converters/names/mentions.h"
#include "namekeep/converters/names/name_outcomes.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_cursor.h"
#include "namekeep/support/text/json_writer.h"
#include "namekeep/support/text/text_file.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep {
namespace {

using name_files::Mention;
using name_files::NameOutcome;
using name_files::NameOutcomes;

absl::StatusOr<name_files::Mentions> FindMentions(std::string_view text,
                                                  std::string_view format,
                                                  const NameOutcomes& outcomes,
                                                  bool is_recorded) {
  const auto is_name = [&](std::string_view name) {
    return outcomes.Knows(name);
  };
  std::string_view rest = text;
  const bool is_json =
      file::StartsLikeJson(text) && !is_name(file::TakeLine(rest));
  if (format == name_files::kAimet ||
      (is_json && format != name_files::kTensorRt)) {
    return name_files::FindJsonMentions(text, format);
  }
  return name_files::FindLineMentions(text, format, is_name, is_recorded);
}

// Whether any version of YAML reads it as that very string.
bool IsPlainYaml(std::string_view name) {
  const auto is_safe = [](unsigned char c) {
    return absl::ascii_isalnum(c) ||
           absl::StrContains("_/.:- ", static_cast<char>(c));
  };
  return !name.empty() &&
         (absl::ascii_isalpha(name.front()) || name.front() == '_' ||
          name.front() == '/') &&
         name.back() != ':' && name.back() != ' ' &&
         !absl::StrContains(name, ": ") &&
         std::all_of(name.begin(), name.end(), is_safe) &&
         !absl::StrContains(
             " null true false yes no on off y n ",
             absl::StrCat(" ", absl::AsciiStrToLower(name), " "));
}

std::string SpellYaml(std::string_view name, std::string_view old_source) {
  const bool was_quoted =
      absl::StartsWith(old_source, "'") || absl::StartsWith(old_source, "\"");
  if (!was_quoted && IsPlainYaml(name)) return std::string(name);
  // YAML knows no surrogate pairs, so all but ASCII stands as it is.
  std::string quoted;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    quoted +=
        byte >= 0x80
            ? std::string(1, c)
            : std::string(absl::StripSuffix(
                  absl::StripPrefix(file::JsonQuote({&c, 1}), "\""), "\""));
  }
  return absl::StartsWith(old_source, "'") && quoted == name
             ? absl::StrCat("'", absl::StrReplaceAll(name, {{"'", "''"}}), "'")
             : absl::StrCat("\"", quoted, "\"");
}

absl::StatusOr<std::string> Spell(const Mention& mention,
                                  std::string_view name) {
  const auto refuse = [&](std::string_view why) {
    return file::ErrorAt(mention.line,
                         absl::StrCat("this file cannot hold the new name ",
                                      Quote(name), ", which ", why));
  };
  if (mention.syntax == Mention::kJson || mention.syntax == Mention::kYaml) {
    if (!internal::IsUtf8(name)) return refuse("is not UTF-8");
    return mention.syntax == Mention::kJson ? file::JsonQuote(name)
                                            : SpellYaml(name, mention.source);
  }
  if (name.find_first_of(std::string_view("\r\n\0", 3)) !=
      std::string_view::npos) {
    return refuse("has a line break or a NUL");
  }
  if (mention.syntax == Mention::kSingleQuoted &&
      name.find_first_of("'\\") != std::string_view::npos) {
    return refuse("has a quote or a backslash");
  }
  if (mention.syntax == Mention::kQuoted ||
      (mention.syntax == Mention::kListItem &&
       name.find_first_of(",;\t\"") != std::string_view::npos)) {
    return absl::StrCat("\"", absl::StrReplaceAll(name, {{"\"", "\"\""}}),
                        "\"");
  }
  return std::string(name);
}

class Remapper {
 public:
  Remapper(const StoredMap& map, const NameOutcomes& outcomes,
           absl::Span<const Mention> mentions)
      : map_(map), outcomes_(outcomes), mentions_(mentions) {}

  absl::StatusOr<RemapResult> Run(std::string_view text,
                                  std::optional<HolderKind> list_kind) && {
    list_kind_ = list_kind.has_value() ? list_kind : InferListKind();
    size_t copied = 0;
    for (const Mention& mention : mentions_) {
      NK_ASSIGN_OR_RETURN(const NameOutcome outcome, OutcomeOf(mention));
      if (mention.syntax != Mention::kJson &&
          absl::StrContains(mention.name, '\0')) {
        return file::ErrorAt(
            mention.line, Quote(mention.name) +
                              " has a NUL; only text is read, best as UTF-8");
      }
      const bool changes = outcome.kind == NameOutcome::kChanges;
      NK_RETURN_IF_ERROR(
          Claim(mention, changes ? outcome.new_name : mention.name));
      if (!changes) {
        Leave(mention, outcome);
        continue;
      }
      NK_ASSIGN_OR_RETURN(const std::string spelled,
                          Spell(mention, outcome.new_name));
      const auto offset =
          static_cast<size_t>(mention.source.data() - text.data());
      absl::StrAppend(&result_.bytes, text.substr(copied, offset - copied),
                      spelled);
      copied = offset + mention.source.size();
      result_.renames.push_back(
          {mention.line, mention.name, std::string(outcome.new_name)});
    }
    result_.bytes += text.substr(copied);
    NK_RETURN_IF_ERROR(CheckThatMapFits());
    return std::move(result_);
  }

 private:
  bool IsKnown(HolderKind kind, const Mention& mention) const {
    return outcomes_.Of(kind, mention.name).kind != NameOutcome::kUnknown;
  }

  // By the names that only values have, or only nodes.
  std::optional<HolderKind> InferListKind() const {
    bool has_values = false;
    bool has_nodes = false;
    for (const Mention& mention : mentions_) {
      const bool is_value = IsKnown(HolderKind::kValue, mention);
      const bool is_node = IsKnown(HolderKind::kNode, mention);
      has_values |= is_value && !is_node;
      has_nodes |= is_node && !is_value;
    }
    if (has_values == has_nodes) return std::nullopt;
    return has_values ? HolderKind::kValue : HolderKind::kNode;
  }

  absl::StatusOr<NameOutcome> OutcomeOf(const Mention& mention) {
    if (const auto kind =
            mention.kind.has_value() ? mention.kind : list_kind_) {
      return outcomes_.Of(*kind, mention.name);
    }
    const NameOutcome value = outcomes_.Of(HolderKind::kValue, mention.name);
    const NameOutcome node = outcomes_.Of(HolderKind::kNode, mention.name);
    if (node.kind == NameOutcome::kUnknown ||
        (node.kind == value.kind && node.new_name == value.new_name)) {
      return value;
    }
    if (value.kind == NameOutcome::kUnknown) return node;
    const std::string both =
        Quote(mention.name) + " is the name of a value and of a node";
    const bool renames_nodes = outcomes_.RenamesAny(HolderKind::kNode);
    if (renames_nodes == outcomes_.RenamesAny(HolderKind::kValue)) {
      return file::ErrorAt(
          mention.line, both +
                            ", which the map treats differently; say which the "
                            "list holds, with " +
                            CiteOption("kind", "value") + " or " +
                            CiteOption("kind", "node"));
    }
    if (!std::exchange(has_assumed_kind_, true)) {
      Warn(mention, "assumed-kind",
           absl::StrCat(both, "; took the list for one of ",
                        renames_nodes ? "nodes" : "values",
                        ", since the map renames only those (see ",
                        CiteOption("kind"), ")"));
    }
    return renames_nodes ? node : value;
  }

  // A reader of the table would silently keep only one of two such entries.
  absl::Status Claim(const Mention& mention, std::string_view name) {
    if (mention.table == 0) return absl::OkStatus();
    const Mention& first =
        *claims_.try_emplace(std::pair(mention.table, name), &mention)
             .first->second;
    if (first.name == mention.name) return absl::OkStatus();
    return file::ErrorAt(
        mention.line, absl::StrCat("the entries ", Quote(first.name), " (line ",
                                   first.line, ") and ", Quote(mention.name),
                                   " would both be called ", Quote(name)));
  }

  void Leave(const Mention& mention, NameOutcome outcome) {
    if (outcome.kind == NameOutcome::kStays) {
      ++result_.unchanged;
      return;
    }
    std::string why = " is not in the map";
    if (outcome.kind == NameOutcome::kSplits) {
      why = " had several holders, which the map tells apart";
    } else if (outcomes_.Knows(mention.name)) {
      why = " is in the map only as another kind of name (see " +
            CiteOption("kind") + ")";
    } else if (outcomes_.IsNewName(mention.name)) {
      why = " is not in the map, except as a new name";
    }
    Warn(mention, "not-placed",
         absl::StrCat(Quote(mention.name), why, "; left as it is"));
  }

  void Warn(const Mention& mention, std::string_view code,
            std::string_view what) {
    Diagnostic& warning = result_.diagnostics.emplace_back();
    warning.severity = Severity::kWarning;
    warning.code = code;
    warning.name = mention.name;
    warning.message = absl::StrCat("line ", mention.line, ": ", what);
  }

  absl::Status CheckThatMapFits() const {
    const auto is_known = [&](const Mention& mention) {
      return outcomes_.Knows(mention.name);
    };
    if ((!map_.origin.has_value() && map_.renames.empty()) ||
        mentions_.empty() ||
        std::any_of(mentions_.begin(), mentions_.end(), is_known)) {
      return absl::OkStatus();
    }
    const std::string& first = mentions_.front().name;
    return absl::NotFoundError(absl::StrCat(
        "the map knows none of these names, such as ", Quote(first),
        outcomes_.IsNewName(first)
            ? "; the file has the new names already, "
              "and " +
                  CiteOption("reverse") + " turns the map round"
            : ", so it is for another model or file"));
  }

  const StoredMap& map_;
  const NameOutcomes& outcomes_;
  absl::Span<const Mention> mentions_;
  std::optional<HolderKind> list_kind_;
  bool has_assumed_kind_ = false;
  absl::flat_hash_map<std::pair<int, std::string_view>, const Mention*> claims_;
  RemapResult result_;
};

}  // namespace

std::vector<std::string> SideFileFormats() {
  return {std::string(name_files::kTensorRt), std::string(name_files::kAimet),
          std::string(name_files::kOnnxRuntime),
          std::string(name_files::kList)};
}

absl::StatusOr<RemapResult> Remap(std::string_view bytes, const StoredMap& map,
                                  const RemapOptions& options) {
  const std::vector<std::string> formats = SideFileFormats();
  if (!options.format.empty() &&
      std::count(formats.begin(), formats.end(), options.format) == 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown format ", Quote(options.format),
                     "; the formats are: ", absl::StrJoin(formats, ", ")));
  }
  std::string storage;
  NK_ASSIGN_OR_RETURN(const std::string_view text,
                      file::AsUtf8(bytes, storage));
  const StoredMap reversed = options.reverse ? Reversed(map) : StoredMap();
  const StoredMap& forward = options.reverse ? reversed : map;
  const NameOutcomes outcomes(
      forward, /*for_nodes_too=*/options.kind == HolderKind::kNode);
  NK_ASSIGN_OR_RETURN(
      const name_files::Mentions mentions,
      FindMentions(text, options.format, outcomes, map.origin.has_value()));
  NK_ASSIGN_OR_RETURN(
      RemapResult result,
      Remapper(forward, outcomes, mentions.all).Run(text, options.kind));
  NK_ASSIGN_OR_RETURN(
      result.bytes, file::Encode(result.bytes, file::TakeByteOrderMark(bytes)));
  result.format = mentions.format;
  return result;
}

}  // namespace namekeep
