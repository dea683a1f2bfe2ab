// Writes text bare where PyTorch's parser takes it so, and else as a string.

#ifndef NAMEKEEP_CONVERTERS_TEXT_QUOTING_H_
#define NAMEKEEP_CONVERTERS_TEXT_QUOTING_H_

#include <string>
#include <string_view>

namespace namekeep::text_format {

void AppendString(std::string& out, std::string_view text);

// Whether it can follow a "%" as it is.
bool IsBareName(std::string_view name);

void AppendKind(std::string& out, std::string_view kind);
void AppendAttributeName(std::string& out, std::string_view name);

// Each reads back as the same number, and has a "." or an exponent if finite.
void AppendDouble(std::string& out, double number);
void AppendFloat(std::string& out, float number);

// For text that is kept as it was written, but for what could steer a terminal.
void AppendVerbatim(std::string& out, std::string_view text);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_QUOTING_H_
