#include "namekeep/converters/names/remap.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/converters/names/side_files/further_mentions.h"
#include "namekeep/converters/names/side_files/name_outcomes.h"
#include "namekeep/converters/names/side_files/side_file.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/text_file.h"

namespace namekeep {
namespace {

using name_files::Mention;
using name_files::NameOutcome;
using name_files::NameOutcomes;

class Remapper {
 public:
  Remapper(const StoredMap& map, const NameOutcomes& outcomes,
           const name_files::SideFile& file)
      : map_(map), outcomes_(outcomes), file_(file) {}

  absl::StatusOr<RemapResult> Run(const RemapOptions& options) && {
    list_kind_ = options.kind.has_value() ? options.kind : InferListKind();
    std::vector<name_files::Edit> edits;
    std::vector<NameOutcome> outcomes;
    for (const Mention& mention : mentions_) {
      NK_ASSIGN_OR_RETURN(outcomes.emplace_back(), OutcomeOf(mention));
      if (mention.table != 0 && outcomes.back().loss == nullptr) {
        spoken_for_.try_emplace({mention.table, outcomes.back().new_name},
                                &mention);
      }
    }
    for (size_t i = 0; i < mentions_.size(); ++i) {
      const Mention& mention = mentions_[i];
      const NameOutcome& outcome = outcomes[i];
      if (const Mention* other = OtherEntryFor(mention, outcome);
          other != nullptr || outcome.kind == NameOutcome::kGone) {
        NK_RETURN_IF_ERROR(LeaveLost(mention, *outcome.loss, other));
        continue;
      }
      const bool changes = outcome.kind == NameOutcome::kChanges;
      NK_RETURN_IF_ERROR(
          Claim(mention, changes ? outcome.new_name : mention.name));
      if (changes) {
        edits.push_back({&mention, std::string(outcome.new_name)});
        result_.renames.push_back(
            {mention.line, mention.name, edits.back().text});
      } else {
        Leave(mention, outcome);
      }
    }
    if (options.keys.empty()) {
      NK_RETURN_IF_ERROR(CheckThatModelIsEvident(edits));
    }
    NK_ASSIGN_OR_RETURN(
        const name_files::Carried carried,
        CarryFurtherMentions(file_.mentions(), map_, outcomes_, options));
    edits.insert(edits.end(), carried.edits.begin(), carried.edits.end());
    result_.renames.insert(result_.renames.end(), carried.renames.begin(),
                           carried.renames.end());
    NK_RETURN_IF_ERROR(CheckThatMapFits());
    if (options.strict) NK_RETURN_IF_ERROR(CheckThatAllIsPlaced());
    NK_ASSIGN_OR_RETURN(result_.bytes, file_.With(std::move(edits)));
    result_.format = file_.mentions().format;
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
    if (mention.is_pattern) {
      absl::StatusOr<NameOutcome> outcome = outcomes_.OfPattern(mention.name);
      return outcome.ok() ? outcome
                          : file::ErrorAt(mention.line, outcome.status());
    }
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
           Say(both, "; took the list for one of ",
               renames_nodes ? "nodes" : "values",
               ", since the map renames only those (see ", CiteOption("kind"),
               ")"));
    }
    return renames_nodes ? node : value;
  }

  // Names that were merged stand for one tensor, which a table lists once.
  const Mention* OtherEntryFor(const Mention& mention, NameOutcome outcome) {
    if (mention.table == 0 || outcome.loss == nullptr ||
        outcome.kind != NameOutcome::kChanges) {
      return nullptr;
    }
    const Mention* first =
        spoken_for_.try_emplace({mention.table, outcome.new_name}, &mention)
            .first->second;
    return first->name != mention.name ? first : nullptr;
  }

  absl::Status LeaveLost(const Mention& mention, const StoredLoss& loss,
                         const Mention* other) {
    const std::string what = absl::StrCat(
        Quote(mention.name),
        other != nullptr ? absl::StrCat(" was merged with ", Quote(other->name),
                                        ", which has an entry too")
        : loss.pass.empty() ? " was erased"
                            : " was erased by the pass " + Quote(loss.pass));
    if (loss.reused || loss.merged_into == mention.name) {
      return file::ErrorAt(
          mention.line,
          absl::StrCat(what, ", and another ", HolderKindName(loss.kind),
                       " now has that name; remove the entry"));
    }
    Warn(mention, other != nullptr ? "merged" : "not-placed",
         what + "; left as it is");
    if (other != nullptr) result_.diagnostics.back().severity = Severity::kNote;
    return Claim(mention, mention.name);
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
    UserMessage why = " is not in the map";
    if (outcome.kind == NameOutcome::kSplits) {
      why = " had several holders, which the map tells apart";
    } else if (outcomes_.Knows(mention.name)) {
      why = " is in the map only as another kind of name (see " +
            CiteOption("kind") + ")";
    } else if (outcomes_.IsNewName(mention.name)) {
      why = " is not in the map, except as a new name";
    }
    Warn(mention, "not-placed",
         Say(Quote(mention.name), why, "; left as it is"));
  }

