#include "namekeep/converters/names/side_files/further_mentions.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "namekeep/converters/names/side_files/other_strings.h"
#include "namekeep/converters/names/side_files/spelling.h"
#include "namekeep/converters/names/side_files/whole_words.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/json_writer.h"
#include "namekeep/support/text/text_file.h"

namespace namekeep::name_files {
namespace {

// How far into `path` the closest of `places` reaches; 0 if none is in it.
size_t ReachOf(absl::Span<const std::string> places, std::string_view path) {
  const std::string dotted = absl::StrCat(".", path, ".");
  size_t reach = 0;
  for (const std::string& place : places) {
    const size_t at = dotted.rfind(absl::StrCat(".", place, "."));
    if (place == "*") reach = std::max<size_t>(reach, 1);
    if (at != std::string::npos) reach = std::max(reach, at + place.size() + 2);
  }
  return reach;
}

bool IsRenamed(const NameOutcome& outcome) {
  return outcome.kind == NameOutcome::kChanges ||
         outcome.kind == NameOutcome::kSplits;
}

// One whose new names fit no pattern counts as split.
NameOutcome OutcomeOfPattern(const NameOutcomes& outcomes,
                             const std::string& pattern) {
  return outcomes.OfPattern(pattern).value_or(
      NameOutcome{NameOutcome::kSplits, ""});
}

NameOutcome OutcomeOf(const NameOutcomes& outcomes, const Mention& name) {
  return name.is_pattern ? OutcomeOfPattern(outcomes, name.name)
                         : outcomes.Of(HolderKind::kValue, name.name);
}

class Carrier {
 public:
  Carrier(const Mentions& mentions, const StoredMap& map,
          const NameOutcomes& outcomes, const RemapOptions& options)
      : mentions_(mentions),
        map_(map),
        outcomes_(outcomes),
        options_(options) {}

  absl::StatusOr<Carried> Run() && {
    for (const Mentions::Other& other : mentions_.others) {
      NK_RETURN_IF_ERROR(Consider(other));
    }
    for (const Mentions::Default& assumed : mentions_.defaults) {
      NK_RETURN_IF_ERROR(Consider(assumed));
    }
    if (undecided_count_ > 0) return Undecided();
    for (const auto& [brace, object] : additions_) {
      carried_.edits.push_back({object.opening, object.Text()});
    }
    return std::move(carried_);
  }

 private:
  struct Word {
    std::string_view text;
    NameOutcome outcome;
  };

  // What goes at the start of one object of JSON.
  struct Additions {
    std::string Text() const;

    const Mention* opening = nullptr;
    bool is_empty = false;
    // By the new object that holds them; under the empty key if there is none.
    std::map<std::string_view, std::vector<std::string>> members;
  };

  // Whether to carry what stands at `path`. Else it is left, or noted.
  bool Carries(const std::string& path, size_t line, std::string_view what) {
    constexpr size_t kMostListed = 10;
    const size_t carry = ReachOf(options_.carried, path);
    const size_t leave = ReachOf(options_.left, path);
    if (carry == leave && undecided_count_++ < kMostListed) {
      absl::StrAppend(&undecided_, "\n  line ", line, ", at ", Escape(path),
                      ": ", what);
    }
    if (carry == leave && undecided_count_ == kMostListed + 1) {
      undecided_ += "\n  and more";
    }
    return carry > leave;
  }

  absl::Status Undecided() const {
    return FailedPrecondition(
        "the configuration may still refer to names that the map changes:",
        undecided_, "\n  for each place, give ", CiteOption("carry", "PLACE"),
        " or ", CiteOption("leave", "PLACE"),
        "; a place is such a path, any keys in it, or * for all");
  }

  absl::Status Note(size_t line, const Word& word) {
    if (word.outcome.kind == NameOutcome::kSplits) {
      return file::ErrorAt(
          line, Quote(word.text) +
                    " cannot be carried: the map gives it no one new name");
    }
    carried_.renames.push_back(
        {line, std::string(word.text), std::string(word.outcome.new_name)});
    return absl::OkStatus();
  }

  NameOutcome OutcomeOfWhole(const std::string& text) const {
    return mentions_.format == kGenAi && absl::StrContains(text, "%d")
               ? OutcomeOfPattern(outcomes_, text)
               : outcomes_.OfAny(text);
  }

  std::vector<Word> RenamedWordsIn(const Mentions::Other& other) {
    const std::string& text = other.text.name;
    const NameOutcome whole = OutcomeOfWhole(text);
    if (IsRenamed(whole)) return {{text, whole}};
    if (whole.kind == NameOutcome::kStays || other.is_key) return {};
    if (!words_.has_value()) words_.emplace(outcomes_.Names());
    std::vector<Word> renamed;
    for (const std::string_view word : words_->In(text)) {
      const NameOutcome outcome = outcomes_.OfAny(word);
      if (IsRenamed(outcome)) renamed.push_back({word, outcome});
    }
    return renamed;
  }

