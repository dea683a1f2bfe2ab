// The protobuf wire format, read in place.

#ifndef NAMEKEEP_SUPPORT_WIRE_FIELD_H_
#define NAMEKEEP_SUPPORT_WIRE_FIELD_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"

namespace namekeep::wire {

enum WireType : uint8_t {
  kVarint = 0,
  kFixed64 = 1,
  kBytes = 2,
  kStartGroup = 3,
  kEndGroup = 4,
  kFixed32 = 5,
};

// Code matches whole tags. A known number with the wrong wire type is then an
// unknown field, as it is to protobuf.
constexpr uint32_t Tag(uint32_t number, WireType type) {
  return number << 3 | type;
}
constexpr uint32_t NumberOf(uint32_t tag) { return tag >> 3; }
constexpr WireType TypeOf(uint32_t tag) {
  return static_cast<WireType>(tag & 7);
}
// The tag under which a repeated scalar is packed.
constexpr uint32_t Packed(uint32_t tag) { return Tag(NumberOf(tag), kBytes); }

struct Field {
  uint32_t tag = 0;
  uint64_t varint = 0;  // The value, or the length that a kBytes field claims.
  std::string_view payload;  // What follows the tag and the length.
  std::string_view whole;
};

// A message's encoding. A singular message may come in several parts, which
// mean what they would if joined.
using Parts = absl::InlinedVector<std::string_view, 1>;

enum class ParseError : uint8_t {
  kNone,
  kCutShort,
  kLongVarint,
  kBadTag,
  kUnmatchedGroup,
  kDeepGroups,
};

inline constexpr int kMaxGroupNesting = 100;

// Takes a varint of at most `max_size` bytes from the front of `bytes`.
inline ParseError TakeVarint(std::string_view& bytes, uint64_t& value,
                             size_t max_size = 10) {
  value = 0;
  for (size_t i = 0; i < max_size; ++i) {
    if (i == bytes.size()) return ParseError::kCutShort;
    const auto byte = static_cast<unsigned char>(bytes[i]);
    value |= uint64_t{byte & 0x7FU} << (7 * i);
    if (byte < 0x80) {
      bytes.remove_prefix(i + 1);
      return ParseError::kNone;
    }
  }
  return ParseError::kLongVarint;
}

inline size_t VarintSize(uint64_t value) {
  size_t size = 1;
  for (; value >= 0x80; value >>= 7) ++size;
  return size;
}

// The fewest bytes that a field with a payload of `size` can take.
inline size_t ShortestFieldSize(uint32_t tag, size_t size) {
  return VarintSize(tag) + VarintSize(size) + size;
}

// For a scan from field to field, which the processor cannot foresee.
inline void PrefetchBeyond(std::string_view field) {
  constexpr uintptr_t kAhead = 2048;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end.
  __builtin_prefetch(reinterpret_cast<const char*>(
      reinterpret_cast<uintptr_t>(field.data()) + kAhead));
}

// The number in `bytes`, of which there are at most 8.
inline uint64_t LittleEndian(std::string_view bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    value |= uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return value;
}

ParseError ParseAnyField(std::string_view bytes, Field& field);

// Parses the field at the front of `bytes`. Accepts what libprotobuf accepts.
// Inlined, it leaves the caller's `field` in registers.
[[gnu::always_inline]] inline ParseError ParseField(std::string_view bytes,
                                                    Field& field) {
  const char* data = bytes.data();
  const auto byte = [&](size_t i) -> uint32_t {
    return static_cast<unsigned char>(data[i]);
  };
  // Most fields have a small number, and a value or a length of a byte or two.
  if (bytes.size() >= 2 && byte(0) >= Tag(1, kVarint) && byte(0) < 0x80) {
    const uint32_t tag = byte(0);
    size_t number = byte(1);
    size_t start = 2;
    if (number >= 0x80) {
      const bool ends = bytes.size() > 2 && byte(2) < 0x80;
      number = ends ? (number & 0x7F) | byte(2) << 7 : SIZE_MAX;
      start = ends ? 3 : 2;
    }
    if (TypeOf(tag) == kBytes && number <= bytes.size() - start) {
      field = {tag, number, {data + start, number}, {data, start + number}};
      return ParseError::kNone;
    }
    if (TypeOf(tag) == kVarint && number != SIZE_MAX) {
      field = {tag, number, {data + 1, start - 1}, {data, start}};
      return ParseError::kNone;
    }
  }
  Field any;
  const ParseError error = ParseAnyField(bytes, any);
  field = any;
  return error;
}

// Takes the field at the front of `bytes` if it has `tag`, a kBytes one below
// 128, and a length below 16,384 that is not padded. Most fields are such, and
// this is cheaper than ParseField.
inline bool TakeShortField(std::string_view& bytes, uint32_t tag,
                           std::string_view& payload) {
  const auto byte = [&](size_t i) -> size_t {
    return static_cast<unsigned char>(bytes[i]);
  };
  if (bytes.size() < 2 || byte(0) != tag) return false;
  size_t size = byte(1);
  size_t start = 2;
  if (size >= 0x80) {
    if (bytes.size() < 3 || byte(2) == 0 || byte(2) >= 0x80) return false;
    size = (size & 0x7F) | byte(2) << 7;
    start = 3;
  }
  if (size > bytes.size() - start) return false;
  payload = {bytes.data() + start, size};
  bytes.remove_prefix(start + size);
  return true;
}

// The fields of a message that has been validated, for a range-based for loop.
// On other bytes it stops early, and never reads out of bounds.
class Fields {
 public:
  explicit Fields(std::string_view message) : rest_(message) {}
  // `parts` must outlive the loop.
  explicit Fields(absl::Span<const std::string_view> parts)
      : later_parts_(parts) {}

  class Iterator {
   public:
    explicit Iterator(Fields* fields) : fields_(fields) {}
    const Field& operator*() const { return fields_->field_; }
    [[gnu::always_inline]] void operator++() { fields_->Advance(); }
    bool operator!=(Iterator /*end*/) const { return !fields_->done_; }

   private:
    Fields* fields_;
  };

  [[gnu::always_inline]] Iterator begin() {
    Advance();
    return Iterator(this);
  }
  Iterator end() { return Iterator(this); }

 private:
  [[gnu::always_inline]] void Advance() {
    while (rest_.empty()) {
      done_ = later_parts_.empty();
      if (done_) return;
      rest_ = later_parts_.front();
      later_parts_.remove_prefix(1);
    }
    if (ParseField(rest_, field_) == ParseError::kNone) {
      rest_.remove_prefix(field_.whole.size());
    } else {
      done_ = true;
    }
  }

  std::string_view rest_;
  absl::Span<const std::string_view> later_parts_;
  Field field_;
  bool done_ = false;
};

// The occurrence of a singular scalar or string that counts, which is the last.
// Its tag is 0 if there is none.
Field LastField(absl::Span<const std::string_view> message, uint32_t tag);

// The payloads of every field with `tag`.
Parts PartsOf(absl::Span<const std::string_view> message, uint32_t tag);

// Calls `visit(uint64_t)` for each number of a repeated field, packed or not.
template <typename Visit>
void ForEachVarint(const Field& field, const Visit& visit) {
  std::string_view rest = field.payload;
  uint64_t value = 0;
  while (TakeVarint(rest, value) == ParseError::kNone) visit(value);
}

}  // namespace namekeep::wire

#endif  // NAMEKEEP_SUPPORT_WIRE_FIELD_H_
