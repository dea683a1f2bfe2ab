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

// A position in a file, as far as offsets reach. At 16 bytes it is passed in
// registers, where more would be copied through memory at every call.
class Place {
 public:
  Place(std::string_view file, uint32_t position)
      : start_(file.data()),
        size_(static_cast<uint32_t>(std::min<size_t>(file.size(), UINT32_MAX))),
        position_(position) {}

  std::string_view file() const { return {start_, size_}; }
  uint32_t position() const { return position_; }

 private:
  const char* start_;
  uint32_t size_;
  uint32_t position_;
};

// A vector of numbers, or of tables. An absent one is empty.
template <typename T>
class Items : private Place {
 public:
  using Place::Place;

  uint32_t size() const {
    return position() == 0 ? 0 : Load<uint32_t>(file(), position());
  }
  T operator[](size_t index) const {
    const uint32_t first = position() + kWord;
    if constexpr (std::is_arithmetic_v<T>) {
      return Load<T>(file(), first + index * sizeof(T));
    } else {
      return T(file(),
               Follow(file(), first + static_cast<uint32_t>(index) * kWord));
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
  Iterator end() const { return {this, size()}; }
};

// The table at position 0 is an absent one, which has no fields.
class Table : public Place {
 public:
  using Place::Place;
  static Table Root(std::string_view file) { return {file, Follow(file, 0)}; }

  static flatbuffers::voffset_t VtableOffset(size_t slot) {
    return flatbuffers::FieldIndexToOffset(
        static_cast<flatbuffers::voffset_t>(slot));
  }

  const flatbuffers::Table& raw() const {
    return *reinterpret_cast<const flatbuffers::Table*>(file().data() +
                                                        position());
  }

  // These three require that the table is present.
  Extent vtable() const {
    const auto begin = static_cast<uint64_t>(int64_t{position()} -
                                             Load<int32_t>(file(), position()));
    return {begin, begin + Load<uint16_t>(file(), begin)};
  }
  size_t slot_count() const {
    return std::max<size_t>(vtable().size() / 2, 2) - 2;
  }
  // As the vtable states it, which no verifier checks.
  uint32_t stated_size() const {
    return vtable().size() < kWord ? 0
                                   : Load<uint16_t>(file(), vtable().begin + 2);
  }

  // Where the field lies, and where it leads if it is an offset. Each is 0 for
  // an absent field.
  uint32_t FieldAt(size_t slot) const {
    const uint32_t offset =
        position() == 0 ? 0 : raw().GetOptionalFieldOffset(VtableOffset(slot));
    return offset == 0 ? 0 : position() + offset;
  }
  uint32_t Target(size_t slot) const {
    const uint32_t field = FieldAt(slot);
    return field == 0 ? 0 : Follow(file(), field);
  }

  template <typename T>
  T Number(size_t slot, T fallback = 0) const {
    const uint32_t field = FieldAt(slot);
    return field == 0 ? fallback : Load<T>(file(), field);
  }
  // A string, or a vector of bytes.
  std::string_view Bytes(size_t slot) const {
    return StringAt(file(), Target(slot));
  }
  Table Child(size_t slot) const { return {file(), Target(slot)}; }
  template <typename T>
  Items<T> List(size_t slot) const {
    return {file(), Target(slot)};
  }
  // A union's tag stands in the slot before it.
  uint8_t Tag(size_t union_slot) const {
    return Number<uint8_t>(union_slot - 1);
  }
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TABLE_H_
