// Parts of what several commands print.

#ifndef NAMEKEEP_CLI_REPORTS_PHRASES_H_
#define NAMEKEEP_CLI_REPORTS_PHRASES_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "namekeep/api/reports.h"
#include "namekeep/ir/escape.h"

namespace namekeep::cli {

// "1 node", "2 nodes".
inline std::string Counted(size_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

inline std::string ShownName(std::string_view name) {
  return name.empty() ? "(unnamed)" : Quote(name);
}

inline std::string ShownPlace(const Change& change) {
  return absl::StrCat(" at ", change.place.scope,
                      change.place.detail.empty() ? "" : ", ",
                      change.place.detail);
}

inline std::string ShownRename(const Change& change) {
  return absl::StrCat(HolderKindName(change.kind), " ",
                      ShownName(change.old_name), " -> ",
                      ShownName(change.new_name), ShownPlace(change));
}

inline std::string ShownLeftOut(size_t count) {
  return count > 0
             ? absl::StrCat("... and ", count, " more; --all lists them\n")
             : "";
}

// With its "; " before it; empty if there is no map.
inline std::string ShownMap(MapOutcome outcome, std::string_view path) {
  if (outcome == MapOutcome::kNone) return "";
  return (outcome == MapOutcome::kSaved ? "; saved the map as "
                                        : "; kept the earlier map ") +
         Escape(path);
}

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_REPORTS_PHRASES_H_
