// How a map records text that is no name.

#ifndef NAMEKEEP_IR_NAMES_STORED_TEXTS_H_
#define NAMEKEEP_IR_NAMES_STORED_TEXTS_H_

#include <array>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep::internal {

// As saved maps have them, in the order of their enums.
inline constexpr std::array<std::string_view, 4> kLooseSorts = {
    "doc", "node-metadata", "metadata", "entry"};
inline constexpr std::array<std::string_view, 8> kSymbolSorts = {
    "dialect", "function", "overload", "class",
    "member",  "file",     "literal",  "device"};
inline constexpr std::array<std::string_view, kNodeNoteCount> kNoteSorts = {
    "scope", "comment", "debug-info"};

// The place of a note is its node's number in this list.
std::vector<NodeId> NodesInOrder(const Module& module);

// What has become of the module's text since its edits were `before`. Places
// are those in the file that the module would now be written as.
std::vector<StoredText> RecordTexts(const Module& module,
                                    const TextEdits& before);

// The refusal of a text that does not fit.
absl::Status Misplaced(const StoredText& text);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_STORED_TEXTS_H_
