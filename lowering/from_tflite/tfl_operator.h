#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATOR_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATOR_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/lowering/from_tflite/known_integers.h"
#include "namekeep/lowering/nn_builder.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/shapes.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {

// A tfl:: operator that is being replaced, and the means to replace it.
struct TflOperator {
  Module& module;
  NodeView& view;
  NnBuilder& nn;
  const KnownIntegers& known;

  ValueId In(size_t index) const { return view.Operand(index); }

  // An option that the file leaves out is 0.
  int64_t Option(std::string_view name) const { return view.Int(name, 0); }

  // The elements of an input that does not depend on the model's data.
  Shape Known(size_t index) const {
    std::optional<Shape> elements = known.Of(In(index));
    if (!elements.has_value()) FailOnDynamic(index);
    return std::move(elements).value_or(Shape());
  }

  // As Known, with none dynamic, and `count` of them if that is given.
  Integers Constants(size_t index,
                     std::optional<size_t> count = std::nullopt) const {
    const Shape elements = Known(index);
    if (!IsFixed(elements)) FailOnDynamic(index);
    Integers numbers = SizesOf(elements);
    if (count.has_value() && numbers.size() != *count) {
      view.Fail(view.Describe(In(index)), " must have ",
                internal::Plural(*count, "element"));
      numbers.assign(*count, 1);
    }
    for (int64_t& number : numbers) {
      number = std::clamp(number, -kMaxSize - 1, kMaxSize + 1);
    }
    return numbers;
  }

  void FailOnDynamic(size_t index) const {
    view.Fail(
        view.Describe(In(index)),
        " must be integers that are constant, or follow from fixed shapes");
  }
};

// Builds what takes the operator's place, and returns its last result.
using LowerTflOperator = ValueId (*)(const TflOperator&);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATOR_H_
