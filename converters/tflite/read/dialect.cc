#include "namekeep/converters/tflite/read/dialect.h"

#include "namekeep/ir/diagnostic.h"

namespace namekeep::tflite_format {

internal::Conventions TfliteConventions() {
  using Fault = internal::FaultKind;
  const auto verdict = [](Severity severity, const char* who) {
    return internal::Verdict{severity, who, ""};
  };

  internal::Conventions conventions;
  conventions.value_names_expected = true;
  conventions.nodes_have_names = false;
  conventions.links_by_name = false;
  conventions.pinning_prefix = "VALIDATION:";
  conventions.why_pinned =
      "LiteRT tells a validation subgraph by the start of its name, and a Flex "
      "operator calls a subgraph by its name";
  conventions.symbols_keep_length = true;
  conventions.member_kinds = {"tfl::VAR_HANDLE"};
  conventions.impure_kinds = {"tfl::BUILTIN_",  "tfl::CALL", "tfl::CUSTOM",
                              "tfl::HASHTABLE", "tfl::IF",   "tfl::STABLEHLO",
                              "tfl::WHILE"};
  conventions.addition_kind = "tfl::ADD";
  for (const char* kind : {"tfl::CONV_2D", "tfl::CONV_3D",
                           "tfl::DEPTHWISE_CONV_2D", "tfl::FULLY_CONNECTED"}) {
    conventions.operand_roles[kind] = {"", "weight", "bias"};
  }
  conventions.operand_roles.insert({
      {"tfl::TRANSPOSE_CONV", {"shape", "weight", "", "bias"}},
      {"tfl::BATCH_MATMUL", {"", "weight"}},
      {"tfl::PRELU", {"", "weight"}},
      {"tfl::GATHER", {"data", "indices"}},
      {"tfl::RESHAPE", {"", "shape"}},
      {"tfl::TRANSPOSE", {"", "perm"}},
      {"tfl::PAD", {"", "pads"}},
      {"tfl::MEAN", {"", "axes"}},
      {"tfl::SUM", {"", "axes"}},
      {"tfl::SLICE", {"", "starts", "sizes"}},
      {"tfl::STRIDED_SLICE", {"", "starts", "ends", "steps"}},
  });
  conventions.verdicts = {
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
  return conventions;
}

}  // namespace namekeep::tflite_format
