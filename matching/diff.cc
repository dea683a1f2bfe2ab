#include "namekeep/matching/diff.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/matching/matcher/changes.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/match.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

void WarnOfUnread(const matching::Contents& contents, std::string_view which,
                  ModuleDiff& diff) {
  if (contents.unread_count() == 0) return;
  Diagnostic& warning = diff.diagnostics.emplace_back(internal::Note(
      "not-compared",
      absl::StrCat(
          internal::Plural(contents.unread_count(), "tensor"), " of the ",
          which,
          " model could be compared only as stored: ", contents.why_unread())));
  warning.severity = Severity::kWarning;
}

}  // namespace

std::string_view DiffVerdictName(DiffVerdict verdict) {
  if (verdict == DiffVerdict::kIdentical) return "identical";
  return verdict == DiffVerdict::kNamesOnly ? "names-only" : "different";
}

ModuleDiff Diff(const Module& first, const Module& second) {
  matching::Contents a(first);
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
    diff.verdict = diff.renamed.empty() ? DiffVerdict::kIdentical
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
  NameMap renames;
  renames.reserve(diff.renamed.size());
  for (const HolderPair& pair : diff.renamed) {
    const NameId name = first.names().Intern(
        second.names().text(internal::NameOf(second, pair.second)));
    renames.push_back({pair.first, internal::NameOf(first, pair.first), name});
    internal::VisitId(pair.first, [&](auto id) { first.SetName(id, name); });
  }
  StoredMap map = recorder.Finish(renames);
  // Its nodes may stand in another order.
  map.origin->new_wiring = internal::WiringDigest(second);
  return map;
}

}  // namespace namekeep
