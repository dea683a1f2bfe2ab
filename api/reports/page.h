#ifndef NAMEKEEP_API_REPORTS_PAGE_H_
#define NAMEKEEP_API_REPORTS_PAGE_H_

#include <string_view>

#include "namekeep/converters/format.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

struct ShownModel {
  const Module& module;
  std::string_view path;
};

// One web page that needs nothing else. `report` is the JSON of a diff or of a
// comparison of the two models; ../page/page.js draws it.
void WritePage(ShownModel first, ShownModel second, std::string_view report,
               PieceSink sink);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_REPORTS_PAGE_H_
