// Tests a pass with IR text in, and IR text or a matched graph out.
//
//   EXPECT_THAT(RunOnText(MyPass(), kBefore), IsIr(kAfter));
//   EXPECT_THAT(Named(module, "y"),
//               ComputedBy("onnx::Relu", {IsNamed("x")}));

#ifndef NAMEKEEP_TESTING_PASS_TESTING_H_
#define NAMEKEEP_TESTING_PASS_TESTING_H_

#include <cstdint>
#include <ostream>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"
#include "namekeep/testing/status_matchers.h"

namespace namekeep {

// Each gives the first live one of that name; invalid if there is none.
ValueId FindValue(const Module& module, std::string_view name);
NodeId FindNode(const Module& module, std::string_view name);

// Parses `text`, and runs the pass with all the checks of a Pipeline. Where the
// text has "onnx::" nodes, they are of `onnx_opset`.
absl::StatusOr<Module> RunOnText(Pass& pass, std::string_view text,
                                 int64_t onnx_opset = 21);
inline absl::StatusOr<Module> RunOnText(Pass&& pass, std::string_view text,
                                        int64_t onnx_opset = 21) {
  return RunOnText(pass, text, onnx_opset);
}

// Matches a module that prints as the parsed `text` does, so layout does not
// count.
testing::Matcher<const absl::StatusOr<Module>&> IsIr(std::string_view text);

// So that a failing test shows IR text.
void PrintTo(const Module& module, std::ostream* out);
void PrintTo(const absl::StatusOr<Module>& module, std::ostream* out);

// A value with its module, for the matchers below. The id may be invalid, and
// then only IsOmitted matches.
struct ValueOfModule {
  const Module* module;
  ValueId value;
};
void PrintTo(ValueOfModule value, std::ostream* out);

inline ValueOfModule Named(const Module& module, std::string_view name) {
  return {&module, FindValue(module, name)};
}

using ValueMatcher = testing::Matcher<ValueOfModule>;

ValueMatcher IsNamed(std::string_view name);
ValueMatcher IsOmitted();
// A result of that kind of node, with any operands or with those.
ValueMatcher ComputedBy(std::string_view kind);
ValueMatcher ComputedBy(std::string_view kind,
                        const std::vector<ValueMatcher>& operands);
// An initializer or a constant node's result, by its elements.
ValueMatcher IsConstantWith(
    const testing::Matcher<const std::vector<double>&>& elements);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTING_PASS_TESTING_H_
