// Finds and respells the symbols of a module; see Symbol.

#ifndef NAMEKEEP_PASSES_TEXT_SYMBOLS_H_
#define NAMEKEEP_PASSES_TEXT_SYMBOLS_H_

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "namekeep/ir/module.h"
#include "namekeep/ir/text_edits.h"

namespace namekeep::internal {

// An opaque spelling for each dialect, function, overload, class and member
// that the model itself defines, numbered in order. So two modules that differ
// only in these become alike.
Respelling OpaqueSymbols(const Module& module);

// The imported dialects, other than vendors', that no node or function has.
std::set<std::string_view> IdleDialects(const Module& module);

// Each gives the text as Respell would leave it.
std::string RespelledKind(const Respelling& respelling, std::string_view kind);
std::string RespelledLabel(const Module& module, const Respelling& respelling,
                           GraphId graph);
// For a type's spelling, or a TextAttribute.
std::string RespelledClasses(const Module& module, const Respelling& respelling,
                             std::string_view text);

// Absent unless the attribute names a member of a class, or a variable.
std::optional<std::string_view> MemberIn(const Module& module, NodeId node,
                                         AttributeId attribute);

void Respell(Module& module, const Respelling& respelling);

// From the symbols of `from` to those of `to`, if one of the two has been
// anonymized; else nothing, since their order then proves nothing.
Respelling CounterpartSymbols(const Module& from, const Module& to);

// Whether OpaqueSymbols could have given a function that kind or label.
bool LooksOpaque(std::string_view kind);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_TEXT_SYMBOLS_H_
