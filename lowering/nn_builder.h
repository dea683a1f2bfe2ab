// Builds graphs of the nn:: dialect, in which tensors have names and operations
// do not. docs/lowering.md lists its operations.
//
//   NnBuilder b(module);
//   ValueId x = b.Input("x", Type::Dense(ElementType::kFloat32, {1, 8, 8, 3}));
//   b.Output(b.Named("y", b.Relu(x)));
//   if (!b.status().ok()) ...

#ifndef NAMEKEEP_LOWERING_NN_BUILDER_H_
#define NAMEKEEP_LOWERING_NN_BUILDER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/passes/node_builder.h"

namespace namekeep {

// How a filter or a pool moves over an image. Pairs are (vertical, horizontal).
struct NnWindow {
  std::array<int64_t, 2> strides = {1, 1};
  std::array<int64_t, 2> dilations = {1, 1};  // For Conv2D and DepthwiseConv2D.
  std::array<int64_t, 2> padding_before = {0, 0};
  // For TransposedConv2D padding is taken off, and less than 0 adds zeros.
  std::array<int64_t, 2> padding_after = {0, 0};
  std::string layout = "NHWC";  // Or the same letters in any other order.
};

// Where the cells of a resized image lie in the old one.
enum class NnAlignment : uint8_t { kAsymmetric, kCorners, kHalfPixel };

// Each operation gives an unnamed tensor, whose type and shape are inferred.
// The first one that is wrong adds nothing and sets status(), and from then on
// every call returns the invalid id.
class NnBuilder {
 public:
  // Appends to the main graph. `module` must outlive the builder.
  explicit NnBuilder(Module& module)
      : NnBuilder(module, module.main_graph(), NodeId()) {}
  // Inserts before `anchor`.
  NnBuilder(Module& module, NodeId anchor)
      : NnBuilder(module, module.graph(anchor), anchor) {}

  const absl::Status& status() const { return status_; }

  ValueId Input(std::string_view name, const Type& type);
  void Output(ValueId x);
  ValueId Named(std::string_view name, ValueId x);

  // The elements are packed and little-endian, and are copied.
  ValueId Constant(const Type& type, std::string_view bytes);
  ValueId Constant(TensorId data);

  ValueId Identity(ValueId x) { return Make("Identity", {x}); }
  ValueId Relu(ValueId x) { return Make("Relu", {x}); }
  ValueId HardSwish(ValueId x) { return Make("HardSwish", {x}); }
  ValueId Sigmoid(ValueId x) { return Make("Sigmoid", {x}); }
  ValueId Tanh(ValueId x) { return Make("Tanh", {x}); }
  ValueId Sqrt(ValueId x) { return Make("Sqrt", {x}); }
  ValueId Reciprocal(ValueId x) { return Make("Reciprocal", {x}); }
  ValueId Clamp(ValueId x, double min, double max);
  ValueId LeakyRelu(ValueId x, double alpha);
  ValueId Softmax(ValueId x, int64_t axis);
  ValueId Cast(ValueId x, ElementType to);

  // These broadcast as NumPy does.
  ValueId Add(ValueId a, ValueId b) { return Make("Add", {a, b}); }
  ValueId Sub(ValueId a, ValueId b) { return Make("Sub", {a, b}); }
  ValueId Mul(ValueId a, ValueId b) { return Make("Mul", {a, b}); }
  ValueId Div(ValueId a, ValueId b) { return Make("Div", {a, b}); }
  ValueId Max(ValueId a, ValueId b) { return Make("Max", {a, b}); }
  ValueId PRelu(ValueId x, ValueId slope) { return Make("PRelu", {x, slope}); }

  // The filter is OHWI. With fewer channels than `x`, it works in groups.
  ValueId Conv2D(ValueId x, ValueId filter, const NnWindow& window = {});
  // The filter is HWIM, with M outputs for each channel.
  ValueId DepthwiseConv2D(ValueId x, ValueId filter,
                          const NnWindow& window = {});
  // The filter is OHWI.
  ValueId TransposedConv2D(ValueId x, ValueId filter,
                           const NnWindow& window = {});
  ValueId MaxPool2D(ValueId x, std::array<int64_t, 2> size,
                    const NnWindow& window = {});
  ValueId AveragePool2D(ValueId x, std::array<int64_t, 2> size,
                        const NnWindow& window = {},
                        bool counts_padding = false);
  // [..., I] and [O, I] give [..., O].
  ValueId FullyConnected(ValueId x, ValueId weights) {
    return Make("FullyConnected", {x, weights});
  }
  // Both take NHWC.
  ValueId ResizeNearest(ValueId x, std::array<int64_t, 2> size,
                        NnAlignment alignment);
  ValueId ResizeBilinear(ValueId x, std::array<int64_t, 2> size,
                         NnAlignment alignment);

  // Here an axis below 0 counts from the end.
  ValueId Concat(absl::Span<const ValueId> parts, int64_t axis);
  ValueId Mean(ValueId x, std::vector<int64_t> axes, bool keep_dims);
  // One size may be -1, for what remains.
  ValueId Reshape(ValueId x, std::vector<int64_t> sizes);
  ValueId Transpose(ValueId x, std::vector<int64_t> order);
  // With zeros.
  ValueId Pad(ValueId x, std::vector<int64_t> before,
              std::vector<int64_t> after);
  // As Python's begin:end:step, for every axis.
  ValueId Slice(ValueId x, std::vector<int64_t> begin, std::vector<int64_t> end,
                std::vector<int64_t> steps);
  // The sizes of `x`, as int64.
  ValueId Shape(ValueId x) { return Make("Shape", {x}); }

  // Between float32 and a quantised type.
  ValueId Quantize(ValueId x, ElementType to, Quantization quantization);
  ValueId Dequantize(ValueId x) { return Make("Dequantize", {x}); }

  // Any operation that has no regions, as in
  // `Operation("Gather", {x, indices}, {{"axis", 1}})`.
  using Attributes = namekeep::Attributes;
  std::vector<ValueId> Operation(std::string_view op,
                                 absl::Span<const ValueId> operands,
                                 Attributes attributes = {},
                                 size_t result_count = 1);

 private:
  NnBuilder(Module& module, GraphId graph, NodeId anchor)
      : module_(module), graph_(graph), nodes_(module, graph, anchor, "nn::") {}

  ValueId Make(std::string_view op, absl::Span<const ValueId> operands,
               Attributes attributes = {}) {
    return Operation(op, operands, std::move(attributes))[0];
  }

  Module& module_;
  GraphId graph_;
  NodeBuilder nodes_;
  absl::Status status_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_LOWERING_NN_BUILDER_H_
