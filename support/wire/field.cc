#include "namekeep/support/wire/field.h"

#include <array>

namespace namekeep::wire {
namespace {

constexpr size_t kMaxVarint32Size = 5;

// Takes a tag and its payload, counting either end of a group as a field.
ParseError TakeToken(std::string_view& bytes, Field& field) {
  uint64_t tag = 0;
  ParseError error = TakeVarint(bytes, tag, kMaxVarint32Size);
  field.tag = static_cast<uint32_t>(tag);
  field.varint = 0;
  if (error != ParseError::kNone) return error;
  if (NumberOf(field.tag) == 0) return ParseError::kBadTag;

  uint64_t size = 0;
  switch (TypeOf(field.tag)) {
    case kVarint: {
      std::string_view after = bytes;
      error = TakeVarint(after, field.varint);
      size = bytes.size() - after.size();
      break;
    }
    case kBytes:
      error = TakeVarint(bytes, size, kMaxVarint32Size);
      field.varint = error == ParseError::kNone ? size : 0;
      break;
    case kFixed64:
      size = 8;
      break;
    case kFixed32:
      size = 4;
      break;
    case kStartGroup:
    case kEndGroup:
      break;
    default:
      return ParseError::kBadTag;
  }
  if (error != ParseError::kNone) return error;
  field.payload = bytes.substr(0, size);
  if (size > bytes.size()) return ParseError::kCutShort;
  bytes.remove_prefix(size);
  return ParseError::kNone;
}

ParseError SkipGroup(std::string_view& bytes, uint32_t number) {
  std::array<uint32_t, kMaxGroupNesting> open = {number};
  for (size_t depth = 1; depth > 0;) {
    Field inner;
    if (const ParseError error = TakeToken(bytes, inner);
        error != ParseError::kNone) {
      return error;
    }
    if (TypeOf(inner.tag) == kStartGroup) {
      if (depth == open.size()) return ParseError::kDeepGroups;
      open[depth++] = NumberOf(inner.tag);
    } else if (TypeOf(inner.tag) == kEndGroup &&
               open[--depth] != NumberOf(inner.tag)) {
      return ParseError::kUnmatchedGroup;
    }
  }
  return ParseError::kNone;
}

}  // namespace

ParseError ParseAnyField(std::string_view bytes, Field& field) {
  std::string_view rest = bytes;
  ParseError error = TakeToken(rest, field);
  if (error != ParseError::kNone) return error;
  if (TypeOf(field.tag) == kEndGroup) return ParseError::kUnmatchedGroup;
  if (TypeOf(field.tag) == kStartGroup) {
    error = SkipGroup(rest, NumberOf(field.tag));
  }
  field.whole = bytes.substr(0, bytes.size() - rest.size());
  return error;
}

Field LastField(absl::Span<const std::string_view> message, uint32_t tag) {
  Field last;
  for (const Field& field : Fields(message)) {
    if (field.tag == tag) last = field;
  }
  return last;
}

Parts PartsOf(absl::Span<const std::string_view> message, uint32_t tag) {
  Parts parts;
  for (const Field& field : Fields(message)) {
    if (field.tag == tag) parts.push_back(field.payload);
  }
  return parts;
}

}  // namespace namekeep::wire
