#ifndef NAMEKEEP_DIALECTS_CORE_SCALING_H_
#define NAMEKEEP_DIALECTS_CORE_SCALING_H_

#include <cstdint>
#include <vector>

#include "namekeep/ir/ids.h"

namespace namekeep::dialects {

// Where a node has what turns one of its tensors into reals. Any of the values
// may be invalid.
struct Scaling {
  enum Form : uint8_t {
    kPlain,
    kBias,    // Its scale is the product of `scale` and `input_scale`.
    kFactor,  // The node only multiplies it, and a later one applies the scale.
    kSums,    // Of products of two kFactor operands; scaled as a bias.
    kPacked,  // Bytes that hold a matrix, column by column, in blocks.
    kPackedRows,  // Bytes that each hold several elements of the last axis.
  };

  ValueId integers;
  ValueId scale;
  ValueId zero_point;
  // These two count only where there are several scales.
  int64_t axis = 0;
  int64_t block_size = 0;
  Form form = kPlain;
  ValueId input_scale = {};  // NOLINT(readability-redundant-member-init)
  int64_t bits = 0;          // Of a packed element.
};

using Scalings = std::vector<Scaling>;

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_CORE_SCALING_H_
