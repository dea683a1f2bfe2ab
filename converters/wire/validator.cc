#include "namekeep/converters/wire/validator.h"

#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/wire/field.h"
#include "namekeep/ir/size_limits.h"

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

class Validator {
 public:
  Validator(std::string_view bytes, const Schema& schema)
      : bytes_(bytes), schema_(schema), census_(schema.size()) {}

  absl::StatusOr<Census> Run() && {
    stack_.push_back({bytes_, 0});
    Field field;
    while (!stack_.empty()) {
      Frame& frame = stack_.back();
      if (frame.rest.empty()) {
        --depths_[schema_[frame.message].nesting];
        stack_.pop_back();
        continue;
      }
      if (const ParseError error = ParseField(frame.rest, field);
          error != ParseError::kNone) {
        return Malformed(frame.rest, error, field);
      }
      frame.rest.remove_prefix(field.whole.size());
      const uint32_t number = NumberOf(field.tag);
      if (TypeOf(field.tag) != kBytes || number >= kFieldNumberLimit) continue;
      ++census_[frame.message][number];
      const FieldRule rule = schema_[frame.message].fields[number];
      if (!Admit(rule, field.payload)) return Refusal(rule, field);
    }
    return std::move(census_);
  }

 private:
  struct Frame {
    std::string_view rest;
    uint8_t message = 0;
  };

  bool Admit(FieldRule rule, std::string_view payload) {
    if (rule.kind == FieldRule::kAnyBytes) return true;
    if (rule.kind == FieldRule::kName) return payload.size() <= kMaxNameBytes;
    if (rule.kind != FieldRule::kMessage) {
      return IsWholePacking(rule.kind, payload);
    }
    stack_.push_back({payload, rule.message});
    // The outermost graph or type is at depth 0.
    const MessageRule::Nesting nesting = schema_[rule.message].nesting;
    return depths_[nesting]++ <= kMaxNesting ||
           nesting == MessageRule::kNotCounted;
  }

  std::string At(std::string_view place) const {
    return absl::StrCat("at byte ", place.data() - bytes_.data(), ": ");
  }

  absl::Status Malformed(std::string_view place, ParseError error,
                         const Field& field) const {
    const bool at_top = stack_.size() == 1;
    const std::string container =
        at_top ? "the file"
               : absl::StrCat("its ", schema_[stack_.back().message].name);
    return absl::DataLossError(absl::StrCat(
        at_top && error == ParseError::kCutShort ? "truncated " : "malformed ",
        At(place), Explain(error, field, container)));
  }

  absl::Status Refusal(FieldRule rule, const Field& field) const {
    if (rule.kind == FieldRule::kName) {
      return absl::ResourceExhaustedError(absl::StrCat(
          At(field.whole), "a name of ", field.payload.size(),
          " bytes is longer than the limit of ", kMaxNameBytes, " (1 MiB)"));
    }
    if (rule.kind == FieldRule::kMessage) {
      return absl::ResourceExhaustedError(absl::StrCat(
          At(field.whole),
          schema_[rule.message].nesting == MessageRule::kType ? "types"
                                                              : "subgraphs",
          " are nested deeper than the limit of ", kMaxNesting));
    }
    return absl::DataLossError(absl::StrCat(
        "malformed ", At(field.whole), "a packed list in a ",
        schema_[stack_.back().message].name, " does not hold whole numbers"));
  }

  std::string_view bytes_;
  const Schema& schema_;
  Census census_;
  std::vector<Frame> stack_;
  std::array<int, 3> depths_ = {};  // By MessageRule::Nesting.
};

}  // namespace

absl::StatusOr<Census> Validate(std::string_view bytes, const Schema& schema) {
  return Validator(bytes, schema).Run();
}

}  // namespace namekeep::wire
