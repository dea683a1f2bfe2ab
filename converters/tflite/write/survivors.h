#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_SURVIVORS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_SURVIVORS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// What of the file the module still has, and under which numbers.
struct Survivors {
  Survivors(const Module& module, const Module& before);

  struct Subgraph {
    std::vector<ValueId> tensors;  // A value of each.
    std::vector<int32_t> numbers;  // By the old.
    std::vector<std::pair<NodeId, Table>> operators;
  };
  std::vector<Subgraph> subgraphs;
  IdVector<ValueId, int32_t> tensor_numbers;
  std::vector<bool> has_buffer;
  std::vector<bool> has_code;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_SURVIVORS_H_
