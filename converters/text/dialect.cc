#include "namekeep/converters/text/dialect.h"

#include "namekeep/ir/diagnostic.h"

namespace namekeep::text_format {

internal::Conventions TextConventions() {
  using Fault = internal::FaultKind;
  internal::Conventions conventions;
  conventions.suffix_separator = ".";
  conventions.last_definition_keeps_name = true;
  conventions.class_prefix = "__torch__.";
  conventions.member_kinds = {"prim::GetAttr", "prim::SetAttr",
                              "prim::CallMethod", "prim::Constant"};
  conventions.impure_kinds = {""};
  conventions.pure_kinds = {"onnx::", "nn::", "canon::"};
  conventions.why_pinned =
      "the text's `pin` says that a runtime looks it up by name";
  const internal::Verdict confusing = {
      Severity::kWarning,
      "the text means the latest definition, and printing tells them apart",
      ""};
  for (const Fault fault :
       {Fault::kDuplicateValue, Fault::kDuplicateConstant,
        Fault::kConflictingInitializers, Fault::kConstantRedefinesInput,
        Fault::kShadowsEarlier, Fault::kShadowsSortedAhead,
        Fault::kShadowsLater, Fault::kShadowsHarmlessly,
        Fault::kShadowsForSibling, Fault::kShadowsInFunction}) {
    conventions.verdicts[fault] = confusing;
  }
  conventions.verdicts[Fault::kDuplicateNode] = {
      Severity::kWarning, "nothing in the text refers to a node's name", ""};
  for (const Fault fault :
       {Fault::kAmbiguousDefault, Fault::kDuplicateFunction,
        Fault::kRepeatedFunctionOutput, Fault::kFunctionReturnsInput}) {
    conventions.verdicts[fault] = {Severity::kNote, "", ""};
  }
  return conventions;
}

}  // namespace namekeep::text_format
