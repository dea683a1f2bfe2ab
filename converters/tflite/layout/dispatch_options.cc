#include "namekeep/converters/tflite/layout/dispatch_options.h"

#include <cstddef>
#include <vector>

#include "flatbuffers/flexbuffers.h"

namespace namekeep::tflite_format {
namespace {

constexpr const char* kPositionKey = "bytecode_offset";
constexpr const char* kSizeKey = "bytecode_size";
constexpr size_t kMaxOptionsBytes = 4096;

// A copy, since the library reads numbers as if they were aligned.
using Bytes = std::vector<uint8_t>;

}  // namespace

std::optional<Bytecode> ReadBytecode(std::string_view options) {
  if (options.size() > kMaxOptionsBytes) return std::nullopt;
  const Bytes bytes(options.begin(), options.end());
  Bytes visited;
  if (!flexbuffers::VerifyBuffer(bytes.data(), bytes.size(), &visited)) {
    return std::nullopt;
  }
  const flexbuffers::Reference root = flexbuffers::GetRoot(bytes);
  if (!root.IsMap()) return std::nullopt;
  const flexbuffers::Reference position = root.AsMap()[kPositionKey];
  const flexbuffers::Reference size = root.AsMap()[kSizeKey];
  if (!position.IsUInt() || !size.IsUInt()) return std::nullopt;
  return Bytecode{position.AsUInt64(), size.AsUInt64()};
}

std::optional<std::string> WithBytecodeAt(std::string_view options,
                                          uint64_t position) {
  const Bytes bytes(options.begin(), options.end());
  if (!flexbuffers::GetRoot(bytes).AsMap()[kPositionKey].MutateUInt(position)) {
    return std::nullopt;
  }
  return std::string(bytes.begin(), bytes.end());
}

}  // namespace namekeep::tflite_format
