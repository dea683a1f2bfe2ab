// A DISPATCH_OP runs code that was compiled for an accelerator. Its options, a
// FlexBuffer, say where in the file that code lies.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_DISPATCH_OPTIONS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_DISPATCH_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace namekeep::tflite_format {

inline constexpr std::string_view kDispatchKind = "tfl::CUSTOM:DISPATCH_OP";

struct Bytecode {
  uint64_t position = 0;
  uint64_t size = 0;
};

// Absent if the options are not of the known form.
std::optional<Bytecode> ReadBytecode(std::string_view options);

// The options with another position, and as long as before. Absent if that
// does not fit. Requires that ReadBytecode accepts them.
std::optional<std::string> WithBytecodeAt(std::string_view options,
                                          uint64_t position);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_DISPATCH_OPTIONS_H_
