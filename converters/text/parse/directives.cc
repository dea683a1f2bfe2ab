#include "namekeep/converters/text/parse/directives.h"

#include <cstdint>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/text/parse/value_scope.h"
#include "namekeep/converters/text/syntax.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/size_limits.h"

namespace namekeep::text_format {

template <typename T>
T DirectiveParser::TakeNumber() {
  const size_t start = scanner_.NextPosition();
  const bool is_negative = scanner_.Take('-');
  T number = 0;
  if (!absl::SimpleAtoi(
          absl::StrCat(is_negative ? "-" : "", scanner_.TakeWord()), &number)) {
    scanner_.FailAt(start, "expected a whole number");
  }
  return number;
}

std::string_view DirectiveParser::TakeName() {
  const size_t start = scanner_.NextPosition();
  const std::string_view name = scanner_.TakeString();
  if (name.size() > kMaxNameBytes) {
    scanner_.FailAt(start, "this name is longer than the limit of 1 MiB",
                    absl::StatusCode::kResourceExhausted);
  }
  return name;
}

bool DirectiveParser::TakeOne(std::string_view word, Directives& directives) {
  if (word == "name") {
    directives.name = TakeName();
  } else if (word == "netdef") {
    directives.fields = scanner_.TakeString();
  } else if (word == "tie") {
    const Mention member = scope_.TakeLateName();
    scanner_.Expect('=');
    ties_.emplace_back(member, scope_.TakeLateName());
  } else if (word == "pin" || word == "undeclared") {
    (word == "pin" ? pinned_ : undeclared_).push_back(scope_.TakeLateName());
  } else {
    return false;
  }
  return true;
}

bool DirectiveParser::TakeOneOfGraph(std::string_view word,
                                     Directives& directives) {
  if (word == "label") {
    directives.label = scanner_.TakeString();
  } else if (word == "index") {
    directives.index = TakeNumber<int>();
  } else if (word == "dialect") {
    std::string dialect(scanner_.TakeString());
    directives.dialects.push_back({std::move(dialect), TakeNumber<int64_t>()});
  } else if (word == "role") {
    for (const auto& [role, name] : kRoles) {
      if (scanner_.TakeWord(name)) directives.role = role;
    }
    if (!directives.role.has_value()) {
      scanner_.FailExpecting("function, region, auxiliary or subgraph");
    }
  } else {
    return false;
  }
  return true;
}

Directives DirectiveParser::Take(bool is_graph) {
  Directives directives;
  directives.position = scanner_.position();
  if (!scanner_.TakeOnLine(kDirectiveMark)) return directives;
  do {
    if (scanner_.AtLineEnd()) return directives;
    const size_t start = scanner_.position();
    const std::string_view word = scanner_.TakeWord();
    if (!TakeOne(word, directives) &&
        !(is_graph && TakeOneOfGraph(word, directives))) {
      scanner_.FailAt(
          start,
          absl::StrCat(
              Quote(word),
              " means nothing here; the text may be a newer namekeep's"));
    }
  } while (scanner_.TakeOnLine(","));
  if (!scanner_.AtLineEnd()) {
    scanner_.FailAt(scanner_.position(),
                    "expected \",\" or the end of the line");
  }
  return directives;
}

void DirectiveParser::Apply(GraphId root) {
  for (const Mention& mention : std::exchange(pinned_, {})) {
    if (const ValueId value = scope_.Resolve(mention, root); value.valid()) {
      module_.SetPinned(value, true);
    }
  }
  for (const Mention& mention : std::exchange(undeclared_, {})) {
    const ValueId value = scope_.Resolve(mention, root);
    if (value.valid() && module_.kind(value) == ValueKind::kInput) {
      module_.SetUndeclared(value);
    } else {
      scanner_.FailAt(mention.position, "only an input can be undeclared");
    }
  }
  std::vector<ValueId> holders;
  for (const auto& [member, holder] : std::exchange(ties_, {})) {
    const ValueId tied = scope_.Resolve(member, root);
    holders.push_back(scope_.Resolve(holder, root));
    if (!scanner_.ok()) return;
    module_.Tie(tied, holders.back());
  }
  absl::flat_hash_set<ValueId> named_groups;
  for (const ValueId holder : holders) {
    const absl::Span<const ValueId> group = module_.tied_values(holder);
    if (group.empty() || !named_groups.insert(group.front()).second) continue;
    for (const ValueId member : group) {
      module_.SetName(member, module_.name_id(holder));
    }
  }
}

}  // namespace namekeep::text_format