  absl::Status Consider(const Mentions::Other& other) {
    const std::vector<Word> words = RenamedWordsIn(other);
    const std::string_view text = other.text.name;
    if (words.empty()) return absl::OkStatus();
    std::vector<std::string> quoted;
    for (const Word& word : absl::MakeConstSpan(words).subspan(0, 5)) {
      quoted.push_back(Quote(word.text));
    }
    if (!Carries(PathOf(mentions_, other), other.text.line,
                 absl::StrJoin(quoted, ", "))) {
      return absl::OkStatus();
    }
    std::string edited;
    size_t copied = 0;
    for (const Word& word : words) {
      NK_RETURN_IF_ERROR(Note(other.text.line, word));
      const auto start = static_cast<size_t>(word.text.data() - text.data());
      absl::StrAppend(&edited, text.substr(copied, start - copied),
                      word.outcome.new_name);
      copied = start + word.text.size();
    }
    carried_.edits.push_back({&other.text, edited.append(text.substr(copied))});
    return absl::OkStatus();
  }

  // The key of the model whose name it is.
  static std::string_view ModelOf(const Mentions::Default& assumed) {
    return assumed.group.empty() ? "decoder" : std::string_view(assumed.owner);
  }

  // A recorded map knows all of its model's names. So it is another model's if
  // it lacks all that the file states for this one alone.
  bool MayBeFor(const NameOutcomes& of_one_model,
                std::string_view model) const {
    std::map<std::string_view, bool> is_its_alone;
    for (const Mention& mention : mentions_.all) {
      if (mention.is_pattern) continue;
      is_its_alone.try_emplace(mention.name, true).first->second &=
          mentions_.models[mention.model].key == model;
    }
    bool has_any = false;
    for (const auto& [name, is_own] : is_its_alone) {
      if (is_own && of_one_model.Knows(name)) return true;
      has_any |= is_own;
    }
    return !has_any;
  }

  bool IsMeant(const Mentions::Default& assumed) const {
    const std::string_view model = ModelOf(assumed);
    // The model has that name under another key.
    for (const Mention& mention : mentions_.all) {
      if (mention.name == assumed.mention.name &&
          mentions_.models[mention.model].key == model &&
          !assumed.group.empty()) {
        return false;
      }
    }
    // With one model, or one that was chosen, there is no doubt.
    if (!map_.origin.has_value() || mentions_.models.size() <= 1) return true;
    if (map_.members.empty()) return MayBeFor(outcomes_, model);
    return std::any_of(
        map_.members.begin(), map_.members.end(), [&](const StoredMap& member) {
          const NameOutcomes outcomes(member, /*for_nodes_too=*/false);
          return IsRenamed(OutcomeOf(outcomes, assumed.mention)) &&
                 MayBeFor(outcomes, model);
        });
  }

  absl::Status Consider(const Mentions::Default& assumed) {
    const Mention& mention = assumed.mention;
    const Word word = {mention.name, OutcomeOf(outcomes_, mention)};
    if (!IsRenamed(word.outcome) || !IsMeant(assumed) ||
        !Carries(
            assumed.Path(), mention.line,
            Quote(mention.name) + ", the runtime's default for that entry")) {
      return absl::OkStatus();
    }
    NK_RETURN_IF_ERROR(Note(mention.line, word));
    Mention entry = mention;
    entry.syntax = Mention::kJson;
    NK_ASSIGN_OR_RETURN(const std::string spelled,
                        Spell(entry, word.outcome.new_name));
    Additions& object = additions_[mention.source.data()];
    object.opening = &mention;
    object.is_empty = assumed.is_first_entry;
    object.members[assumed.has_group ? "" : assumed.group].push_back(
        absl::StrCat(file::JsonQuote(assumed.key), ": ", spelled));
    return absl::OkStatus();
  }

  const Mentions& mentions_;
  const StoredMap& map_;
  const NameOutcomes& outcomes_;
  const RemapOptions& options_;
  std::optional<WholeWords> words_;
  std::map<const char*, Additions> additions_;
  std::string undecided_;
  size_t undecided_count_ = 0;
  Carried carried_;
};

std::string Carrier::Additions::Text() const {
  std::vector<std::string> parts;
  for (const auto& [group, entries] : members) {
    const std::string joined = absl::StrJoin(entries, ", ");
    parts.push_back(group.empty() ? joined
                                  : absl::StrCat(file::JsonQuote(group), ": {",
                                                 joined, "}"));
  }
  return absl::StrCat("{", absl::StrJoin(parts, ", "), is_empty ? "" : ",");
}

}  // namespace

absl::StatusOr<Carried> CarryFurtherMentions(const Mentions& mentions,
                                             const StoredMap& map,
                                             const NameOutcomes& outcomes,
                                             const RemapOptions& options) {
  return Carrier(mentions, map, outcomes, options).Run();
}

}  // namespace namekeep::name_files
