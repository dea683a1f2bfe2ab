// The protobuf wire format, read in place.

#ifndef NAMEKEEP_CONVERTERS_WIRE_FIELD_H_
#define NAMEKEEP_CONVERTERS_WIRE_FIELD_H_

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
inline ParseError ParseField(std::string_view bytes, Field& field) {
  // Most fields of a model are strings and messages with small numbers, and
  // have a length of one byte or two.
  if (bytes.size() >= 3) {
    const auto tag = static_cast<unsigned char>(bytes[0]);
    const auto low = static_cast<unsigned char>(bytes[1]);
    const size_t high = low < 0x80 ? 0 : static_cast<unsigned char>(bytes[2]);
    const size_t start = low < 0x80 ? 2 : 3;
    const size_t size = (low & 0x7FU) | high << 7;
    if ((tag & 0x87) == kBytes && tag != kBytes && high < 0x80 &&
        size <= bytes.size() - start) {
      field = {tag, size, bytes.substr(start, size),
               bytes.substr(0, start + size)};
      return ParseError::kNone;
    }
  }
  return ParseAnyField(bytes, field);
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
    void operator++() { fields_->Advance(); }
    bool operator!=(Iterator /*end*/) const { return !fields_->done_; }

   private:
    Fields* fields_;
  };

  Iterator begin() {
    Advance();
    return Iterator(this);
  }
  Iterator end() { return Iterator(this); }

 private:
  void Advance() {
    while (rest_.empty() && !later_parts_.empty()) {
      rest_ = later_parts_.front();
      later_parts_.remove_prefix(1);
    }
    done_ = rest_.empty() || ParseField(rest_, field_) != ParseError::kNone;
    if (!done_) rest_.remove_prefix(field_.whole.size());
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

#endif  // NAMEKEEP_CONVERTERS_WIRE_FIELD_H_
