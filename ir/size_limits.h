// Limits that hold for every format.

#ifndef NAMEKEEP_IR_SIZE_LIMITS_H_
#define NAMEKEEP_IR_SIZE_LIMITS_H_

#include <cstddef>

namespace namekeep {

// How deep regions may nest below a root graph, and types within a type.
inline constexpr int kMaxNesting = 256;

inline constexpr size_t kMaxNameBytes = size_t{1} << 20;

}  // namespace namekeep

#endif  // NAMEKEEP_IR_SIZE_LIMITS_H_
