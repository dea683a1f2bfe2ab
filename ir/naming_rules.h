// What a format asks of names, as plain data. A reader gives it to the module,
// so that passes need know no format.

#ifndef NAMEKEEP_IR_NAMING_RULES_H_
#define NAMEKEEP_IR_NAMING_RULES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/diagnostic.h"

namespace namekeep {

// Faults, split as finely as the tools of any format tell them apart.
enum class FaultKind : uint8_t {
  // Two definitions in one graph.
  kDuplicateValue,
  kDuplicateConstant,        // Initializers or constants, with equal data.
  kConflictingInitializers,  // With different data.
  kConflictingConstants,  // With different data, the last a main-graph node's.
  kOtherConflict,         // With different data, in any other way.
  kConstantRedefinesInput,
  kAmbiguousDefault,  // Inputs and initializers that do not pair up.
  kDuplicateNode,
  kDuplicateConstantNode,  // At most one of the two is not a constant.
  kDuplicateFunction,
  kRepeatedFunctionOutput,
  kRepeatedBranchOutput,
  kFunctionReturnsInput,
  // A name of an enclosing graph, defined again. The first four are in order
  // of gravity.
  kShadowsEarlier,      // By a node, after the outer definition.
  kShadowsSortedAhead,  // By a node, before it in the file but not once sorted.
  kShadowsLater,        // By a node, before it in both orders.
  kShadowsHarmlessly,   // By an input, an initializer, or the owner's region.
  kShadowsForSibling,   // By an initializer, while a sibling reads the outer.
  kShadowsInFunction,   // As kShadowsEarlier, by a constant within a function.
  // Names that lead nowhere.
  kUndefinedValue,
  kUndeclaredInput,
  kCycle,
  kReturnsOuterValue,
  kStaleReference,
  kReadBeforeDefinition,
  // Missing names.
  kUnnamedValue,
  kUnnamedOutput,
  kUnnamedMainGraph,
  kUnnamedRegion,
  // Signatures.
  kDuplicateSignature,
  kDuplicateSignatureName,
  kUnnamedSignature,
  kUnnamedSignatureEnd,
};

// How the tools of a format take a fault.
struct Verdict {
  Severity severity = Severity::kError;
  std::string who_minds;  // A clause, such as "onnxruntime rejects this".
  std::string who_minds_elsewhere;  // Outside the main graph, if that differs.
};

struct NamingRules {
  // As Format::name. Empty for a module that belongs to no format.
  std::string format;
  // Stands between a stem and its number.
  std::string suffix_separator = "_";
  // Whether a file needs a name on every value and graph.
  bool names_required = false;
  // Whether an unnamed value is a fault even so.
  bool value_names_expected = false;
  bool nodes_have_names = true;
  bool graphs_have_names = true;
  bool dims_have_names = true;
  bool has_signatures = false;
  // After inputs and outputs; if not, an initializer does, or the first.
  bool last_definition_keeps_name = false;
  // Whether values of one name are the versions of one variable.
  bool namesakes_are_versions = false;
  // Whether a read finds its value by name. If not, namesakes confuse only
  // those who look a name up.
  bool links_by_name = true;
  // A clause, such as "a custom operator may look it up by name".
  std::string why_pinned =
      "a custom operator may look up its subgraph's inputs and outputs by name";
  // Operators use these though no value has them, so none may be given one.
  std::vector<std::string> implied_names;
  // A graph whose name starts so is pinned.
  std::string pinning_prefix;
  // Whether the name of a file or a member can only be replaced by one as long.
  bool symbols_keep_length = false;
  // Whether the model's inputs include weights that another file fills by name.
  bool has_weights_elsewhere = false;

  // What the names of classes start with, in types.
  std::string class_prefix;

  // Whether a region's outputs must be values of its own.
  bool regions_define_outputs = false;
  // Whether each initializer must be an input too, and is a constant even so.
  bool initializers_are_inputs = false;
  // Whether a node that no output needs may still be run, for its effects.
  bool runs_every_node = false;

  // A fault that is not listed is an error. One that is a note is no fault.
  absl::flat_hash_map<FaultKind, Verdict> verdicts;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_NAMING_RULES_H_
