// What RenamePass is to do.

#ifndef NAMEKEEP_PASSES_RENAME_RULES_H_
#define NAMEKEEP_PASSES_RENAME_RULES_H_

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep {

// For every holder of `old_name`.
struct NameRule {
  std::string old_name;
  std::string new_name;
};

// For one input or output, counted from 0, and none of its namesakes. Where
// its value fills another slot too, an identity node parts the two.
struct PositionRule {
  size_t position = 0;
  std::string new_name;
};

// For any names. RegexRule (rename_regex.h) makes one from an expression.
struct RewriteRule {
  std::string description;  // For messages, such as `the expression "a.*"`.

  // The new name, or nothing for a name that the rule does not match.
  std::function<std::optional<std::string>(std::string_view name)> rewrite;
};

// A rule for a name or a position beats a signature's name, then comes a
// rewrite, then the prefix. Two rules of one rank must agree where both match.
// Only a rule for its name changes a signature's key.
struct RenameOptions {
  std::vector<NameRule> names;

  // Of the main graph, or of those that `scopes` names. With signatures among
  // `kinds`, for what the signatures call that value.
  std::vector<PositionRule> inputs;
  std::vector<PositionRule> outputs;

  std::vector<RewriteRule> rewrites;
  std::string prefix;

  // Each entry is a rule for a name. A recorded map must be this model's.
  std::optional<StoredMap> map;
  bool reverse = false;
  // Takes a map of another model, and warns of the entries that do not fit.
  bool loose = false;

  // Empty means values, and for an entry of the map that has a kind, its own.
  std::vector<HolderKind> kinds;

  // Paths as Locator gives them. Each means that graph alone, or with "/..."
  // after it, all that it encloses too. Empty means every graph.
  std::vector<std::string> scopes;

  // Spares the main graph's inputs and outputs, and their dimensions.
  bool keep_interface = false;

  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;

  // Gives each value that a signature exposes the signature's name for it.
  bool from_signature = false;

  // For rules that several modules share. If set, a rule that matches nothing
  // is no reason to refuse. It goes in here by its description, with the name
  // that it is for, if any.
  std::map<std::string, std::string>* misses = nullptr;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_RENAME_RULES_H_
