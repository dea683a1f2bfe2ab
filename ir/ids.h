// Typed 32-bit indices, and the arrays that they index.

#ifndef NAMEKEEP_IR_IDS_H_
#define NAMEKEEP_IR_IDS_H_

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep {

// Identifies one entity of one module, for as long as the module lives. Ids
// count up from 0 and are never reused. A default-made id identifies nothing.
template <typename Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(size_t index) : index_(static_cast<uint32_t>(index)) {}

  constexpr bool valid() const { return index_ != kNone; }
  constexpr uint32_t index() const { return index_; }

  friend constexpr bool operator==(Id a, Id b) { return a.index_ == b.index_; }
  friend constexpr bool operator!=(Id a, Id b) { return a.index_ != b.index_; }
  friend constexpr bool operator<(Id a, Id b) { return a.index_ < b.index_; }

  template <typename H>
  friend H AbslHashValue(H state, Id id) {
    return H::combine(std::move(state), id.index_);
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index_ = kNone;
};

using GraphId = Id<struct GraphTag>;
using NodeId = Id<struct NodeTag>;
using ValueId = Id<struct ValueTag>;
using UseId = Id<struct UseTag>;
using AttributeId = Id<struct AttributeTag>;
// A kind of node. Nodes of one kind have one id.
using KindId = Id<struct KindTag>;
using TensorId = Id<struct TensorTag>;
using TypeId = Id<struct TypeTag>;
// A symbolic dimension.
using DimId = Id<struct DimTag>;
// A signature, or one of its inputs and outputs.
using SignatureId = Id<struct SignatureTag>;
// A spelling. Equal spellings have equal ids; the invalid id is "unnamed".
using NameId = Id<struct NameTag>;

// The ids 0 to `count` - 1, for use in a range-based for loop.
template <typename IdType>
class IdRange {
 public:
  class Iterator {
   public:
    explicit Iterator(size_t index) : index_(index) {}
    IdType operator*() const { return IdType(index_); }
    void operator++() { ++index_; }
    bool operator!=(Iterator other) const { return index_ != other.index_; }

   private:
    size_t index_;
  };

  explicit IdRange(size_t count) : count_(count) {}
  Iterator begin() const { return Iterator(0); }
  Iterator end() const { return Iterator(count_); }
  size_t size() const { return count_; }

 private:
  size_t count_;
};

// An array with one `T` for each id.
template <typename IdType, typename T>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(size_t size, const T& fill = T()) : items_(size, fill) {}

  typename internal::LargeVector<T>::reference operator[](IdType id) {
    assert(contains(id));
    return items_[id.index()];
  }
  typename internal::LargeVector<T>::const_reference operator[](
      IdType id) const {
    assert(contains(id));
    return items_[id.index()];
  }

  // Like operator[], but first grows the array to hold `id`.
  typename internal::LargeVector<T>::reference Grow(IdType id) {
    assert(id.valid());
    if (id.index() == items_.size()) return items_.emplace_back();
    if (!contains(id)) items_.resize(size_t{id.index()} + 1);
    return items_[id.index()];
  }

  // The item for `id`, or a default-made one if there is none.
  T GetOrDefault(IdType id) const {
    return contains(id) ? T(items_[id.index()]) : T();
  }

  // Appends a default-made item.
  IdType Add() {
    items_.emplace_back();
    return IdType(items_.size() - 1);
  }
  IdType Add(T item) {
    items_.push_back(std::move(item));
    return IdType(items_.size() - 1);
  }

  bool contains(IdType id) const { return id.index() < items_.size(); }
  size_t size() const { return items_.size(); }
  IdRange<IdType> ids() const { return IdRange<IdType>(size()); }
  const T* data() const { return items_.data(); }
  void reserve(size_t size) { items_.reserve(size); }

 private:
  internal::LargeVector<T> items_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_IDS_H_
