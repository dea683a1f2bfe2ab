#include "namekeep/passes/check/fault_text.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::internal {
namespace {

struct FaultWords {
  std::string_view code;
  std::string_view message;  // With $ for the name.
  std::string_view other_label;
  std::string_view subject_label;
  std::string_view repaired = "repairs it";  // What `fix` does.
  std::string_view unrepaired = "no renaming can repair it";
};

FaultWords WordsFor(FaultKind kind) {
  constexpr std::string_view kShadows =
      "value $ has the name of a value in an enclosing graph";
  constexpr std::string_view kConflicts =
      "value $ is defined twice, with different data";
  constexpr std::string_view kInsertsIdentity = "inserts an Identity";
  constexpr std::string_view kLacksIdentity =
      "an Identity would repair it, but the output is pinned or the opset has "
      "none for its type";
  switch (kind) {
    case FaultKind::kDuplicateValue:
    case FaultKind::kDuplicateConstant:
      return {"duplicate-value", "value $ is defined twice",
              "first",           "again",
              "repairs it",      "both are pinned, so neither can be renamed"};
    case FaultKind::kConflictingInitializers:
    case FaultKind::kConflictingConstants:
    case FaultKind::kOtherConflict:
      return {"conflicting-data", kConflicts, "first", "again"};
    case FaultKind::kConstantRedefinesInput:
      return {"conflicting-data", "input $ is defined again as a constant",
              "first", "again"};
    case FaultKind::kAmbiguousDefault:
      return {"ambiguous-default",
              "input $ has a default, and one of the two is given twice",
              "first", "again"};
    case FaultKind::kDuplicateNode:
    case FaultKind::kDuplicateConstantNode:
      return {"duplicate-node", "node name $ is used twice", "first", "again"};
    case FaultKind::kDuplicateFunction:
      return {"duplicate-function",
              "function $ is defined twice",
              "first",
              "again",
              "",
              "nothing says which one a call means, so remove one"};
    case FaultKind::kRepeatedFunctionOutput:
    case FaultKind::kRepeatedBranchOutput:
      return {"repeated-output", "value $ is returned twice",
              "first",           "again",
              kInsertsIdentity,  kLacksIdentity};
    case FaultKind::kFunctionReturnsInput:
      return {"returns-input",  "a function returns its input $ directly",
              "input",          "output",
              kInsertsIdentity, kLacksIdentity};
    case FaultKind::kShadowsEarlier:
    case FaultKind::kShadowsSortedAhead:
    case FaultKind::kShadowsLater:
    case FaultKind::kShadowsHarmlessly:
    case FaultKind::kShadowsInFunction:
      return {"shadowed-value", kShadows, "outer", "inner"};
    case FaultKind::kShadowsForSibling:
      return {"shadowed-initializer",
              "constant $ has the name of an outer value that a sibling "
              "branch reads",
              "outer", "inner"};
    case FaultKind::kUndefinedValue:
      return {"undefined-value", "value $ is read but never defined", "",
              "read"};
    case FaultKind::kUndeclaredInput:
      return {
          "undefined-value",
          "value $ is read, but is neither written before nor a declared input",
          "", "read"};
    case FaultKind::kCycle:
      return {"cycle", "value $ depends on itself", "output", "read"};
    case FaultKind::kReturnsOuterValue:
      return {"returns-outer-value",
              "a subgraph returns the outer value $ directly",
              "outer",
              "inner",
              kInsertsIdentity,
              kLacksIdentity};
    case FaultKind::kStaleReference:
      return {"stale-reference",
              "$ is mentioned, but no such value is in reach", "", "at"};
    case FaultKind::kReadBeforeDefinition:
      return {"node-order", "", "", ""};
    case FaultKind::kUnnamedValue:
      return {"missing-name", "a value has no name", "", "at"};
    case FaultKind::kUnnamedOutput:
      return {"unnamed-output", "an output does not say which value it is", "",
              "at"};
    case FaultKind::kUnnamedMainGraph:
    case FaultKind::kUnnamedRegion:
      return {"missing-name", "a graph has no name", "", "at"};
    case FaultKind::kDuplicateSignature:
      return {"duplicate-signature", "signature key $ is used twice", "first",
              "again"};
    case FaultKind::kDuplicateSignatureName:
      return {"duplicate-signature-name", "a signature uses the name $ twice",
              "first", "again"};
    case FaultKind::kUnnamedSignature:
      return {"missing-signature-name", "a signature has no key", "", "at"};
    case FaultKind::kUnnamedSignatureEnd:
      return {"missing-signature-name",
              "an input or output of a signature has no name", "", "at"};
  }
  return {};
}

UserMessage WhatFixDoes(const Fault& fault, const FaultWords& wording) {
  const UserMessage fix = Cite(Action::kFix);
  const UserMessage refuses = Say(", so ", fix, " refuses it unless given ",
                                  CiteOption("bind-in-order"));
  switch (fault.reading) {
    case Reading::kLast:
      return fix + " makes every read use the last, as onnxruntime does";
    case Reading::kPairedOutputs:
      return fix + " gives each output of that name one definition, in order";
    case Reading::kDoubtful:
      return "the file does not say which a read means" + refuses;
    case Reading::kDoubtfulConstants:
      return "the file's order says otherwise" + refuses + " or " +
             CiteOption("last-constant-wins");
    case Reading::kInOrder:
    case Reading::kAny:
      break;
  }
  if (fault.repairable) return Say(fix, " ", wording.repaired);
  const UserMessage rename = Cite(Action::kRename, "kind", "signature");
  switch (fault.kind) {
    case FaultKind::kStaleReference:
      return fix + " leaves it, and gives that name to nothing else";
    case FaultKind::kDuplicateSignature:
      return Say(rename, " renames that of one graph, with ",
                 CiteOption("scope", "PATH"), " ",
                 CiteOption("set", "OLD=NEW"));
    case FaultKind::kDuplicateSignatureName:
    case FaultKind::kUnnamedSignatureEnd:
      return Say(rename, " names one, with ", CiteOption("set-input", "N=NEW"),
                 " or ", CiteOption("set-output", "N=NEW"));
    default:
      return std::string(wording.unrepaired);
  }
}

// Calls `visit` with the place's id, if it has one.
template <typename Visit>
void VisitPlace(const FaultPlace& place, const Visit& visit) {
  std::visit(
      [&](auto id) {
        if constexpr (!std::is_same_v<decltype(id), std::monostate>) visit(id);
      },
      place);
}

GraphId GraphOf(const Module& module, const Fault& fault) {
  GraphId graph;
  VisitPlace(fault.subject, [&](auto id) {
    if constexpr (std::is_same_v<decltype(id), GraphId>) {
      graph = id;
    } else {
      graph = module.graph(id);
    }
  });
  return graph;
}

bool IsInAuxiliaryGraph(const Module& module, const Fault& fault) {
  GraphId graph = GraphOf(module, fault);
  while (graph.valid() && module.role(graph) == GraphRole::kRegion) {
    graph = module.enclosing_graph(graph);
  }
  return graph.valid() && module.role(graph) == GraphRole::kAuxiliary;
}

const Verdict* VerdictOn(const Module& module, FaultKind kind) {
  const auto& verdicts = module.rules().verdicts;
  const auto found = verdicts.find(kind);
  return found == verdicts.end() ? nullptr : &found->second;
}

const std::string& WhoMinds(const Module& module, const Verdict& verdict,
                            GraphId graph) {
  return graph == module.main_graph() || verdict.who_minds_elsewhere.empty()
             ? verdict.who_minds
             : verdict.who_minds_elsewhere;
}

}  // namespace

