// What differs between file formats, as plain data. A reader leaves it on the
// module, so that passes need know no format.

#ifndef NAMEKEEP_IR_CORE_CONVENTIONS_H_
#define NAMEKEEP_IR_CORE_CONVENTIONS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/types.h"

namespace namekeep {
class Module;
}  // namespace namekeep

namespace namekeep::internal {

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

// What can be told of a tensor's type.
struct KnownType {
  ElementType element = ElementType::kUnknown;
  TypeId shaped_like;
};

struct Conventions {
  // Stands between a stem and its number.
  std::string suffix_separator = "_";
  // Whether a file needs a name on every value and graph.
  bool names_required = false;
  // Whether an unnamed value is a fault even so.
  bool value_names_expected = false;
  bool nodes_have_names = true;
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
  // If the model's inputs include weights that another file fills by name, what
  // to do about that.
  std::string how_to_rename_weights;

  // What the names of classes start with, in types.
  std::string class_prefix;
  // The kinds of node whose strings, but for a "value", name a member of a
  // class or a variable.
  std::vector<std::string> member_kinds;

  // The type of a node's first result, from that of its first operand. May be
  // null.
  KnownType (*result_type)(const Module&, NodeId, KnownType) = nullptr;

  // The kind of node whose only result is the data in its attribute.
  std::string constant_kind;
  // Whether a region's outputs must be values of its own.
  bool regions_define_outputs = false;
  // The kind of node whose regions must not return one value twice.
  std::string branching_kind;
  // The kind of node that passes a value on, and for each kind of type the
  // first version of its dialect that does so.
  std::string identity_kind;
  absl::flat_hash_map<TypeKind, int64_t> identity_since;
  // What the operands of a kind of node are called, for readable names. A
  // layer's parameters are "weight" and "bias"; empty text says nothing.
  absl::flat_hash_map<std::string, std::vector<std::string>> operand_roles;

  // The kind of node that adds a bias to a layer which takes none itself.
  std::string addition_kind;

  // A node whose kind starts with one of these may have effects, unless it
  // starts with one of the next.
  std::vector<std::string> impure_kinds;
  std::vector<std::string> pure_kinds;

  // A fault that is not listed is an error. One that is a note is no fault.
  absl::flat_hash_map<FaultKind, Verdict> verdicts;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_CORE_CONVENTIONS_H_
