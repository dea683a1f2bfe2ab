#include "namekeep/converters/netdef/dialect.h"

#include "namekeep/ir/diagnostic.h"

namespace namekeep::netdef_format {

internal::Conventions NetDefConventions() {
  using Fault = internal::FaultKind;
  internal::Conventions conventions;
  conventions.suffix_separator = ".";
  conventions.last_definition_keeps_name = true;
  conventions.namesakes_are_versions = true;
  conventions.impure_kinds = {""};  // Every blob stays in the workspace.
  conventions.why_pinned =
      "an operator takes the blob's name for a database key or derives another "
      "from it, and no argument can say otherwise";
  for (const char* kind :
       {"caffe2::Conv", "caffe2::ConvTranspose", "caffe2::FC"}) {
    conventions.operand_roles[kind] = {"", "weight", "bias"};
  }
  conventions.operand_roles["caffe2::SpatialBN"] = {
      "", "weight", "bias", "running_mean", "running_var"};
  // A blob is a variable, and nothing refers to an operator's name.
  for (const Fault fault :
       {Fault::kDuplicateValue, Fault::kAmbiguousDefault, Fault::kDuplicateNode,
        Fault::kShadowsEarlier, Fault::kShadowsSortedAhead,
        Fault::kShadowsLater, Fault::kShadowsHarmlessly}) {
    conventions.verdicts[fault] = {Severity::kNote, "", ""};
  }
  conventions.verdicts[Fault::kUndefinedValue] = {
      Severity::kError, "Caffe2 rejects an external output that nothing writes",
      ""};
  conventions.verdicts[Fault::kUndeclaredInput] = {
      Severity::kError, "Caffe2 rejects this in a net that declares others",
      ""};
  return conventions;
}

}  // namespace namekeep::netdef_format
