// The rules of a renaming that each name what they are for.

#ifndef NAMEKEEP_PASSES_RENAME_EXACT_RULES_H_
#define NAMEKEEP_PASSES_RENAME_EXACT_RULES_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/namesakes.h"
#include "namekeep/ir/names/packed_renames.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/passes/rename/scope_filter.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

struct ExactRule {
  enum Origin : uint8_t { kName, kPosition, kWrittenMap, kRecordedMap };

  NameId old_name;
  NameId new_name;
  Origin origin = kName;
  std::optional<HolderKind> kind;
  uint32_t line = 0;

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

class ExactRules {
 public:
  // `options` must outlive the object. The rules' names join the module's
  // table.
  ExactRules(Module& module, const RenameOptions& options)
      : module_(module), options_(options) {}

  std::string_view text(NameId name) const {
    return module_.names().text(name);
  }

  // As in `the rule "a" -> "b"`, or `the map's line 3 ("a" -> "b")`.
  std::string Describe(const ExactRule& rule) const;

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
  using NameKey = std::pair<std::optional<HolderKind>, NameId>;

  // The rules for one kind and name. They are numbered from 1, and 0 is none.
  struct Named {
    uint32_t for_all = 0;
    uint32_t first_numbered = 0;  // In `numbered_`, which has each namesake.
  };

  absl::Status EmptyName(const ExactRule& rule) const;
  Named NamedAs(HolderKind kind, NameId name) const {
    return by_name_[kind].GetOrDefault(Namesakes::SlotOf(name));
  }
  // Null if the module has no such holder.
  uint32_t* PlaceFor(HolderKind kind, NameId name, uint32_t nth);
  absl::Status Add(const ExactRule& rule, uint32_t nth);
  void AddPosition(absl::Span<const Holder> holders, std::string_view new_name);
  absl::Status AddPositions(GraphId graph, DiagnosticList& diagnostics);
  bool MayBePlainUndo() const;
  template <typename Visit>
  void ForEachEntry(const Visit& visit) const;
  absl::flat_hash_set<NameKey> NamesThatWentOneWay() const;
  absl::Status AddMap(DiagnosticList& diagnostics);
  absl::Status AddDerivedNames(const MapOrigin& origin);

  Module& module_;
  const RenameOptions& options_;
  std::shared_ptr<const PackedRenames> entries_;  // Those of the map.
  std::optional<Namesakes> namesakes_;            // Only if the map fits.
  LargeVector<ExactRule> rules_;
  ByKind<bool> has_rules_;
  ByKind<IdVector<NameId, Named>> by_name_;
  LargeVector<uint32_t> numbered_ = {0};
  absl::flat_hash_map<Holder, absl::InlinedVector<size_t, 1>> by_position_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_EXACT_RULES_H_
