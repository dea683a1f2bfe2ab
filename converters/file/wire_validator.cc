#include "namekeep/converters/file/wire_validator.h"

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::wire {
namespace {

bool IsWholePacking(FieldRule::Kind kind, std::string_view payload) {
  if (kind == FieldRule::kPacked32) return payload.size() % 4 == 0;
  if (kind == FieldRule::kPacked64) return payload.size() % 8 == 0;
  for (uint64_t value = 0; !payload.empty();) {
    if (TakeVarint(payload, value) != ParseError::kNone) return false;
  }
  return true;
}

std::string Explain(ParseError error, const Field& field,
                    std::string_view container) {
  switch (error) {
    case ParseError::kCutShort:
      if (TypeOf(field.tag) == kBytes && field.varint > 0) {
        return absl::StrCat("field ", NumberOf(field.tag), " needs ",
                            field.varint, " bytes, but ", container,
                            " ends after ", field.payload.size());
      }
      return absl::StrCat(container, " ends in the middle of a field");
    case ParseError::kLongVarint:
      return "a number has too many bytes";
    case ParseError::kBadTag:
      return "not the start of a protobuf field";
    case ParseError::kUnmatchedGroup:
      return "a group ends that was not begun";
    case ParseError::kDeepGroups:
      return absl::StrCat("groups nest deeper than the limit of ",
                          kMaxGroupNesting);
    case ParseError::kNone:
      break;
  }
  return "";
}

constexpr size_t kMinBulkBytes = size_t{1} << 18;

class Validator {
 public:
  Validator(std::string_view bytes, const Schema& schema)
      : bytes_(bytes), schema_(schema), census_(schema.size()) {}

  absl::StatusOr<Census> Run(BulkVisitor on_bulk) && {
    std::string_view rest = bytes_;
    while (true) {
      rest = SkipShortFields(rest);
      if (rest.empty()) {
        if (outer_.empty()) return std::move(census_);
        rest = Leave();
        continue;
      }
      Field field;
      if (const ParseError error = ParseField(rest, field);
          error != ParseError::kNone) {
        return Malformed(rest, error);
      }
      rest.remove_prefix(field.whole.size());
      const uint32_t number = NumberOf(field.tag);
      if (TypeOf(field.tag) != kBytes || number >= kFieldNumberLimit) continue;
      ++census_[message_][number];
      const FieldRule rule = schema_[message_].fields[number];
      if (!Admit(rule, field.payload, rest)) {
        return Refusal(rule, field.whole, field.payload.size());
      }
      if (field.payload.size() >= kMinBulkBytes &&
          rule.kind != FieldRule::kMessage) {
        on_bulk(field.payload);
      }
    }
  }

 private:
  // A message around the present one.
  struct Frame {
    std::string_view rest;
    uint8_t message = 0;
  };

  // Counts the short names and strings at the front, and returns what follows.
  std::string_view SkipShortFields(std::string_view rest) {
    const auto& rules = schema_[message_].fields;
    auto& counts = census_[message_];
    for (std::string_view payload; !rest.empty();) {
      PrefetchBeyond(rest);
      const uint32_t number = NumberOf(rest.front() & 0x7F);
      if (number == 0 || rules[number].kind > FieldRule::kName ||
          !TakeShortField(rest, Tag(number, kBytes), payload)) {
        break;
      }
      ++counts[number];
    }
    return rest;
  }

  // Goes into a message, which then becomes `rest`.
  bool Admit(FieldRule rule, std::string_view payload, std::string_view& rest) {
    if (rule.kind == FieldRule::kName) return payload.size() <= kMaxNameBytes;
    if (rule.kind == FieldRule::kAnyBytes) return true;
    if (rule.kind != FieldRule::kMessage) {
      return IsWholePacking(rule.kind, payload);
    }
    Frame& frame = outer_.emplace_back();
    frame.rest = std::exchange(rest, payload);
    frame.message = std::exchange(message_, rule.message);
    // The outermost graph or type is at depth 0.
    const MessageRule::Nesting nesting = schema_[rule.message].nesting;
    return nesting == MessageRule::kNotCounted ||
           depths_[nesting]++ <= kMaxNesting;
  }

  // Returns the rest of the enclosing message.
  std::string_view Leave() {
    const MessageRule::Nesting nesting = schema_[message_].nesting;
    if (nesting != MessageRule::kNotCounted) --depths_[nesting];
    const std::string_view rest = outer_.back().rest;
    message_ = outer_.back().message;
    outer_.pop_back();
    return rest;
  }

  std::string At(std::string_view place) const {
    return absl::StrCat("at byte ", place.data() - bytes_.data(), ": ");
  }

  absl::Status Malformed(std::string_view place, ParseError error) const {
    Field field;
    ParseAnyField(place, field);
    const bool at_top = outer_.empty();
    const std::string container =
        at_top ? "the file" : absl::StrCat("its ", schema_[message_].name);
    return absl::DataLossError(absl::StrCat(
        at_top && error == ParseError::kCutShort ? "truncated " : "malformed ",
        At(place), Explain(error, field, container)));
  }

  absl::Status Refusal(FieldRule rule, std::string_view place,
                       size_t size) const {
    if (rule.kind == FieldRule::kName) {
      return absl::ResourceExhaustedError(absl::StrCat(
          At(place), "a name of ", size, " bytes is longer than the limit of ",
          kMaxNameBytes, " (1 MiB)"));
    }
    if (rule.kind == FieldRule::kMessage) {
      return absl::ResourceExhaustedError(absl::StrCat(
          At(place),
          schema_[rule.message].nesting == MessageRule::kType ? "types"
                                                              : "subgraphs",
          " are nested deeper than the limit of ", kMaxNesting));
    }
    return absl::DataLossError(
        absl::StrCat("malformed ", At(place), "a packed list in a ",
                     schema_[message_].name, " does not hold whole numbers"));
  }

  std::string_view bytes_;
  const Schema& schema_;
  Census census_;
  uint8_t message_ = 0;
  std::vector<Frame> outer_;
  std::array<int, 3> depths_ = {};  // By MessageRule::Nesting.
};

}  // namespace

absl::StatusOr<Census> Validate(std::string_view bytes, const Schema& schema,
                                BulkVisitor on_bulk) {
  return Validator(bytes, schema).Run(on_bulk);
}

}  // namespace namekeep::wire
