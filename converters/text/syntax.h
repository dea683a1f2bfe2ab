// The words that IR text adds to TorchScript's. Stored text depends on them,
// so none may ever change its meaning.

#ifndef NAMEKEEP_CONVERTERS_TEXT_SYNTAX_H_
#define NAMEKEEP_CONVERTERS_TEXT_SYNTAX_H_

#include <array>
#include <string_view>
#include <utility>

#include "namekeep/ir/entities.h"

namespace namekeep::text_format {

// Statements that look like nodes, and define or mention something else.
inline constexpr std::string_view kOwnDialect = "namekeep::";
inline constexpr std::string_view kInitializerKind = "namekeep::initializer";
inline constexpr std::string_view kDefaultKind = "namekeep::default";
inline constexpr std::string_view kVariableKind = "namekeep::variable";
inline constexpr std::string_view kScratchKind = "namekeep::scratch";
inline constexpr std::string_view kUndefinedKind = "namekeep::undefined";
inline constexpr std::string_view kSignatureKind = "namekeep::signature";
inline constexpr std::string_view kCompanionKind = "namekeep::companion";

// Starts the part of a comment that says what the syntax cannot.
inline constexpr std::string_view kDirectiveMark = "# namekeep:";

// The label of a block that has none of its own.
inline constexpr std::string_view kBlockLabel = "block";

inline constexpr std::string_view kElided = "...";

inline constexpr std::array<std::pair<GraphRole, std::string_view>, 4> kRoles =
    {{{GraphRole::kFunction, "function"},
      {GraphRole::kRegion, "region"},
      {GraphRole::kAuxiliary, "auxiliary"},
      {GraphRole::kSubgraph, "subgraph"}}};

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         IsDigit(c);
}
constexpr bool IsBlank(char c) { return c == ' ' || c == '\t'; }
constexpr bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_SYNTAX_H_
