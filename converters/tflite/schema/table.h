// Views of a FlatBuffer's objects that know their place in the file. They
// check nothing: use them only on what has been verified.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TABLE_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TABLE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "flatbuffers/flatbuffers.h"
#include "namekeep/converters/tflite/schema/extent.h"

namespace namekeep::tflite_format {

// The size of an offset, and of a vector's or a string's length.
inline constexpr uint32_t kWord = sizeof(flatbuffers::uoffset_t);

// Where the offset at `position` leads.
inline uint32_t Follow(std::string_view file, uint32_t position) {
  return position + Load<uint32_t>(file, position);
}

// The text of the string at `position`; empty for 0.
inline std::string_view StringAt(std::string_view file, uint64_t position) {
  if (position == 0) return "";
  return file.substr(position + kWord, Load<uint32_t>(file, position));
}

// With its length and its final NUL.
inline Extent StringExtent(std::string_view file, uint64_t position) {
  return {position, position + kWord + Load<uint32_t>(file, position) + 1};
}

// A vector of numbers, or of tables. An absent one is empty.
template <typename T>
class Items {
 public:
  Items(std::string_view file, uint32_t position)
      : file_(file),
        first_(position + kWord),
        size_(position == 0 ? 0 : Load<uint32_t>(file, position)) {}

  uint32_t size() const { return size_; }
  T operator[](size_t index) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return Load<T>(file_, first_ + index * sizeof(T));
    } else {
      return T(file_,
               Follow(file_, first_ + static_cast<uint32_t>(index) * kWord));
    }
  }

  class Iterator {
   public:
    Iterator(const Items* items, uint32_t index)
        : items_(items), index_(index) {}
    T operator*() const { return (*items_)[index_]; }
    void operator++() { ++index_; }
    bool operator!=(Iterator other) const { return index_ != other.index_; }

   private:
    const Items* items_;
    uint32_t index_;
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }

 private:
  std::string_view file_;
  uint32_t first_;
  uint32_t size_;
};

// The table at position 0 is an absent one, which has no fields.
class Table {
 public:
  Table(std::string_view file, uint32_t position)
      : file_(file), position_(position) {}
  static Table Root(std::string_view file) { return {file, Follow(file, 0)}; }

  static flatbuffers::voffset_t VtableOffset(size_t slot) {
    return flatbuffers::FieldIndexToOffset(
        static_cast<flatbuffers::voffset_t>(slot));
  }

  std::string_view file() const { return file_; }
  uint32_t position() const { return position_; }
  const flatbuffers::Table& raw() const {
    return *reinterpret_cast<const flatbuffers::Table*>(file_.data() +
                                                        position_);
  }

  // These three require that the table is present.
  Extent vtable() const {
    const auto begin = static_cast<uint64_t>(int64_t{position_} -
                                             Load<int32_t>(file_, position_));
    return {begin, begin + Load<uint16_t>(file_, begin)};
  }
  size_t slot_count() const {
    return std::max<size_t>(vtable().size() / 2, 2) - 2;
  }
  // As the vtable states it, which no verifier checks.
  uint32_t stated_size() const {
    return vtable().size() < kWord ? 0
                                   : Load<uint16_t>(file_, vtable().begin + 2);
  }

  // Where the field lies, and where it leads if it is an offset. Each is 0 for
  // an absent field.
  uint32_t FieldAt(size_t slot) const {
    const uint32_t offset =
        position_ == 0 ? 0 : raw().GetOptionalFieldOffset(VtableOffset(slot));
    return offset == 0 ? 0 : position_ + offset;
  }
  uint32_t Target(size_t slot) const {
    const uint32_t field = FieldAt(slot);
    return field == 0 ? 0 : Follow(file_, field);
  }

  template <typename T>
  T Number(size_t slot, T fallback = 0) const {
    const uint32_t field = FieldAt(slot);
    return field == 0 ? fallback : Load<T>(file_, field);
  }
  // A string, or a vector of bytes.
  std::string_view Bytes(size_t slot) const {
    return StringAt(file_, Target(slot));
  }
  Table Child(size_t slot) const { return {file_, Target(slot)}; }
  template <typename T>
  Items<T> List(size_t slot) const {
    return {file_, Target(slot)};
  }
  // A union's tag stands in the slot before it.
  uint8_t Tag(size_t union_slot) const {
    return Number<uint8_t>(union_slot - 1);
  }

 private:
  std::string_view file_;
  uint32_t position_;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TABLE_H_
