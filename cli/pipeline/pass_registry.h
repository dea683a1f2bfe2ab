// The passes that can be asked for by name.

#ifndef NAMEKEEP_CLI_PIPELINE_PASS_REGISTRY_H_
#define NAMEKEEP_CLI_PIPELINE_PASS_REGISTRY_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "namekeep/passes/pipeline.h"

namespace namekeep::cli {

// For each, a line with its name and what it does, and one with its options.
std::string DescribePasses();

// `passes` is as in "name-fix{keep-unnamed unique=model},rename{prefix=p_}". A
// value in double quotes may hold blanks, commas and braces.
absl::Status AddPasses(std::string_view passes, size_t max_diagnostics_per_code,
                       Pipeline& pipeline);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_PIPELINE_PASS_REGISTRY_H_
