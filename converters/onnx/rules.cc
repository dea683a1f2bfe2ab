#include "namekeep/converters/onnx/rules.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace namekeep::onnx_format {
namespace {

constexpr std::string_view kEscaped = "custom:";

bool NeedsEscape(std::string_view domain) {
  return domain == kStandardDialect || absl::StrContains(domain, "::") ||
         absl::EndsWith(domain, ":");
}

}  // namespace

std::string DialectOf(std::string_view domain) {
  if (domain.empty() || domain == "ai.onnx") {
    return std::string(kStandardDialect);
  }
  if (!NeedsEscape(domain)) return std::string(domain);
  return absl::StrCat(
      kEscaped, absl::StrReplaceAll(domain, {{"%", "%25"}, {":", "%3A"}}));
}

std::string DomainOf(std::string_view dialect) {
  if (dialect == kStandardDialect) return "";
  const std::string domain = absl::StrReplaceAll(
      absl::StripPrefix(dialect, kEscaped), {{"%25", "%"}, {"%3A", ":"}});
  return DialectOf(domain) == dialect ? domain : std::string(dialect);
}

NamingRules OnnxRules() {
  using Fault = FaultKind;
  const auto error = [](const char* who, const char* who_elsewhere = "") {
    return Verdict{Severity::kError, who, who_elsewhere};
  };
  const auto warning = [](const char* who) {
    return Verdict{Severity::kWarning, who, ""};
  };
  const Verdict both = error("onnx.checker and onnxruntime reject this");
  const Verdict checker = error("onnx.checker rejects this");
  const Verdict runtime = error("onnxruntime rejects this");
  const Verdict last_wins =
      error("onnx.checker rejects this, and onnxruntime silently uses the last",
            "onnx.checker rejects this");
  const Verdict tolerated = warning(
      "the ONNX specification forbids this, though onnx.checker and "
      "onnxruntime accept it");

  NamingRules rules;
  rules.format = "onnx";
  rules.names_required = true;
  rules.why_pinned =
      "a custom operator may look up its subgraph's inputs and outputs by "
      "name, as an EPContext does its own";

  rules.regions_define_outputs = true;

  rules.verdicts = {
      {Fault::kDuplicateValue, both},
      {Fault::kDuplicateConstant, checker},
      {Fault::kConflictingInitializers, last_wins},
      {Fault::kConflictingConstants, last_wins},
      {Fault::kOtherConflict, checker},
      {Fault::kConstantRedefinesInput, last_wins},
      {Fault::kAmbiguousDefault, last_wins},
      {Fault::kDuplicateNode, runtime},
      {Fault::kDuplicateConstantNode, tolerated},
      {Fault::kDuplicateFunction,
       error("recent versions of onnx.checker and onnxruntime reject this")},
      {Fault::kRepeatedFunctionOutput, both},
      {Fault::kRepeatedBranchOutput,
       error("onnxruntime silently leaves the first of the two outputs unset")},
      {Fault::kFunctionReturnsInput, runtime},
      {Fault::kShadowsEarlier, both},
      {Fault::kShadowsSortedAhead,
       error("onnxruntime sorts the outer node first, and then rejects this")},
      {Fault::kShadowsLater,
       warning("the ONNX specification forbids this, and onnxruntime accepts "
               "it only "
               "while its own sort keeps the outer node later")},
      {Fault::kShadowsHarmlessly, tolerated},
      {Fault::kShadowsInFunction, checker},
      {Fault::kShadowsForSibling,
       error("onnxruntime may silently use the outer value in both branches")},
      {Fault::kUndefinedValue, error("onnx.checker and onnxruntime reject this",
                                     "onnxruntime rejects this")},
      {Fault::kCycle, both},
      {Fault::kReturnsOuterValue, both},
      {Fault::kStaleReference,
       warning("onnx.checker and onnxruntime ignore this")},
      {Fault::kReadBeforeDefinition,
       {Severity::kNote,
        "onnx.checker rejects this, onnxruntime sorts them itself",
        "onnx.checker and onnxruntime reject this"}},
      {Fault::kUnnamedValue, error("onnx.checker rejects this",
                                   "onnx.checker or onnxruntime rejects this")},
      {Fault::kUnnamedOutput, both},
      {Fault::kUnnamedMainGraph, checker},
      {Fault::kUnnamedRegion, both},
  };
  return rules;
}

}  // namespace namekeep::onnx_format
