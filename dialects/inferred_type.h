#ifndef NAMEKEEP_DIALECTS_INFERRED_TYPE_H_
#define NAMEKEEP_DIALECTS_INFERRED_TYPE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "namekeep/dialects/symbolic_size.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/types.h"

namespace namekeep {

namespace dialects {

// One element of a small tensor.
struct Element {
  SymbolicSize whole;          // Unknown for a real with a fraction.
  std::optional<double> real;  // Only in a tensor of reals.
};

}  // namespace dialects

// What is certain of a value, for every input at which the model runs.
struct InferredType {
  // These two are of the tensor, or of each tensor that the value holds.
  ElementType element = ElementType::kUnknown;
  std::optional<SymbolicShape> shape;  // Absent where the rank is unknown.

  // What holds the tensors, from the outside in.
  bool in_optional = false;
  bool in_sequence = false;
  ElementType map_key = ElementType::kUnknown;
  // In place of all the above, for a type that they cannot express.
  TypeId as_stated;

  bool is_tensor() const {
    return !in_optional && !in_sequence && map_key == ElementType::kUnknown &&
           !as_stated.valid();
  }

  // The rest is for the inference itself.

  // The elements, as a constant's data or as they were computed.
  TensorId data;
  std::shared_ptr<const std::vector<dialects::Element>> elements;
  // Of a sequence whose length is known, the shape of each tensor.
  std::shared_ptr<const std::vector<SymbolicShape>> members;
  // It is computed from an input whose edit is being checked.
  bool is_affected = false;
  // What an Observer has noted of it; 0 for nothing.
  uint32_t mark = 0;
};

}  // namespace namekeep

#endif  // NAMEKEEP_DIALECTS_INFERRED_TYPE_H_
