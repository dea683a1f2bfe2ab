#ifndef NAMEKEEP_CLI_FILES_EARLIER_MAP_H_
#define NAMEKEEP_CLI_FILES_EARLIER_MAP_H_

#include <string>
#include <string_view>

#include "namekeep/ir/module.h"

namespace namekeep::cli {

// Why the file at `path` must not give way to a new map of `module`, as a
// clause that follows "this map". Empty if it may.
std::string_view WhyMapMustStay(const std::string& path, const Module& module,
                                bool model_is_replaced);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_FILES_EARLIER_MAP_H_
