#ifndef NAMEKEEP_MATCHING_EVIDENCE_EXPRESSIONS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_EXPRESSIONS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "namekeep/matching/evidence/normal_model.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {

using normal::Nature;

// The normal form of a model, with its repetitions taken out.
//
// Values that hold the same data but for rounding form a *class*, for which the
// first stands. Classes that differ only in shape have one *base*, and it is
// bases that get paired.
class Expressions {
 public:
  struct Value {
    ValueId first;
    ValueId base;
    Nature nature = Nature::kVarying;
    bool is_clamped = false;  // By a clamp that was passed over.
    bool has_clamp = false;   // Of a base: so is some value of it.
    // Stands for the way to it from the first reshape, along first operands.
    uint32_t reshapes = 0;
    uint64_t print = 0;  // Of a constant: its data, or its formula.
  };
  struct Node {
    uint64_t signature = 0;  // The operator with its attributes.
    uint64_t outline = 0;    // Without those that depend on the layout.
    bool is_live = false;    // The outputs need it, or one that it stands for.
  };

  // A quantiser may leave a clamp to the range of its integers. So with
  // `skips_clamps`, those that alone read a result count as rounding.
  Expressions(Contents& model, const Module& other, bool skips_clamps);

  const NormalModel& normal() const { return normal_; }
  const normal::Facts& facts() const { return normal_.facts(); }
  const Module& module() const { return facts().module(); }

  // The nodes that compute a base, each after what it reads.
  const std::vector<NodeId>& nodes() const { return order_; }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  Value operator[](ValueId value) const { return values_.GetOrDefault(value); }
  // Of the value's base. Invalid if that is an input, a weight or the like.
  NodeId producer(ValueId value) const;
  // The nodes that read a base in any shape, once for each read.
  absl::Span<const NodeId> readers(ValueId base) const;
  // If the value's base is a transposition, its operand; else invalid.
  ValueId Untransposed(ValueId value) const;

  // What the node computes, with `translate` for each class that it reads.
  uint64_t KeyOf(NodeId node,
                 absl::FunctionRef<ValueId(ValueId)> translate) const;
  // Each is invalid if there is none.
  NodeId FindNode(uint64_t key) const;
  ValueId FindConstant(uint64_t print) const;

  // Null unless the value is a constant whose elements can be told.
  const RealValues* RealsOf(ValueId value) const;

 private:
  void AddConstant(ValueId value, uint64_t print);
  uint64_t PrintOfData(ValueId value);
  ValueId BaseOf(NodeId node, ValueId source);
  bool Rounds(NodeId node) const;
  bool GuardsSoftmax(NodeId node) const;
  void Sign(NodeId node);
  void AddNode(NodeId node, bool is_skipped_clamp);
  void IndexReaders();

  Contents& model_;
  const NormalModel normal_;
  mutable Contents contents_;
  std::vector<NodeId> order_;
  IdVector<ValueId, Value> values_;
  IdVector<NodeId, Node> nodes_;
  absl::flat_hash_map<uint64_t, ValueId> by_print_;
  absl::flat_hash_map<uint64_t, NodeId> by_key_;
  absl::flat_hash_map<std::pair<ValueId, std::vector<uint64_t>>, ValueId>
      by_geometry_;
  std::vector<uint32_t> reader_starts_;
  std::vector<NodeId> readers_;
  mutable absl::node_hash_map<ValueId, std::optional<RealValues>> reals_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_EXPRESSIONS_H_
