// How ONNX appears in the IR: its dialects, and its rules for names.

#ifndef NAMEKEEP_CONVERTERS_ONNX_RULES_H_
#define NAMEKEEP_CONVERTERS_ONNX_RULES_H_

#include <string>
#include <string_view>

#include "namekeep/ir/naming_rules.h"

namespace namekeep::onnx_format {

inline constexpr std::string_view kStandardDialect = "onnx";

// The standard domain, under either spelling, is "onnx". Any other domain is
// its own dialect. But one that is itself spelled "onnx", or whose end a kind
// would not show, gets "custom:" before it and has its colons escaped.
std::string DialectOf(std::string_view domain);
std::string DomainOf(std::string_view dialect);

NamingRules OnnxRules();

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_RULES_H_
