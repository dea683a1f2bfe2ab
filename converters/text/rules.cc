#include "namekeep/converters/text/rules.h"

#include "namekeep/ir/diagnostic.h"

namespace namekeep::text_format {

NamingRules TextRules() {
  using Fault = FaultKind;
  NamingRules rules;
  rules.format = "ir";
  rules.suffix_separator = ".";
  rules.last_definition_keeps_name = true;
  rules.class_prefix = "__torch__.";
  rules.runs_every_node = true;
  rules.why_pinned = "the text's `pin` says that a runtime looks it up by name";
  const Verdict confusing = {
      Severity::kWarning,
      "the text means the latest definition, and printing tells them apart",
      ""};
  for (const Fault fault :
       {Fault::kDuplicateValue, Fault::kDuplicateConstant,
        Fault::kConflictingInitializers, Fault::kConflictingConstants,
        Fault::kOtherConflict, Fault::kConstantRedefinesInput,
        Fault::kShadowsEarlier, Fault::kShadowsSortedAhead,
        Fault::kShadowsLater, Fault::kShadowsHarmlessly,
        Fault::kShadowsForSibling, Fault::kShadowsInFunction}) {
    rules.verdicts[fault] = confusing;
  }
  for (const Fault fault :
       {Fault::kDuplicateNode, Fault::kDuplicateConstantNode}) {
    rules.verdicts[fault] = {Severity::kWarning,
                             "nothing in the text refers to a node's name", ""};
  }
  for (const Fault fault :
       {Fault::kAmbiguousDefault, Fault::kDuplicateFunction,
        Fault::kRepeatedFunctionOutput, Fault::kRepeatedBranchOutput,
        Fault::kFunctionReturnsInput}) {
    rules.verdicts[fault] = {Severity::kNote, "", ""};
  }
  return rules;
}

}  // namespace namekeep::text_format
