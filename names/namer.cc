#include "namekeep/names/namer.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/names/core/legal_names.h"
#include "namekeep/names/core/name_contest.h"
#include "namekeep/names/core/spelling.h"

namespace namekeep {
namespace {

struct Scope {
  std::vector<size_t> requests;
  std::vector<size_t> inner;
};

// Calls `claim` for each request, with the contest in that request's scope.
void VisitScopes(const std::vector<Scope>& scopes,
                 internal::NameContest& contest,
                 absl::FunctionRef<void(size_t request)> claim) {
  // Each open scope, and how many of its inner ones are done.
  std::vector<std::pair<size_t, size_t>> open;
  const auto enter = [&](size_t scope) {
    open.emplace_back(scope, 0);
    contest.EnterScope();
    absl::c_for_each(scopes[scope].requests, claim);
  };
  enter(Namer::kOutermost);
  while (!open.empty()) {
    auto& [scope, done] = open.back();
    if (done < scopes[scope].inner.size()) {
      enter(scopes[scope].inner[done++]);
    } else {
      contest.LeaveScope();
      open.pop_back();
    }
  }
}

absl::Status NoSuchScope(size_t scope) {
  return absl::InvalidArgumentError(absl::StrCat("there is no scope ", scope));
}

}  // namespace

size_t Namer::AddScope(size_t enclosing) {
  enclosing_.push_back(enclosing);
  return enclosing_.size() - 1;
}

size_t Namer::Ask(std::string_view name, int precedence, size_t scope) {
  requests_.push_back({std::string(name), precedence, scope});
  return requests_.size() - 1;
}

absl::StatusOr<std::vector<std::string>> Namer::Settle() const {
  std::vector<Scope> scopes(enclosing_.size());
  for (size_t scope = 1; scope < scopes.size(); ++scope) {
    if (enclosing_[scope] >= scope) return NoSuchScope(enclosing_[scope]);
    scopes[enclosing_[scope]].inner.push_back(scope);
  }
  NameTable table;
  std::vector<NameId> names;
  for (const Request& request : requests_) {
    if (request.scope >= scopes.size()) return NoSuchScope(request.scope);
    scopes[request.scope].requests.push_back(names.size());
    names.push_back(table.Intern(request.name));
  }
  for (Scope& scope : scopes) {
    absl::c_stable_sort(scope.requests, [&](size_t a, size_t b) {
      return requests_[a].precedence > requests_[b].precedence;
    });
  }
  for (const std::string& name : reserved_) table.Intern(name);
  NameAllocator taken(table);
  for (const NameId name : IdRange<NameId>(table.size())) taken.Reserve(name);
  internal::NameContest contest(table.size(), options_.unique_everywhere);
  for (const std::string& name : reserved_) {
    if (!name.empty()) contest.Occupy(table.Find(name));
  }

  const internal::Spelling spelling(options_.profile.value_or(NameProfile()));
  std::vector<size_t> losers;
  std::vector<NameId> stems;
  VisitScopes(scopes, contest, [&](size_t request) {
    const NameId name = names[request];
    if (name.valid() && spelling.IsLegal(table.text(name)) &&
        contest.Claim(name)) {
      return;
    }
    losers.push_back(request);
    stems.push_back(name.valid() ? name : table.Intern("v"));
  });
  if (options_.profile.has_value()) {
    stems = ChooseLegalNames(stems, spelling, table, taken);
  } else {
    for (NameId& stem : stems) stem = taken.Allocate(stem);
  }
  for (size_t i = 0; i < losers.size(); ++i) {
    if (!stems[i].valid()) {
      return absl::ResourceExhaustedError("no legal name is left for " +
                                          Quote(requests_[losers[i]].name));
    }
    names[losers[i]] = stems[i];
  }
  std::vector<std::string> texts;
  texts.reserve(names.size());
  for (const NameId name : names) texts.emplace_back(table.text(name));
  return texts;
}

}  // namespace namekeep
