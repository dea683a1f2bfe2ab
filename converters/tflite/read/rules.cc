#include "namekeep/converters/tflite/read/rules.h"

#include "namekeep/ir/diagnostic.h"

namespace namekeep::tflite_format {

NamingRules TfliteRules(Flavour flavour, bool is_language_model) {
  using Fault = FaultKind;
  const auto verdict = [](Severity severity, const char* who) {
    return Verdict{severity, who, ""};
  };

  NamingRules rules;
  rules.format = flavour == Flavour::kCircle ? "circle" : "tflite";
  rules.value_names_expected = true;
  rules.nodes_have_names = false;
  rules.dims_have_names = false;
  rules.has_signatures = true;
  rules.links_by_name = false;
  rules.pinning_prefix = "VALIDATION:";
  rules.why_pinned =
      is_language_model
          ? "MediaPipe finds a language model's weights by their names"
          : "LiteRT tells a validation subgraph by the start of its name, and "
            "a Flex operator calls a subgraph by its name";
  rules.symbols_keep_length = true;
  rules.runs_every_node = true;
  rules.verdicts = {
      {Fault::kDuplicateValue,
       verdict(Severity::kError,
               "a look-up by name may find the wrong tensor, and LiteRT's "
               "CompiledModel may reject two inputs or outputs of one name")},
      {Fault::kUnnamedValue,
       verdict(Severity::kError,
               "LiteRT runs this, but no look-up by name finds the tensor")},
      {Fault::kDuplicateSignature,
       verdict(Severity::kError, "callers can reach only one of the two")},
      {Fault::kDuplicateSignatureName,
       verdict(Severity::kError, "LiteRT silently keeps only the last")},
      {Fault::kUnnamedSignature,
       verdict(Severity::kError, "callers have no name to choose it by")},
      {Fault::kUnnamedSignatureEnd,
       verdict(Severity::kError,
               "callers cannot reach it through the signature")},
      {Fault::kUnnamedOutput, verdict(Severity::kWarning, "its index is -1")},
      {Fault::kCycle,
       verdict(Severity::kWarning,
               "an operator reads the tensor before any has written it")},
  };
  return rules;
}

}  // namespace namekeep::tflite_format
