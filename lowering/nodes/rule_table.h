#ifndef NAMEKEEP_LOWERING_NODES_RULE_TABLE_H_
#define NAMEKEEP_LOWERING_NODES_RULE_TABLE_H_

#include <cstddef>
#include <string_view>

namespace namekeep::lowering {

// The entry of `rules` whose `op` is that one, or null.
template <typename Rule, size_t kCount>
const Rule* FindRule(const Rule (&rules)[kCount], std::string_view op) {
  for (const Rule& rule : rules) {
    if (rule.op == op) return &rule;
  }
  return nullptr;
}

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_RULE_TABLE_H_
