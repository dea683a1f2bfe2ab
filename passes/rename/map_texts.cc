#include "namekeep/passes/rename/map_texts.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::internal {
namespace {

// Release 0.1.0 took these for the names of values, so its maps rename them.
void AddLiterals(const Module& module, ExactRules& rules,
                 std::vector<StoredText>& texts) {
  absl::flat_hash_set<std::string_view> literals;
  for (const std::string_view literal : module.source()->literals()) {
    literals.insert(literal);
  }
  for (ExactRule& rule : rules.all()) {
    if (rule.was_applied || rule.origin != ExactRule::kRecordedMap ||
        rule.kind != HolderKind::kValue ||
        !literals.contains(rules.text(rule.old_name)) ||
        !rule.new_name.valid()) {
      continue;
    }
    rule.was_applied = true;
    texts.push_back({"literal", "", std::string(rules.text(rule.old_name)),
                     std::string(rules.text(rule.new_name))});
  }
}

// Up to release 0.2.0, maps renamed these by themselves. Now they follow their
// values.
void PassOverQualifiedNames(ExactRules& rules) {
  for (ExactRule& rule : rules.all()) {
    rule.was_applied |= rule.origin == ExactRule::kRecordedMap &&
                        rule.kind == HolderKind::kValue &&
                        (absl::StrContains(rules.text(rule.old_name), "::") ||
                         absl::StrContains(rules.text(rule.new_name), "::"));
  }
}

}  // namespace

std::vector<StoredText> TextsToReplay(const Module& module,
                                      const RenameOptions& options,
                                      ExactRules& rules,
                                      DiagnosticList& diagnostics) {
  std::vector<StoredText> texts;
  if (!options.map.has_value() || !options.kinds.empty() ||
      !options.scopes.empty()) {
    return texts;
  }
  if (module.source() != nullptr &&
      !module.source()->qualified_names().empty()) {
    PassOverQualifiedNames(rules);
  }
  size_t skipped = 0;
  for (StoredText text : options.map->texts) {
    if (options.reverse) std::swap(text.old_text, text.new_text);
    if (options.loose && text.old_text.empty()) {
      ++skipped;
    } else {
      texts.push_back(std::move(text));
    }
  }
  if (skipped > 0) {
    diagnostics.Add(Severity::kWarning, "not-placed", [&] {
      return Note(
          "not-placed",
          absl::StrCat("skipped the map's ",
                       Plural(skipped, "doc string or metadata item"),
                       ", which only the very same model has places for"));
    });
  }
  if (options.reverse && module.source() != nullptr) {
    AddLiterals(module, rules, texts);
  }
  return texts;
}

}  // namespace namekeep::internal
