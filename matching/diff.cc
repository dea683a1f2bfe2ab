#include "namekeep/matching/diff.h"

#include <optional>
#include <utility>
#include <variant>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/matching/matcher/changes.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/match.h"
#include "namekeep/passes/text/symbols.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

// Empty if all was read.
std::string WhyUnread(const matching::Contents& contents) {
  if (contents.unread_count() > 0) {
    return absl::StrCat(internal::Plural(contents.unread_count(), "tensor"),
                        ": ", contents.why_unread());
  }
  const Module& module = contents.module();
  if (const Source* source = module.source()) {
    absl::flat_hash_set<std::string_view> seen;
    for (const std::string_view location : source->external_files()) {
      if (!seen.insert(location).second) continue;
      std::string storage;
      const absl::Status status =
          source->ReadExternalFile(location, storage).status();
      if (!status.ok() && !absl::IsResourceExhausted(status)) {
        return std::string(status.message());
      }
    }
  }
  for (const AttributeId id : module.attribute_ids()) {
    const auto* text = std::get_if<TextAttribute>(&module.attribute_value(id));
    if (text != nullptr && !module.is_erased(id) &&
        absl::StrContains(text->text, "<Tensor")) {
      return "the text shows a tensor as <Tensor>";
    }
  }
  return "";
}

void WarnOfUnread(const matching::Contents& contents, std::string_view which,
                  ModuleDiff& diff) {
  const std::string why = WhyUnread(contents);
  if (why.empty()) return;
  diff.diagnostics
      .emplace_back(internal::Note(
          "not-compared", absl::StrCat("could not read all of the ", which,
                                       " model's data: ", why)))
      .severity = Severity::kWarning;
  if (diff.verdict != DiffVerdict::kDifferent) {
    diff.verdict = DiffVerdict::kInconclusive;
  }
}

}  // namespace

std::string_view DiffVerdictName(DiffVerdict verdict) {
  if (verdict == DiffVerdict::kIdentical) return "identical";
  if (verdict == DiffVerdict::kInconclusive) return "inconclusive";
  return verdict == DiffVerdict::kNamesOnly ? "names-only" : "different";
}

ModuleDiff Diff(const Module& first, const Module& second) {
  matching::Contents a(first, internal::CounterpartSymbols(first, second));
  matching::Contents b(second);
  const matching::Match match = matching::MatchModules(a, b);
  ModuleDiff diff;
  for (const HolderKind kind : internal::kHolderKinds) {
    internal::ForEachHolder(first, kind, [&](Holder holder, GraphId /*graph*/) {
      const std::optional<Holder> other = match.all.second(holder);
      if (other.has_value() &&
          first.names().text(internal::NameOf(first, holder)) !=
              second.names().text(internal::NameOf(second, *other))) {
        diff.renamed.push_back({holder, *other});
      }
    });
  }
  if (match.likelihood == matching::Likelihood::kSame) {
    diff.verdict = diff.renamed.empty() && a.symbols().table.empty()
                       ? DiffVerdict::kIdentical
                       : DiffVerdict::kNamesOnly;
  } else {
    diff.verdict = DiffVerdict::kDifferent;
    matching::ForEachChange(a, b, match.all, [&](matching::Change change) {
      if (!change.first.has_value()) {
        diff.added.push_back(*change.second);
      } else if (!change.second.has_value()) {
        diff.removed.push_back(*change.first);
      } else {
        diff.changed.push_back(
            {{*change.first, *change.second}, std::move(change.what)});
      }
      return true;
    });
  }
  WarnOfUnread(a, "first", diff);
  WarnOfUnread(b, "second", diff);
  return diff;
}

StoredMap ApplyDiff(const ModuleDiff& diff, Module& first,
                    const Module& second) {
  const MapRecorder recorder(first);
  for (const HolderPair& pair : diff.renamed) {
    const NameId name = first.names().Intern(
        second.names().text(internal::NameOf(second, pair.second)));
    internal::VisitId(pair.first, [&](auto id) { first.SetName(id, name); });
  }
  internal::Respell(first, internal::CounterpartSymbols(first, second));
  StoredMap map = recorder.Finish();
  // Its nodes may stand in another order.
  map.origin->new_wiring = internal::WiringDigest(second);
  return map;
}

}  // namespace namekeep
