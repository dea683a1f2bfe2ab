// Carries files that are keyed by names through a name map.
// docs/name_maps.md describes the formats.

#ifndef NAMEKEEP_CONVERTERS_NAMES_REMAP_H_
#define NAMEKEEP_CONVERTERS_NAMES_REMAP_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep {

// Such as "tensorrt" and "list".
std::vector<std::string> SideFileFormats();

struct SideFileOptions {
  std::string format;  // Empty leaves it to the content.
  // In JSON or YAML, where the names stand, such as "quantize.exclude". Where
  // Triton's or GenAI's configuration has several models, which are meant.
  std::vector<std::string> keys;
};

struct RemapOptions {
  std::string format;  // Empty leaves it to the content.
  bool reverse = false;

  // What a plain list holds: kValue or kNode. Absent, its names tell.
  std::optional<HolderKind> kind;
  // As in SideFileOptions.
  std::vector<std::string> keys = {};  // NOLINT(*-redundant-member-init)
  // Fails where an entry cannot be placed.
  bool strict = false;

  // In a configuration, the places at which a renamed name is to follow the map
  // or to stay, though no name is known to stand there. A place is a path with
  // dots, any run of its keys, or "*". The one that reaches furthest decides.
  // NOLINTBEGIN(readability-redundant-member-init): so they may be left out.
  std::vector<std::string> carried = {};
  std::vector<std::string> left = {};
  // NOLINTEND(readability-redundant-member-init)
};

struct RemappedName {
  size_t line = 0;
  std::string old_name;
  std::string new_name;
};

struct RemapResult {
  std::string bytes;
  std::string format;
  std::vector<RemappedName> renames;

  // How many entries a recorded map knows to need no change.
  size_t unchanged = 0;

  // The entries that the map does not settle, and that are left as they are,
  // each with the code "not-placed"; and any other warnings.
  std::vector<Diagnostic> diagnostics;
};

// Changes the names and not a byte else. A name that was merged follows the
// merge, unless its table has an entry for that tensor already. Fails if two
// entries of a table would share a name, if the format cannot hold a new name,
// if the map knows none of the names, or if a configuration may refer to an old
// name at a place that is neither `carried` nor `left`.
absl::StatusOr<RemapResult> Remap(std::string_view bytes, const StoredMap& map,
                                  const RemapOptions& options = {});

// An error with the code "unknown-name" for each name of the file that the
// module lacks; the first `most_suggestions` give its nearest names. Of a
// configuration of several models, those count whose file is `model_file`.
// GenAI's defaults count too, and an input that it would not feed has the code
// "unfed-input".
absl::StatusOr<std::vector<Diagnostic>> CheckSideFile(
    std::string_view bytes, const Module& module, std::string_view model_file,
    const SideFileOptions& options = {}, size_t most_suggestions = 10);

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_NAMES_REMAP_H_
