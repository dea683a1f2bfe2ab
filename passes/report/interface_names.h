#ifndef NAMEKEEP_PASSES_REPORT_INTERFACE_NAMES_H_
#define NAMEKEEP_PASSES_REPORT_INTERFACE_NAMES_H_

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::internal {

// The names by which callers feed, fetch and run a module, at one time.
class InterfaceNames {
 public:
  explicit InterfaceNames(const Module& module);

  // As in `the output "y"`, for the first of these names that `later` lacks or
  // has on another end, and that is not among the `renames`. Empty if there is
  // none.
  std::string FirstLost(const InterfaceNames& later, const NameMap& renames,
                        const NameTable& names) const;

 private:
  // What it is, as in "output"; which; its name; and for an output, its place.
  std::vector<std::tuple<std::string_view, Holder, NameId, UseId>> ends_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_REPORT_INTERFACE_NAMES_H_
