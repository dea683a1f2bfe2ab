// What a rule of a Rewriter looks at. Each handle lasts until the rule returns.
//
// A step that finds nothing gives a handle that is false, and any step from
// there does too. So a rule may follow a whole chain, and test only its end.

#ifndef NAMEKEEP_PASSES_NODE_REF_H_
#define NAMEKEEP_PASSES_NODE_REF_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/dialects/inferred_type.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/types.h"

namespace namekeep {

namespace internal {
class Rewriting;
}  // namespace internal

class NodeRef;

// The element type that `T` is: a float, a double or an integer.
template <typename T>
constexpr ElementType ElementTypeOf() {
  static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> &&
                sizeof(T) <= 8);
  using E = ElementType;
  if (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? E::kFloat32 : E::kFloat64;
  }
  constexpr bool kSigned = std::is_signed_v<T>;
  if (sizeof(T) == 1) return kSigned ? E::kInt8 : E::kUint8;
  if (sizeof(T) == 2) return kSigned ? E::kInt16 : E::kUint16;
  if (sizeof(T) == 4) return kSigned ? E::kInt32 : E::kUint32;
  return kSigned ? E::kInt64 : E::kUint64;
}

// The data of a constant, with the last axis changing fastest.
template <typename T>
struct DenseArray {
  std::vector<int64_t> shape;
  std::vector<T> elements;
};

// What is true of an operator in every operator set that namekeep knows.
enum class OperatorTrait : uint8_t {
  kCopies,         // Its first result is its first operand.
  kReshapes,       // It keeps the bytes, and changes the shape.
  kMovesElements,  // It only moves or picks elements of its first operand.
  kReadsShape,     // It reads only its operand's shape.
  kCasts,
  kClamps,
  kQuantizes,
  kDequantizes,
  kHasEffects,  // It may matter though nothing reads its results.
};

class ValueRef {
 public:
  ValueRef() = default;

  // False where nothing was found, and for an omitted operand.
  explicit operator bool() const { return id_.valid(); }
  ValueId id() const { return id_; }

  // In each, an empty `kind` is any.
  NodeRef producer(std::string_view kind = "") const;
  // The node that has the one read of this value, if no graph returns it.
  NodeRef only_reader(std::string_view kind = "") const;
  // The producer, if it would be left unread without the value's only reader,
  // which is of the same graph. That is the one to fuse. If it is asked for by
  // kind, it is erased after the rewrite even where it might have effects.
  NodeRef sole_producer(std::string_view kind = "") const;

  // As InferredTypes has it, where any default may be overridden.
  const InferredType& type() const;
  std::optional<size_t> rank() const;

  // The data of an initializer or of a constant node; else the invalid id. An
  // input's default is no constant, nor is a weight that training overwrites.
  TensorId data() const;
  // The same, if it is dense and its elements are of that very type.
  template <typename T>
  std::optional<DenseArray<T>> constant() const {
    DenseArray<T> array;
    const auto take = [&](std::string_view bytes) {
      array.elements.resize(bytes.size() / sizeof(T));
      bytes.copy(reinterpret_cast<char*>(array.elements.data()), bytes.size());
    };
    if (!Read(ElementTypeOf<T>(), array.shape, take)) return std::nullopt;
    return array;
  }

  friend bool operator==(ValueRef a, ValueRef b) { return a.id_ == b.id_; }
  friend bool operator!=(ValueRef a, ValueRef b) { return a.id_ != b.id_; }

 private:
  friend class NodeRef;
  friend class internal::Rewriting;

  ValueRef(internal::Rewriting* rewriting, ValueId id)
      : rewriting_(rewriting), id_(id) {}

  bool Read(ElementType element, std::vector<int64_t>& shape,
            absl::FunctionRef<void(std::string_view)> take) const;

  internal::Rewriting* rewriting_ = nullptr;  // Null where nothing was found.
  ValueId id_;
};

class NodeRef {
 public:
  NodeRef() = default;

  explicit operator bool() const { return id_.valid(); }
  NodeId id() const { return id_; }

  std::string_view kind() const;
  // The version of its operator set; the greatest number if none is stated.
  int64_t opset() const;
  bool Has(OperatorTrait trait) const;

  size_t operand_count() const;
  // Past the last it finds nothing.
  ValueRef operand(size_t index) const;
  std::vector<ValueRef> operands() const;
  ValueRef result(size_t index = 0) const;

  // Each gives the attribute or else the operator's default, and is absent if
  // there is neither of that type. Where a function leaves the attribute to its
  // calls, asking for it gives up the match.
  std::optional<int64_t> Int(std::string_view name) const;
  std::optional<double> Real(std::string_view name) const;
  std::optional<std::string_view> Text(std::string_view name) const;
  // A default that is the same for each axis is given `count` times, if any.
  std::optional<std::vector<int64_t>> Ints(std::string_view name,
                                           size_t count = 0) const;
  // Of any type; null if it is absent. It lasts until the next edit.
  const AttributeValue* attribute(std::string_view name) const;

  friend bool operator==(NodeRef a, NodeRef b) { return a.id_ == b.id_; }
  friend bool operator!=(NodeRef a, NodeRef b) { return a.id_ != b.id_; }

 private:
  friend class internal::Rewriting;

  NodeRef(internal::Rewriting* rewriting, NodeId id)
      : rewriting_(rewriting), id_(id) {}

  internal::Rewriting* rewriting_ = nullptr;
  NodeId id_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NODE_REF_H_
