// Values whose data is known without running the model.

#ifndef NAMEKEEP_PASSES_ANALYSIS_CONSTANTS_H_
#define NAMEKEEP_PASSES_ANALYSIS_CONSTANTS_H_

#include <cstddef>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// An initializer that is not an input, or the result of a constant node.
bool IsConstant(const Module& module, ValueId value);

class DataComparer {
 public:
  explicit DataComparer(const Module& module) : module_(module) {}

  // Whether two constants are known to have the same type and elements, however
  // each is stored. False where one cannot be read.
  bool Same(ValueId a, ValueId b);

  // Whether two nodes are known to have the same attributes, in any order.
  bool SameAttributes(NodeId a, NodeId b);

 private:
  bool SameDense(TensorId a, TensorId b);
  bool SameTensor(TensorId a, TensorId b);

  const Module& module_;
  // By two addresses and a size, since many tensors may share their bytes.
  absl::flat_hash_map<std::tuple<const void*, const void*, size_t>, bool>
      verdicts_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_ANALYSIS_CONSTANTS_H_
