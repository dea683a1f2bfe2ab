// The kinds of entity in a module, and how each is stored.

#ifndef NAMEKEEP_IR_ENTITIES_H_
#define NAMEKEEP_IR_ENTITIES_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/container/inlined_vector.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"

namespace namekeep {

enum class GraphRole : uint8_t {
  kMain,       // Its inputs and outputs are the model's interface.
  kFunction,   // Known by its label; sees no other graph's values.
  kRegion,     // Nested in a node, or the default for a function's attribute.
  kAuxiliary,  // Not loaded for inference, such as a training step.
  kSubgraph,   // A root that a signature runs, or a node that gives its number.
};

enum class ValueKind : uint8_t {
  kInput,  // With data, it is an initializer too: the input's default.
  kInitializer,
  kResult,
  kUndefined,  // Stands for a name that is mentioned but never defined.
  kErased,
  kVariable,  // State that nodes change in place.
  kScratch,   // Has no data and no producer: working storage, or unused.
};

// The ways in which a value is mentioned.
enum class UseKind : uint8_t {
  // Owned by a node.
  kOperand,
  kAttribute,       // Read through an attribute that names it.
  kNodeAnnotation,  // Describes one of the node's own operands or results.
  // Owned by a graph.
  kOutput,
  kDeclaration,    // States the value's type.
  kAnnotation,     // Describes the value in another way.
  kParameter,      // Part of another value's annotation, such as its scale.
  kBindingTarget,  // An initializer that training overwrites.
  kBindingSource,  // The output that overwrites it.
  kErased,
  kSignature,  // Fed or fetched through a signature. Owned by a graph.
};

// A signature is a way to run a root graph, with names of its own for the
// inputs and outputs.
enum class SignatureRole : uint8_t {
  kKey,  // The signature itself. Callers choose it by this name.
  kInput,
  kOutput,
};

// Whether such a use takes the value's data into the computation.
constexpr bool IsRead(UseKind kind) {
  return kind == UseKind::kOperand || kind == UseKind::kAttribute ||
         kind == UseKind::kOutput;
}

// Whether such a use only describes its value, and so is erased with it.
constexpr bool IsDescription(UseKind kind) {
  return kind == UseKind::kNodeAnnotation || kind == UseKind::kDeclaration ||
         kind == UseKind::kAnnotation;
}

// The version of an operator set. The dialect is a kind's part before "::".
struct DialectVersion {
  std::string dialect;
  int64_t version = 0;

  friend bool operator==(const DialectVersion& a, const DialectVersion& b) {
    return a.dialect == b.dialect && a.version == b.version;
  }
};

// Text that goes with a node from one format to another, and means nothing to a
// pass.
enum class NodeNote : uint8_t {
  kScope,
  kComment,
  kUnmodelled,  // The fields of its file that the IR does not model.
};

// How many entities a reader expects, so that no array has to grow.
struct Capacity {
  size_t graphs = 0;
  size_t nodes = 0;
  size_t values = 0;
  size_t uses = 0;
  size_t names = 0;
};

namespace internal {

template <typename T>
using SmallList = absl::InlinedVector<T, 4>;

using ExtrasId = Id<struct ExtrasTag>;
using TieId = Id<struct TieTag>;

struct GraphRecord {
  GraphRole role = GraphRole::kMain;
  bool erased = false;
  bool pinned_interface = false;
  bool pinned_name = false;
  bool has_signature = false;
  NameId name;
  NameId label;                 // In the table of symbols.
  uint32_t overload_bytes = 0;  // At the end of a function's label.
  NameId function_name;
  int32_t list_index = -1;
  GraphId enclosing;
  GraphId root;
  NodeId parent;
  NodeId first_node;
  NodeId last_node;
  SmallList<ValueId> inputs;
  SmallList<ValueId> initializers;
  SmallList<ValueId> storage;
  SmallList<UseId> outputs;
  SmallList<UseId> references;
  SmallList<GraphId> companions;
};

struct KindRecord {
  std::string_view whole;
  std::string_view dialect;
  std::string_view op;
};

struct NodeRecord {
  KindId kind;
  NameId name;
  GraphId graph;  // Invalid once erased.
  NodeId previous;
  NodeId next;  // Kept once erased, so that a loop can go on from here.
  uint32_t first_operand = 0;
  uint32_t operand_count = 0;
  uint32_t first_result = 0;
  uint32_t result_count = 0;
  ExtrasId extras;
};

// What many nodes lack, kept apart so that they do not pay for it.
struct NodeExtras {
  SmallList<AttributeId> attributes;
  SmallList<GraphId> regions;
  SmallList<UseId> references;
};

struct ValueRecord {
  ValueKind kind = ValueKind::kResult;
  bool pinned = false;
  bool undeclared = false;
  NameId name;
  TypeId type;
  GraphId graph;
  NodeId producer;
  uint32_t result_index = 0;
  TensorId data;
  UseId first_use;
  TieId tie;
  uint32_t exposures = 0;  // As a root graph's output, or through a signature.
};

struct UseRecord {
  UseKind kind = UseKind::kOperand;
  uint32_t owner = 0;  // A node's index or a graph's, as `kind` says.
  UseId previous;
  UseId next;
};

struct AttributeRecord {
  NameId name;  // In the table of symbols.
  NodeId node;  // Invalid once replaced or removed.
  AttributeValue value;
};

inline constexpr size_t kNodeNoteCount = 3;

struct SignatureRecord {
  SignatureRole role = SignatureRole::kKey;
  NameId name;
  SignatureId key;
  GraphId graph;  // Invalid once erased.
  UseId use;
};

}  // namespace internal
}  // namespace namekeep

#endif  // NAMEKEEP_IR_ENTITIES_H_
