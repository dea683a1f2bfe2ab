#include "namekeep/testing/pass_testing.h"

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/escape.h"
#include "namekeep/passes/pipeline.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using testing::AllOf;
using testing::ResultOf;

template <typename Tag>
Id<Tag> Find(const Module& module, IdRange<Id<Tag>> ids,
             std::string_view name) {
  for (const Id<Tag> id : ids) {
    if (!module.is_erased(id) && module.name(id) == name) return id;
  }
  return {};
}

std::string TextOf(const absl::StatusOr<Module>& module) {
  return module.ok() ? PrintIr(*module) : module.status().ToString();
}

MATCHER(IsThere, negation ? "is absent" : "is there") {
  return arg.value.valid();
}

MATCHER(HasData, negation ? "is no constant" : "is a constant") {
  return dialects::ConstantData(*arg.module, arg.value).valid();
}

MATCHER_P2(PrintsAs, text, is_sound, "prints as\n" + text) {
  if (!is_sound) *result_listener << "but the expected text does not parse";
  return is_sound && arg.ok() && TextOf(arg) == text;
}

std::string_view KindBehind(ValueOfModule of) {
  const NodeId node = of.module->producer(of.value);
  return node.valid() ? of.module->kind(node) : "";
}

std::vector<ValueOfModule> OperandsBehind(ValueOfModule of) {
  std::vector<ValueOfModule> operands;
  for (const ValueId each :
       of.module->operands(of.module->producer(of.value))) {
    operands.push_back({of.module, each});
  }
  return operands;
}

std::vector<double> ElementsOf(ValueOfModule of) {
  const dialects::Numbers numbers(*of.module,
                                  dialects::ConstantData(*of.module, of.value));
  std::vector<double> elements(numbers.size());
  for (size_t i = 0; i < elements.size(); ++i) elements[i] = numbers[i];
  return elements;
}

// AllOf may go on to its second matcher, to explain a failure.
MATCHER_P2(ThenAlso, first, second,
           testing::DescribeMatcher<ValueOfModule>(second, negation)) {
  return ExplainMatchResult(first, arg, result_listener) &&
         ExplainMatchResult(second, arg, result_listener);
}

}  // namespace

ValueId FindValue(const Module& module, std::string_view name) {
  return Find(module, module.value_ids(), name);
}

NodeId FindNode(const Module& module, std::string_view name) {
  return Find(module, module.node_ids(), name);
}

absl::StatusOr<Module> RunOnText(Pass& pass, std::string_view text,
                                 int64_t onnx_opset) {
  NK_ASSIGN_OR_RETURN(Module module, ParseIr(text));
  const GraphId main = module.main_graph();
  const bool lends_opset = !module.dialect_version(main, "onnx").has_value() &&
                           absl::StrContains(text, "onnx::");
  if (lends_opset) module.SetDialectVersion(main, "onnx", onnx_opset);
  NK_RETURN_IF_ERROR(RunChecked(pass, module).status());
  if (lends_opset) {
    std::vector<DialectVersion> others;
    for (const DialectVersion& each : module.dialects(main)) {
      if (each.dialect != "onnx") others.push_back(each);
    }
    module.SetDialects(main, std::move(others));
  }
  return module;
}

testing::Matcher<const absl::StatusOr<Module>&> IsIr(std::string_view text) {
  const absl::StatusOr<Module> expected = ParseIr(text);
  return PrintsAs(TextOf(expected), expected.ok());
}

void PrintTo(const Module& module, std::ostream* out) {
  *out << "\n" << PrintIr(module);
}

void PrintTo(const absl::StatusOr<Module>& module, std::ostream* out) {
  *out << "\n" << TextOf(module);
}

void PrintTo(ValueOfModule value, std::ostream* out) {
  *out << (value.value.valid() ? Quote(value.module->name(value.value))
                               : "no value");
}

ValueMatcher IsNamed(std::string_view name) {
  const auto name_of = [](ValueOfModule of) {
    return of.module->name(of.value);
  };
  return ThenAlso(IsThere(), ResultOf("name", name_of, std::string(name)));
}

ValueMatcher IsOmitted() { return testing::Not(IsThere()); }

ValueMatcher ComputedBy(std::string_view kind) {
  return ThenAlso(IsThere(),
                  ResultOf("producer", KindBehind, std::string(kind)));
}

ValueMatcher ComputedBy(std::string_view kind,
                        const std::vector<ValueMatcher>& operands) {
  return AllOf(ComputedBy(kind),
               ThenAlso(ComputedBy(kind),
                        ResultOf("list of operands", OperandsBehind,
                                 testing::ElementsAreArray(operands))));
}

ValueMatcher IsConstantWith(
    const testing::Matcher<const std::vector<double>&>& elements) {
  return ThenAlso(HasData(), ResultOf("data", ElementsOf, elements));
}

}  // namespace namekeep