  void Warn(const Mention& mention, std::string_view code,
            const UserMessage& what) {
    Diagnostic& warning = result_.diagnostics.emplace_back();
    warning.severity = Severity::kWarning;
    warning.code = code;
    warning.name = mention.name;
    warning.SetMessage(Say(PlaceOf(mention), what));
  }

  absl::Status CheckThatMapFits() const {
    const auto is_known = [&](const Mention& mention) {
      return outcomes_.Knows(mention.name);
    };
    if ((!map_.origin.has_value() && map_.renames.empty()) ||
        mentions_.empty() || result_.renames.size() + result_.unchanged > 0 ||
        std::any_of(mentions_.begin(), mentions_.end(), is_known)) {
      return absl::OkStatus();
    }
    const std::string& first = mentions_.front().name;
    return NotFound("the map knows none of these names, such as ", Quote(first),
                    outcomes_.IsNewName(first)
                        ? "; the file has the new names already, "
                          "and " +
                              CiteOption("reverse") + " turns the map round"
                        : ", so it is for another model or file");
  }

  // Two models of one configuration may use one name for different things.
  absl::Status CheckThatModelIsEvident(
      absl::Span<const name_files::Edit> edits) const {
    const auto& models = file_.mentions().models;
    const bool is_of_one_model =
        map_.origin.has_value() && map_.members.empty();
    if (models.empty() ||
        !(file_.mentions().format == name_files::kTriton ? map_.members.empty()
                                                         : is_of_one_model)) {
      return absl::OkStatus();
    }
    for (const auto& [mention, new_name] : edits) {
      const Mention* first = edits.front().mention;
      const std::string& key = models[first->model].key;
      const std::string& other = models[mention->model].key;
      if (key == other) continue;
      return InvalidArgument(
          "the map has names of both ", Quote(key), " (line ", first->line,
          ") and ", Quote(other), " (line ", mention->line,
          "); say which of them it is for, with ", CiteOption("key", "NAME"));
    }
    return absl::OkStatus();
  }

  absl::Status CheckThatAllIsPlaced() const {
    const auto count = std::count_if(
        result_.diagnostics.begin(), result_.diagnostics.end(),
        [](const Diagnostic& each) { return each.code == "not-placed"; });
    for (const Diagnostic& each : result_.diagnostics) {
      if (each.code != "not-placed") continue;
      UserMessage first = absl::StripSuffix(each.message, "; left as it is");
      first.remedies = each.remedies;
      return NotFound(first,
                      count > 1 ? absl::StrCat(", and ", count - 1,
                                               " more cannot be placed")
                                : "",
                      "; without ", CiteOption("strict"),
                      " such an entry is left as it is");
    }
    return absl::OkStatus();
  }

  const StoredMap& map_;
  const NameOutcomes& outcomes_;
  const name_files::SideFile& file_;
  absl::Span<const Mention> mentions_ = file_.mentions().all;
  std::optional<HolderKind> list_kind_;
  bool has_assumed_kind_ = false;
  absl::flat_hash_map<std::pair<int, std::string_view>, const Mention*> claims_;
  // By table and new name, the entry that is to have it.
  absl::flat_hash_map<std::pair<int, std::string_view>, const Mention*>
      spoken_for_;
  RemapResult result_;
};

}  // namespace

std::vector<std::string> SideFileFormats() {
  return {name_files::kFormats.begin(), name_files::kFormats.end()};
}

absl::StatusOr<RemapResult> Remap(std::string_view bytes, const StoredMap& map,
                                  const RemapOptions& options) {
  const StoredMap reversed = options.reverse ? Reversed(map) : StoredMap();
  const StoredMap& forward = options.reverse ? reversed : map;
  const NameOutcomes outcomes(
      forward, /*for_nodes_too=*/options.kind == HolderKind::kNode);
  name_files::SideFile file;
  NK_RETURN_IF_ERROR(file.Read(
      bytes, {options.format, options.keys},
      [&](std::string_view name) { return outcomes.Knows(name); },
      map.origin.has_value()));
  return Remapper(forward, outcomes, file).Run(options);
}

}  // namespace namekeep
