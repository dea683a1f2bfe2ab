#ifndef NAMEKEEP_DIALECTS_INFERENCE_TYPE_STORE_H_
#define NAMEKEEP_DIALECTS_INFERENCE_TYPE_STORE_H_

#include <array>
#include <deque>

#include "namekeep/dialects/inferred_type.h"

namespace namekeep::dialects {

// Keeps types for as long as it lives. Most values of a model have one of a
// few, so equal ones are mostly kept once.
class TypeStore {
 public:
  const InferredType* Keep(InferredType&& type);

 private:
  // By a hash, the last that was kept.
  std::array<const InferredType*, 1024> recent_ = {};
  std::deque<InferredType> all_;
};

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_INFERENCE_TYPE_STORE_H_
