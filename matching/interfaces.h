#ifndef NAMEKEEP_MATCHING_INTERFACES_H_
#define NAMEKEEP_MATCHING_INTERFACES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/diff.h"

// Compares the inputs and outputs of two modules, and nothing behind them.
namespace namekeep {

// By their names, order, types and shapes, and by the signatures.
ModuleDiff DiffInterfaces(const Module& first, const Module& second);

struct InterfaceOrder {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

// The names of the main graph's inputs and outputs, in the order of their
// partners in `reference`, which may be of another format. Partners have one
// name in a signature, else one name of their own, else a type that no other
// could have. Fails where both modules have some that are left over.
absl::StatusOr<InterfaceOrder> OrderLike(const Module& module,
                                         const Module& reference);

}  // namespace namekeep

#endif  // NAMEKEEP_MATCHING_INTERFACES_H_
