// What is known of operators. Each has one row, in the table of its set.

#ifndef NAMEKEEP_DIALECTS_OPERATORS_H_
#define NAMEKEEP_DIALECTS_OPERATORS_H_

#include <string_view>
#include <vector>

#include "namekeep/dialects/core/operator.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// The table of that operator set; null if there is none.
const Table* TableOf(std::string_view dialect);

// Null for an operator that no table has.
const Operator* FindOperator(std::string_view dialect, std::string_view op);
// The same, but of such an operator nothing is known.
const Operator& OperatorNamed(std::string_view dialect, std::string_view op);
inline const Operator& OperatorOf(const Module& module, NodeId node) {
  return OperatorNamed(module.dialect(node), module.op(node));
}

// The element type of the node's first result, where that of its first operand
// is all that is known.
ElementType FirstResultElement(const Module& module, NodeId node,
                               ElementType operand);

// Whether the attribute only says what its absence would.
bool IsDefault(const Module& module, NodeId node, AttributeId attribute);

bool IsConstantNode(const Module& module, NodeId node);
// The tensor of an initializer, of an input's default or of a constant node;
// else the invalid id. `value` may be invalid.
TensorId ConstantData(const Module& module, ValueId value);

// Whether the node may matter though nothing reads its results.
bool MayHaveEffects(const Module& module, NodeId node);

// The root graphs that the node calls by their numbers.
std::vector<GraphId> NumberedCallees(const Module& module, NodeId node);

// The kind of node that can pass `value` on inside `graph`, by the module's
// operator sets. Empty if there is none.
std::string_view CopyKindFor(const Module& module, GraphId graph,
                             ValueId value);

// Whether a runtime may have kernels of its own in it, and find them by name.
bool IsVendorsDialect(std::string_view dialect);

// Whether its kind was named by the model's author.
bool IsCustom(const Module& module, NodeId node);
// The same, or it may have been: plug-ins use the vendors' dialects too.
bool MayBeAuthors(const Module& module, NodeId node);
// Whether it is a known operator that allows no attributes but its own.
bool HasSchema(const Module& module, NodeId node);

// Whether its files state every element type, but shapes only as placeholders
// where a node computes them.
bool HasPlaceholderShapes(std::string_view dialect);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_OPERATORS_H_
