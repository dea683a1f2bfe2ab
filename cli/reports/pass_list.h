#ifndef NAMEKEEP_CLI_REPORTS_PASS_LIST_H_
#define NAMEKEEP_CLI_REPORTS_PASS_LIST_H_

#include <string>

namespace namekeep::cli {

// For each, a line with its name and what it does, and one with its options.
std::string DescribePasses();

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_REPORTS_PASS_LIST_H_
