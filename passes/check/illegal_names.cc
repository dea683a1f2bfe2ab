#include "namekeep/passes/check/illegal_names.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::internal {

std::vector<Holder> FindIllegalNames(const Module& module,
                                     const Spelling& spelling,
                                     absl::Span<const HolderKind> kinds) {
  enum Judgement : uint8_t { kOpen, kLegal, kIllegal };
  IdVector<NameId, Judgement> judgements(module.names().size(), kOpen);
  std::vector<Holder> holders;
  for (const HolderKind kind : kHolderKinds) {
    if (kinds.empty() ? kind == HolderKind::kSignature
                      : std::count(kinds.begin(), kinds.end(), kind) == 0) {
      continue;
    }
    ForEachHolder(module, kind, [&](Holder holder, GraphId /*graph*/) {
      const NameId name = NameOf(module, holder);
      if (!name.valid() || IsSignatureKey(module, holder)) return;
      if (judgements[name] == kOpen) {
        judgements[name] =
            spelling.IsLegal(module.names().text(name)) ? kLegal : kIllegal;
      }
      if (judgements[name] == kIllegal) holders.push_back(holder);
    });
  }
  return holders;
}

Diagnostic DescribeIllegalName(const Module& module, const Spelling& spelling,
                               Holder holder, Locator& locator) {
  const bool is_pinned = IsPinned(module, holder);
  const std::string& profile = spelling.profile().name;
  Diagnostic diagnostic;
  diagnostic.severity = is_pinned ? Severity::kWarning : Severity::kError;
  diagnostic.code = kIllegalNameCode;
  diagnostic.name = module.names().text(NameOf(module, holder));
  diagnostic.message =
      absl::StrCat(HolderKindName(holder.kind()), " name ",
                   Quote(diagnostic.name), " ", spelling.Flaw(diagnostic.name));
  diagnostic.places.emplace_back(locator.Locate(holder)).label = "at";
  diagnostic.SetAdvice(
      Say(profile.empty()
              ? ""
              : absl::StrCat("the profile ", Quote(profile), " forbids this; "),
          is_pinned ? "the name is pinned, so " : "", Cite(Action::kLegalize),
          is_pinned ? " leaves it" : " repairs it"));
  return diagnostic;
}

}  // namespace namekeep::internal
