// Builds small modules, and looks into them by name.

#ifndef NAMEKEEP_TESTS_SUPPORT_MODULES_H_
#define NAMEKEEP_TESTS_SUPPORT_MODULES_H_

#include <string>
#include <string_view>
#include <vector>

#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/testing/pass_testing.h"

namespace namekeep {

// Adds a node with one result, and returns that.
ValueId AddOp(Module& module, GraphId graph, std::string_view kind,
              absl::Span<const ValueId> operands, std::string_view name);

// An input "in", then one unnamed test::Step for each name, reading the last.
Module ChainWithValueNames(const std::vector<std::string>& names);

// Empty regions, nested `depth` deep.
Module NestedLoops(int depth);

// Of the main graph's nodes and their results, in order.
std::vector<std::string> NodeNames(const Module& module);
std::vector<std::string> ValueNames(const Module& module);

// The codes of the diagnostics of that severity, joined with spaces.
std::string Codes(const std::vector<Diagnostic>& diagnostics,
                  Severity severity);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_MODULES_H_
