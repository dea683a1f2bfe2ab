#include "namekeep/converters/netdef/rules.h"

#include "namekeep/ir/diagnostic.h"

namespace namekeep::netdef_format {

NamingRules NetDefRules() {
  using Fault = FaultKind;
  NamingRules rules;
  rules.suffix_separator = ".";
  rules.last_definition_keeps_name = true;
  rules.namesakes_are_versions = true;
  rules.runs_every_node = true;
  rules.why_pinned =
      "an operator takes the blob's name for a database key or derives another "
      "from it, and no argument can say otherwise";

  // A blob is a variable, and nothing refers to an operator's name.
  for (const Fault fault :
       {Fault::kDuplicateValue, Fault::kAmbiguousDefault, Fault::kDuplicateNode,
        Fault::kShadowsEarlier, Fault::kShadowsSortedAhead,
        Fault::kShadowsLater, Fault::kShadowsHarmlessly}) {
    rules.verdicts[fault] = {Severity::kNote, "", ""};
  }
  rules.verdicts[Fault::kUndefinedValue] = {
      Severity::kError, "Caffe2 rejects an external output that nothing writes",
      ""};
  rules.verdicts[Fault::kUndeclaredInput] = {
      Severity::kError, "Caffe2 rejects this in a net that declares others",
      ""};
  return rules;
}

}  // namespace namekeep::netdef_format
