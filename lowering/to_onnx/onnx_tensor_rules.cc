// Arithmetic and moves whose form in ONNX is not that of canon::.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/lowering/to_onnx/canon_node.h"

namespace namekeep::lowering {
namespace {

ValueId Same(const CanonNode& op) { return op.In(0); }

ValueId ConstGen(const CanonNode& op) {
  const TensorId data = op.view.Data("value");
  const ValueId result = op.view.Result();
  if (op.view.ok() && op.module.name_id(result).valid()) {
    op.target.constants[std::pair(op.module.graph(result), data)] = result;
  }
  return op.Constant(data);
}

ValueId Cast(const CanonNode& op) {
  return op.Cast(op.In(0), dialects::CastTarget(op.view));
}

ValueId Clamp(const CanonNode& op) {
  const auto bound = [&](std::string_view name) {
    return op.Constant(op.element(), {}, {op.view.Real(name)});
  };
  return op.Add("Clip", {op.In(0), bound("min"), bound("max")});
}

// onnxruntime has no Relu for int64.
ValueId Relu(const CanonNode& op) {
  if (op.element() != ElementType::kInt64) return op.Add("Relu", {op.In(0)});
  return op.Add("Clip", {op.In(0), op.Constant(ElementType::kInt64, {}, {0})});
}

// ONNX broadcasts by itself, so this is what a broadcast was made from, unless
// that has a name or makes a difference.
ValueId Unbroadcast(const CanonNode& op, ValueId x, ValueId partner) {
  if (!op.view.CheckShape(x) || op.module.name_id(x).valid()) return x;
  const Shape other = op.view.ShapeOf(partner);
  const std::optional<Shape> result = Broadcast(op.view.ShapeOf(x), other);
  for (const std::string_view kind :
       {"onnx::Expand", "onnx::Reshape", "onnx::Unsqueeze"}) {
    if (!IsUnnamedResultOf(op.module, x, kind)) continue;
    const ValueId source = op.module.operands(op.module.producer(x))[0];
    const Shape shape = op.view.ShapeOf(source);
    Shape padded = op.view.ShapeOf(x);
    if (kind != "onnx::Expand" && shape.size() <= padded.size()) {
      std::fill(padded.begin(), padded.end(), Dim::Fixed(1));
      std::copy_backward(shape.begin(), shape.end(), padded.end());
    }
    if (shape.size() > padded.size() || padded != op.view.ShapeOf(x) ||
        Broadcast(shape, other) != result) {
      break;
    }
    x = source;
  }
  return x;
}

ValueId Elementwise(const CanonNode& op) {
  Values operands = {op.view.Operand(0), op.view.Operand(1)};
  // ONNX's PRelu broadcasts only its slope.
  for (size_t slot = op.operation->onnx == "PRelu" ? 1 : 0; slot < 2; ++slot) {
    operands[slot] = Unbroadcast(op, operands[slot], operands[1 - slot]);
  }
  for (ValueId& operand : operands) {
    operand = op.wide.has_value() ? op.Cast(operand, *op.wide) : operand;
  }
  return op.Become(op.operation->onnx, operands);
}

// Whether `part` only serves the next link of a chain of concatenations.
bool ContinuesChain(const Module& module, ValueId part) {
  if (!IsUnnamedResultOf(module, part, "canon::TensorConcat") ||
      module.uses(part).empty()) {
    return false;
  }
  const UseId use = *module.uses(part).begin();
  const NodeId next = module.user(use);
  return !module.next(use).valid() && next.valid() &&
         module.kind(next) == "canon::TensorConcat" &&
         module.operand_use(next, 0) == use &&
         NodeView(module, next).Int("axis") ==
             NodeView(module, module.producer(part)).Int("axis");
}

// The last link does the work of the whole chain.
ValueId Concat(const CanonNode& op) {
  op.In(0);
  op.In(1);
  if (!op.view.ok() || ContinuesChain(op.module, op.view.Result())) return {};
  Values parts;
  ValueId head = op.view.Result();
  do {
    const auto operands = op.module.operands(op.module.producer(head));
    parts.insert(parts.end(), operands.rbegin(), operands.rend() - 1);
    head = operands[0];
  } while (IsUnnamedResultOf(op.module, head, "canon::TensorConcat"));
  parts.push_back(head);
  std::reverse(parts.begin(), parts.end());
  return op.Add("Concat", parts, {{"axis", op.view.Int("axis")}});
}

ValueId Reduce(const CanonNode& op) {
  const std::string_view func = op.view.Text("func");
  if (func != "Mean" &&
      dialects::FindNnOperation(absl::StrCat("Reduce", func)) == nullptr) {
    op.view.Fail("its func must be L2, Max, Mean, Min, Prod or Sum");
  }
  const Integers axes = dialects::AxesOf(op.view, op.ShapeOf(0).size());
  // To ONNX, no axes would mean all.
  if (axes.empty()) return op.In(0);
  Values operands = {op.In(0)};
  Attributes attributes = {{"keepdims", op.view.Int("keep_dims")}};
  if (func == "Sum" || op.target.opset >= 18) {
    operands.push_back(op.Constant(axes));
  } else {
    attributes.emplace_back("axes", axes);
  }
  return op.Add(absl::StrCat("Reduce", func), operands, std::move(attributes));
}

ValueId Transpose(const CanonNode& op) {
  return op.Transposed(op.In(0), op.view.Ints("order"));
}

ValueId Reshape(const CanonNode& op) {
  const Integers sizes = op.view.Ints("shape");
  if (std::count(sizes.begin(), sizes.end(), -1) > 1) {
    op.view.Fail("its result may have only one dynamic size");
  }
  const bool is_empty = std::count(sizes.begin(), sizes.end(), 0) > 0;
  return op.Add(
      "Reshape", {op.In(0), op.Constant(sizes)},
      is_empty ? Attributes{{"allowzero", int64_t{1}}} : Attributes());
}

ValueId Expand(const CanonNode& op) {
  return op.Add("Expand", {op.In(0), op.view.HasOperand(1)
                                         ? op.Add("Shape", {op.In(1)})
                                         : op.Constant(op.view.Ints("shape"))});
}

ValueId Pad(const CanonNode& op) {
  const size_t rank = op.ShapeOf(0).size();
  Integers pads = op.view.Ints("before", rank, 0);
  for (const int64_t after : op.view.Ints("after", rank, 0)) {
    pads.push_back(after);
  }
  return rank == 0 ? op.In(0) : op.Add("Pad", {op.In(0), op.Constant(pads)});
}

ValueId Slice(const CanonNode& op) {
  const Shape shape = op.ShapeOf(0);
  const std::vector<Range> ranges = op.view.Ranges(shape.size());
  Integers starts;
  Integers ends;
  Integers axes;
  Integers steps;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (ranges[i].IsWhole()) continue;
    Range range = ranges[i];
    if (shape[i].size.has_value()) {
      // ONNX would start a backward slice from before the axis at its first
      // cell.
      range = range.Within(*shape[i].size);
      if (range.Count() == 0) range = {0, 0, 1};
      if (range.end < 0) range.end = INT64_MIN;
    } else if (range.step < 0 && range.begin < -1) {
      op.view.FixedSize(op.view.Operand(0), i);
    }
    starts.push_back(range.begin);
    ends.push_back(range.end);
    axes.push_back(static_cast<int64_t>(i));
    steps.push_back(range.step);
  }
  if (axes.empty()) return op.In(0);
  return op.Add("Slice", {op.In(0), op.Constant(starts), op.Constant(ends),
                          op.Constant(axes), op.Constant(steps)});
}

constexpr CanonRule kOnnxTensorRules[] = {
    {"Cast", Cast},
    {"Clamp", Clamp},
    {"ConstGen", ConstGen},
    {"EltwiseAdd", Elementwise},
    {"EltwiseDiv", Elementwise},
    {"EltwiseMax", Elementwise},
    {"EltwiseMul", Elementwise},
    {"EltwisePReLU", Elementwise},
    {"EltwiseSub", Elementwise},
    {"FixedReshape", Reshape},
    {"Forward", Same},
    {"Pull", Same},
    {"ReLU", Relu},
    {"TensorBroadcast", Expand},
    {"TensorConcat", Concat},
    {"TensorConstantPad", Pad},
    {"TensorReduce", Reduce},
    {"TensorSlice", Slice},
    {"TensorTranspose", Transpose},
};

}  // namespace

absl::Span<const CanonRule> OnnxTensorRules() { return kOnnxTensorRules; }

}  // namespace namekeep::lowering
