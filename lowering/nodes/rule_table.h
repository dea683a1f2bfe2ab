#ifndef NAMEKEEP_LOWERING_NODES_RULE_TABLE_H_
#define NAMEKEEP_LOWERING_NODES_RULE_TABLE_H_

#include <initializer_list>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"

namespace namekeep::lowering {

// Finds the rows of constant tables by a name. The first row of a name wins.
template <typename Rule>
class RuleTable {
 public:
  template <typename NameOf>
  RuleTable(std::initializer_list<absl::Span<const Rule>> tables,
            NameOf name_of) {
    for (const absl::Span<const Rule> table : tables) {
      for (const Rule& rule : table) rules_.try_emplace(name_of(rule), &rule);
    }
    rules_.erase("");
  }
  RuleTable(std::initializer_list<absl::Span<const Rule>> tables)
      : RuleTable(tables, [](const Rule& rule) { return rule.op; }) {}

  // Null if there is none.
  const Rule* Find(std::string_view name) const {
    const auto found = rules_.find(name);
    return found != rules_.end() ? found->second : nullptr;
  }

 private:
  absl::flat_hash_map<std::string_view, const Rule*> rules_;
};

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_RULE_TABLE_H_
