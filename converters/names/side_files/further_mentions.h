#ifndef NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_FURTHER_MENTIONS_H_
#define NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_FURTHER_MENTIONS_H_

// The rule beneath the known places of a configuration: a renamed name that is
// still spelled in it, or that its reader assumes, is carried or left as the
// user has chosen, and otherwise stops the work.

#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/names/remap.h"
#include "namekeep/converters/names/side_files/mentions.h"
#include "namekeep/converters/names/side_files/name_outcomes.h"
#include "namekeep/converters/names/side_files/side_file.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep::name_files {

struct Carried {
  std::vector<Edit> edits;
  std::vector<RemappedName> renames;
};

// `outcomes` are those of `map`.
absl::StatusOr<Carried> CarryFurtherMentions(const Mentions& mentions,
                                             const StoredMap& map,
                                             const NameOutcomes& outcomes,
                                             const RemapOptions& options);

}  // namespace namekeep::name_files

#endif  // NAMEKEEP_CONVERTERS_NAMES_SIDE_FILES_FURTHER_MENTIONS_H_