std::string_view FaultCode(FaultKind kind) { return WordsFor(kind).code; }

Severity FaultSeverity(const Module& module, const Fault& fault) {
  if (IsInAuxiliaryGraph(module, fault)) return Severity::kWarning;
  const Verdict* verdict = VerdictOn(module, fault.kind);
  return verdict != nullptr ? verdict->severity : Severity::kError;
}

Diagnostic DescribeFault(const Module& module, const Fault& fault,
                         Locator& locator) {
  const FaultWords wording = WordsFor(fault.kind);
  Diagnostic diagnostic;
  diagnostic.severity = FaultSeverity(module, fault);
  diagnostic.code = wording.code;
  diagnostic.name = fault.kind == FaultKind::kDuplicateFunction
                        ? module.label(std::get<GraphId>(fault.subject))
                        : module.names().text(fault.name);
  diagnostic.message =
      absl::StrReplaceAll(wording.message, {{"$", Quote(diagnostic.name)}});

  const auto add_place = [&](const FaultPlace& place, std::string_view label) {
    VisitPlace(place, [&](auto id) {
      diagnostic.places.emplace_back(locator.Locate(id)).label = label;
    });
  };
  add_place(fault.other, wording.other_label);
  add_place(fault.subject, wording.subject_label);

  if (IsInAuxiliaryGraph(module, fault)) {
    diagnostic.advice =
        "this graph is neither checked nor loaded for inference; ";
  } else if (const Verdict* verdict = VerdictOn(module, fault.kind)) {
    diagnostic.advice =
        WhoMinds(module, *verdict, GraphOf(module, fault)) + "; ";
  }
  diagnostic.SetAdvice(diagnostic.advice + WhatFixDoes(fault, wording));
  return diagnostic;
}

