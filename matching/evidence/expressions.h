#ifndef NAMEKEEP_MATCHING_EVIDENCE_EXPRESSIONS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_EXPRESSIONS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {

using dialects::Role;

// What a value depends on. A result is as high in this order as its operands.
enum class Nature : uint8_t {
  kConstant,
  kFoldable,  // Computed from constants alone.
  kOfShapes,  // From those and shapes.
  kVarying,
};

// A module with its repetitions taken out. Values that must hold the same data
// (equal constants, copies, and equal nodes on equal operands) form a class,
// for which the first stands, and so do such nodes. But for order() and
// Class(), all here takes and gives only those first ones.
class Expressions {
 public:
  explicit Expressions(Contents& contents);

  const Module& module() const { return module_; }
  Contents& contents() const { return contents_; }

  // Every node, after what it and its regions' outputs read.
  const std::vector<NodeId>& order() const { return order_; }
  ValueId Class(ValueId value) const {
    return value.valid() ? values_[value].first : value;
  }
  // Invalid for a copy or a constant, which compute nothing.
  NodeId Class(NodeId node) const { return nodes_[node].first; }

  // For any value: what it is a copy of; invalid if it is none.
  ValueId Copied(ValueId value) const;

  Nature nature(ValueId value) const { return values_[value].nature; }
  bool IsVarying(ValueId value) const {
    return value.valid() && nature(value) == Nature::kVarying;
  }
  // As stated, or as follows from what is; else kUnknown.
  ElementType element(ValueId value) const { return values_[value].element; }
  bool IsReturned(ValueId value) const { return values_[value].is_returned; }
  // Invalid for a constant, an input and the like.
  NodeId producer(ValueId value) const;
  Role role(NodeId node) const {
    return node.valid() ? nodes_[node].role : Role::kOther;
  }
  uint64_t signature(NodeId node) const { return nodes_[node].signature; }

  // Operands, then the values that attributes name.
  Values Reads(NodeId node) const;
  // Once for each read.
  absl::Span<const NodeId> readers(ValueId value) const;

  // For a constant, or one that is only reshaped: its elements, without the
  // shape. Else 0.
  uint64_t BytesOf(ValueId value) const;

  // Each is invalid if there is none.
  ValueId FindConstant(uint64_t data) const;
  NodeId FindNode(uint64_t signature, const Values& reads) const;

 private:
  struct ValueFacts {
    ValueId first;
    Nature nature = Nature::kVarying;
    bool is_returned = false;
    ElementType element = ElementType::kUnknown;
  };
  struct NodeFacts {
    uint64_t signature = 0;
    NodeId first;
    Role role = Role::kOther;
    uint8_t copied = 0;  // The operand that a copy passes on.
  };

  void AddConstant(ValueId value);
  std::optional<size_t> UnchangedOperand(NodeId node, const Values& reads);
  void AddNode(NodeId node);
  void IndexReaders();

  Contents& contents_;
  const Module& module_;
  std::vector<NodeId> order_;
  IdVector<ValueId, ValueFacts> values_;
  IdVector<NodeId, NodeFacts> nodes_;
  absl::flat_hash_map<uint64_t, ValueId> constants_;
  absl::flat_hash_map<uint64_t, NodeId> by_key_;
  absl::flat_hash_map<std::pair<ValueId, float>, bool> neutrals_;
  std::vector<uint32_t> reader_starts_;
  std::vector<NodeId> readers_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_EXPRESSIONS_H_
