// How ONNX appears in the IR: its dialects, and its rules for names.

#ifndef NAMEKEEP_CONVERTERS_ONNX_RULES_H_
#define NAMEKEEP_CONVERTERS_ONNX_RULES_H_

#include <string_view>

#include "namekeep/ir/naming_rules.h"

namespace namekeep::onnx_format {

inline constexpr std::string_view kStandardDialect = "onnx";

// The standard domain, under either spelling, is "onnx". Any other domain is
// its own dialect, but for one that is itself spelled "onnx".
std::string_view DialectOf(std::string_view domain);
std::string_view DomainOf(std::string_view dialect);

NamingRules OnnxRules();

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_RULES_H_
