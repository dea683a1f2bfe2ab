// The operations of nn::, each declared once. One that no step has a rule for
// passes through to canon:: and ONNX, with the same operands and attributes.

#ifndef NAMEKEEP_LOWERING_NODES_OPERATIONS_H_
#define NAMEKEEP_LOWERING_NODES_OPERATIONS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

// What the operands and results that a signature calls "T" may be.
enum class Elements : uint8_t {
  kAny,     // It only moves them.
  kValues,  // Numbers or booleans.
  kNumbers,
  kReals,
};

struct Operation {
  // An empty `canon` or `onnx` is as `nn`. With a `tfl`, that operator is this
  // operation, on the same operands.
  struct Names {
    std::string_view nn;
    std::string_view tfl = {};    // NOLINT(*-redundant-member-init)
    std::string_view canon = {};  // NOLINT(*-redundant-member-init)
    std::string_view onnx = {};   // NOLINT(*-redundant-member-init)
  };

  std::string_view canon() const {
    return names.canon.empty() ? names.nn : names.canon;
  }
  std::string_view onnx() const {
    return names.onnx.empty() ? names.nn : names.onnx;
  }
  // The signature's letter, in upper case; NUL past its end.
  char OperandSort(size_t index) const;
  char ResultSort(size_t index) const;

  Names names;
  // A letter for each operand, ">", and one for each result: T for the common
  // element type, B for bool, I for int64, F for float32, and A for what an
  // attribute says. Lower case is optional, and "*" repeats the letter before.
  std::string_view signature;
  Elements elements;
  Shape (*infer)(NodeView&);  // Of every result.
  // Those that go on to ONNX as they are, with blanks between.
  std::string_view attributes = {};  // NOLINT(*-redundant-member-init)
  int64_t first_opset = 0;
};

// Each is null if there is none.
const Operation* FindNnOperation(std::string_view op);
const Operation* FindCanonOperation(std::string_view op);
const Operation* FindOperationOfTfl(std::string_view op);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_OPERATIONS_H_
