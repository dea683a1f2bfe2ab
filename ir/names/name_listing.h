// Every name of a module, one row each.

#ifndef NAMEKEEP_IR_NAMES_NAME_LISTING_H_
#define NAMEKEEP_IR_NAMES_NAME_LISTING_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

struct NameRow {
  std::string_view name;
  // "graph", "function", "input", "output", "initializer", "variable", "node",
  // "value", "tensor", "undefined", "dim" or "signature".
  std::string_view kind;
  GraphId graph;
  ValueId value;  // For the kinds that are values.
  TypeId type;
  std::string_view op;  // For a node.
  // NOLINTNEXTLINE(readability-redundant-member-init): so it may be left out.
  NodeId node = {};
};

// Graph by graph, outer ones first. A result that its own graph returns is
// listed as an output only.
void ListNames(const Module& module,
               absl::FunctionRef<void(const NameRow&)> visit);

// The inputs and outputs of each entry graph, and what else a signature
// exposes.
void ListInterface(const Module& module,
                   absl::FunctionRef<void(const NameRow&)> visit);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_NAME_LISTING_H_
