#ifndef NAMEKEEP_PASSES_INTERFACE_NEW_SHADOWS_H_
#define NAMEKEEP_PASSES_INTERFACE_NEW_SHADOWS_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// A subgraph may repeat the name of a later value. That becomes an error once
// the outer value is an input, or is sorted ahead.
class NewShadows {
 public:
  // Make it before the edit.
  explicit NewShadows(const Module& module);

  // Gives each inner value that has become such an error a name of its own.
  void Rename(Module& module) const;

 private:
  IdVector<ValueId, bool> was_error_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_NEW_SHADOWS_H_