std::optional<Diagnostic> UnnamedNote(const Findings& findings) {
  std::vector<std::string> counts;
  if (findings.unnamed_nodes > 0) {
    counts.push_back(Plural(findings.unnamed_nodes, "unnamed node"));
  }
  if (findings.unnamed_values > 0) {
    counts.push_back(Plural(findings.unnamed_values, "unnamed value"));
  }
  if (counts.empty()) return std::nullopt;
  return Note("unnamed", absl::StrJoin(counts, " and ") +
                             ", which is allowed; " + Cite(Action::kFix) +
                             " gives names");
}

std::optional<Diagnostic> ReuseNote(const Findings& findings) {
  if (findings.reused_names == 0) return std::nullopt;
  return Note("reused",
              Plural(findings.reused_names, "write") +
                  " to a name that was written before, which is allowed; " +
                  Cite(Action::kFix) + " gives each version its own");
}

std::optional<Diagnostic> PinnedNote(const Module& module,
                                     const Findings& findings) {
  constexpr size_t kMaxListed = 3;
  if (findings.pinned_values == 0) return std::nullopt;
  std::string message =
      absl::StrCat(Plural(findings.pinned_values, "pinned name"),
                   ", never changed: ", module.rules().why_pinned);
  const std::vector<ValueId>& shadows = findings.pinned_shadows;
  for (size_t i = 0; i < shadows.size() && i < kMaxListed; ++i) {
    absl::StrAppend(&message, i == 0 ? "; not counted as shadowing: " : ", ",
                    Quote(module.name(shadows[i])));
  }
  if (shadows.size() > kMaxListed) {
    absl::StrAppend(&message, " and ", shadows.size() - kMaxListed, " more");
  }
  const auto is_result = [&](ValueId value) {
    return module.producer(value).valid();
  };
  if (std::any_of(shadows.begin(), shadows.end(), is_result)) {
    message += "; a runtime may still reject one that a node defines";
  }
  return Note("pinned", message);
}

std::optional<Diagnostic> NodeOrderNote(const Module& module,
                                        const Findings& findings,
                                        Locator& locator) {
  if (findings.early_reads == 0) return std::nullopt;
  const UseId use = findings.first_early_read;
  std::string message = absl::StrCat(
      "nodes are out of order, which no renaming changes: ",
      Plural(findings.early_reads, "read"), " before the definition, first ",
      Quote(module.name(module.value(use))), " at ", locator.Describe(use));
  if (const Verdict* verdict =
          VerdictOn(module, FaultKind::kReadBeforeDefinition)) {
    absl::StrAppend(&message, "; ",
                    WhoMinds(module, *verdict, module.graph(use)));
  }
  return Note(FaultCode(FaultKind::kReadBeforeDefinition),
              Say(message, "; ", Cite(Action::kRunPasses, "passes", "sort"),
                  " orders them"));
}

}  // namespace namekeep::internal
