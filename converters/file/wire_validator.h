// Checks a whole encoding once, so that nothing after it can meet bad bytes.

#ifndef NAMEKEEP_CONVERTERS_FILE_WIRE_VALIDATOR_H_
#define NAMEKEEP_CONVERTERS_FILE_WIRE_VALIDATOR_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace namekeep::wire {

// Schemas describe only fields whose numbers are below this.
inline constexpr uint32_t kFieldNumberLimit = 32;

// What a length-delimited field holds.
struct FieldRule {
  enum Kind : uint8_t {
    kAnyBytes,
    kName,
    // Those from here on have contents to check.
    kMessage,
    kPackedVarints,
    kPacked32,
    kPacked64
  };

  Kind kind = kAnyBytes;
  uint8_t message = 0;  // For kMessage: its index in the schema.
};

struct MessageRule {
  // Each of these has its own count towards kMaxNesting. Every cycle in a
  // schema must pass through a message that is counted.
  enum Nesting : uint8_t { kNotCounted, kRegion, kType };

  std::string_view name;
  Nesting nesting = kNotCounted;
  std::array<FieldRule, kFieldNumberLimit> fields = {};
};

// The first message is the root.
using Schema = std::vector<MessageRule>;

// How often each length-delimited field occurs, by message and field number.
using Census = std::vector<std::array<size_t, kFieldNumberLimit>>;

using BulkVisitor = absl::FunctionRef<void(std::string_view)>;

// Fails, naming the byte offset, where protobuf would reject `bytes`
// (DataLoss), or where they pass a limit of size_limits.h (ResourceExhausted).
// `on_bulk` gets each large payload that is no message, once it is checked.
absl::StatusOr<Census> Validate(
    std::string_view bytes, const Schema& schema,
    BulkVisitor on_bulk = [](std::string_view) {});

}  // namespace namekeep::wire

#endif  // NAMEKEEP_CONVERTERS_FILE_WIRE_VALIDATOR_H_
