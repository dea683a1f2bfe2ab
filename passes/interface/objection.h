#ifndef NAMEKEEP_PASSES_INTERFACE_OBJECTION_H_
#define NAMEKEEP_PASSES_INTERFACE_OBJECTION_H_

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include "namekeep/ir/ids.h"

namespace namekeep::internal {

// Why an axis cannot be shown to take its new size.
struct Objection {
  NodeId node;
  size_t place = 0;  // How many nodes were inferred before it.
  std::string why;   // A clause, such as "has the old size built in".
  // Else the model may be right, and only cannot be followed.
  bool is_certain = true;
};

// Keeps the one that is about the earlier node.
inline void KeepEarlier(std::optional<Objection>& kept,
                        std::optional<Objection> other) {
  if (other.has_value() && (!kept.has_value() || other->place < kept->place)) {
    kept = std::move(other);
  }
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_OBJECTION_H_
