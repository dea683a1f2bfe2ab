#ifndef NAMEKEEP_IR_ATTRIBUTE_H_
#define NAMEKEEP_IR_ATTRIBUTE_H_

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "namekeep/ir/ids.h"

namespace namekeep {

// An attribute that is not modelled, in its file's own encoding.
struct OpaqueAttribute {
  std::string_view bytes;

  friend bool operator==(OpaqueAttribute a, OpaqueAttribute b) {
    return a.bytes == b.bytes;
  }
};

// A literal of IR text that is not modelled, as it was written.
struct TextAttribute {
  std::string_view text;

  friend bool operator==(TextAttribute a, TextAttribute b) {
    return a.text == b.text;
  }
};

// Read it with std::get_if: later releases may append alternatives. A list of
// uses is an attribute that names values. Graphs are regions, not attributes.
using AttributeValue =
    std::variant<OpaqueAttribute, int64_t, double, std::string_view, TensorId,
                 TypeId, std::vector<int64_t>, std::vector<double>,
                 std::vector<std::string_view>, std::vector<TensorId>,
                 std::vector<TypeId>, std::vector<UseId>, TextAttribute>;

}  // namespace namekeep

#endif  // NAMEKEEP_IR_ATTRIBUTE_H_
