// Records which holders of names went from which name to which.

#ifndef NAMEKEEP_IR_NAME_MAP_H_
#define NAMEKEEP_IR_NAME_MAP_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/ir/ids.h"

namespace namekeep {

enum class HolderKind : uint8_t {
  kValue,
  kNode,
  kGraph,
  kDim,
  kTensor,
  kSignature,
  kFunction,
};

inline constexpr size_t kHolderKindCount = 7;

// "value", "node", "graph", "dim", "tensor", "signature" or "function".
std::string_view HolderKindName(HolderKind kind);

// Anything that has a name.
class Holder {
 public:
  explicit Holder(ValueId id) : kind_(HolderKind::kValue), index_(id.index()) {}
  explicit Holder(NodeId id) : kind_(HolderKind::kNode), index_(id.index()) {}
  explicit Holder(GraphId id) : kind_(HolderKind::kGraph), index_(id.index()) {}
  explicit Holder(DimId id) : kind_(HolderKind::kDim), index_(id.index()) {}
  explicit Holder(TensorId id)
      : kind_(HolderKind::kTensor), index_(id.index()) {}
  explicit Holder(SignatureId id)
      : kind_(HolderKind::kSignature), index_(id.index()) {}

  Holder(HolderKind kind, size_t index)
      : kind_(kind), index_(static_cast<uint32_t>(index)) {}
  static Holder OfFunction(GraphId function) {
    return {HolderKind::kFunction, function.index()};
  }

  HolderKind kind() const { return kind_; }
  // That of its id.
  uint32_t index() const { return index_; }

  // Each is invalid if the holder is of another kind.
  ValueId value() const { return As<ValueId>(HolderKind::kValue); }
  NodeId node() const { return As<NodeId>(HolderKind::kNode); }
  GraphId graph() const { return As<GraphId>(HolderKind::kGraph); }
  GraphId function() const { return As<GraphId>(HolderKind::kFunction); }
  DimId dim() const { return As<DimId>(HolderKind::kDim); }
  TensorId tensor() const { return As<TensorId>(HolderKind::kTensor); }
  SignatureId signature() const {
    return As<SignatureId>(HolderKind::kSignature);
  }

  friend bool operator==(Holder a, Holder b) {
    return a.kind_ == b.kind_ && a.index_ == b.index_;
  }
  friend bool operator!=(Holder a, Holder b) { return !(a == b); }
  template <typename H>
  friend H AbslHashValue(H state, Holder holder) {
    return H::combine(std::move(state), holder.kind_, holder.index_);
  }

 private:
  template <typename IdType>
  IdType As(HolderKind kind) const {
    return kind_ == kind ? IdType(index_) : IdType();
  }

  HolderKind kind_;
  uint32_t index_;
};

// The names are those of the module's NameTable; an invalid one is "unnamed".
struct Rename {
  Holder holder;
  NameId from;
  NameId to;
};

using NameMap = std::vector<Rename>;

}  // namespace namekeep

#endif  // NAMEKEEP_IR_NAME_MAP_H_
