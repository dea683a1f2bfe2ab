// Encodings that are built in memory.

#ifndef NAMEKEEP_SUPPORT_WIRE_ENCODE_H_
#define NAMEKEEP_SUPPORT_WIRE_ENCODE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/support/wire/emitter.h"

namespace namekeep::wire {

inline void AppendVarint(std::string& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

inline void AppendLittleEndian(std::string& bytes, uint64_t value,
                               size_t size) {
  for (size_t i = 0; i < size; ++i) {
    bytes += static_cast<char>(value >> (8 * i));
  }
}

// The fields that `emit` gives, which is called twice.
inline absl::StatusOr<std::string> Encode(
    absl::FunctionRef<void(Emitter&)> emit) {
  Emitter out;
  emit(out);
  if (out.size() > kMaxMessageBytes) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "it would pass protobuf's limit of ", kMaxMessageBytes, " bytes"));
  }
  std::string bytes;
  bytes.reserve(out.size());
  const auto append = [&](std::string_view piece) { bytes += piece; };
  out.StartWriting(append);
  emit(out);
  out.Finish();
  return bytes;
}

}  // namespace namekeep::wire

#endif  // NAMEKEEP_SUPPORT_WIRE_ENCODE_H_
