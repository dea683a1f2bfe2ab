// The rules of a renaming that each name what they are for.

#ifndef NAMEKEEP_PASSES_RENAME_EXACT_RULES_H_
#define NAMEKEEP_PASSES_RENAME_EXACT_RULES_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/namesakes.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/passes/rename/scope_filter.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

struct ExactRule {
  enum Origin : uint8_t { kName, kPosition, kWrittenMap, kRecordedMap };

  Origin origin = kName;
  std::optional<HolderKind> kind;
  std::string_view old_name;
  std::string_view new_name;
  size_t line = 0;

  // Whether it stands for one holder, whom a recorded map has renamed before.
  bool is_replay = false;

  // Whether it brings back a name that several holders had.
  bool restores_duplicate = false;

  // A recorded map merges only the dimensions that it merged before.
  bool may_merge = true;

  // Set by the caller of Match.
  bool has_holder = false;
  bool was_applied = false;
};

// As in `the rule "a" -> "b"`, or `the map's line 3 ("a" -> "b")`.
std::string DescribeRule(const ExactRule& rule);

class ExactRules {
 public:
  // `options` must outlive the object.
  ExactRules(const Module& module, const RenameOptions& options)
      : module_(module), options_(options) {}

  // Reads the rules for names and positions, and the map.
  absl::Status Collect(const ScopeFilter& scopes, DiagnosticList& diagnostics);

  // Whether a rule that states no kind is for holders of `kind`.
  bool IsDefaultKind(HolderKind kind) const;

  // The same for a rule that may state one.
  bool IsFor(std::optional<HolderKind> stated, HolderKind kind) const {
    return stated.has_value() ? kind == *stated : IsDefaultKind(kind);
  }

  bool HasRulesFor(HolderKind kind) const { return has_rules_[kind]; }

  absl::InlinedVector<ExactRule*, 2> Match(Holder holder);

  absl::Span<const ExactRule> all() const { return rules_; }
  absl::Span<ExactRule> all() { return absl::MakeSpan(rules_); }

 private:
  static constexpr uint32_t kEveryHolder = UINT32_MAX;
  using Key = std::tuple<HolderKind, NameId, uint32_t>;

  absl::Status Add(const ExactRule& rule, uint32_t nth);
  void AddPosition(absl::Span<const Holder> holders, std::string_view new_name);
  absl::Status AddPositions(GraphId graph, DiagnosticList& diagnostics);
  bool IsPlainUndo() const;
  absl::Status AddMap(DiagnosticList& diagnostics);
  absl::Status AddDerivedNames(const StoredMap& map);

  const Module& module_;
  const RenameOptions& options_;
  StoredMap reversed_;
  std::deque<std::string> derived_names_;
  std::optional<Namesakes> namesakes_;  // Only if there is a map.
  std::vector<ExactRule> rules_;
  ByKind<bool> has_rules_;
  absl::flat_hash_map<Key, size_t> by_name_;
  absl::flat_hash_map<Holder, absl::InlinedVector<size_t, 1>> by_position_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_EXACT_RULES_H_
