#include "fusions.h"

#include <cmath>

using namekeep::NodeRef, namekeep::Rewriter, namekeep::ValueRef;

static void FuseMatMulAdd(Rewriter& edit, NodeRef add) {
  const size_t side = add.operand(0).sole_producer("onnx::MatMul") ? 0 : 1;
  const NodeRef product = add.operand(side).sole_producer("onnx::MatMul");
  const ValueRef x = product.operand(0);
  const ValueRef w = product.operand(1);
  if (x.rank() != 2U || w.rank() != 2U || add.opset() < 7) return;
  if (x.type().element != namekeep::ElementType::kFloat32) return;
  // Gemm broadcasts the bias, but not the product.
  if (add.result().type().shape != product.result().type().shape) return;
  edit.Replace(edit.Add("onnx::Gemm", {x, w, add.operand(1 - side)}));
}

static void FoldBatchNorm(Rewriter& edit, NodeRef norm) {
  const NodeRef conv = norm.operand(0).sole_producer("onnx::Conv");
  auto weight = conv.operand(1).constant<float>();
  const bool trains = norm.Int("training_mode") == 1 || norm.result(1);
  if (!weight || weight->shape.empty() || trains || norm.opset() < 7) return;
  const auto channels = static_cast<size_t>(weight->shape[0]);
  std::vector<std::vector<float>> all;  // Scale, shift, mean, variance, bias.
  for (size_t i = 1; i <= 5; ++i) {
    const ValueRef given = i < 5 ? norm.operand(i) : conv.operand(2);
    const auto data = given.constant<float>();
    if (given && (!data || data->elements.size() != channels)) return;
    all.push_back(given ? data->elements : std::vector<float>(channels));
  }
  namekeep::DenseArray<float> bias = {{weight->shape[0]}, all[4]};
  const auto epsilon = static_cast<float>(norm.Real("epsilon").value_or(0));
  for (size_t c = 0; c < channels; ++c) {
    const float factor = all[0][c] / std::sqrt(all[3][c] + epsilon);
    const size_t size = weight->elements.size() / channels;
    for (size_t i = 0; i < size; ++i) weight->elements[c * size + i] *= factor;
    bias.elements[c] = (bias.elements[c] - all[2][c]) * factor + all[1][c];
  }
  const ValueRef w = edit.AddConstant("weight", *weight);
  const ValueRef b = edit.AddConstant("bias", bias);
  edit.Replace(edit.AddLike(conv, {conv.operand(0), w, b}).result());
}

namekeep::RewritePass Fusions() {
  return {"fusions",
          {{"onnx::Add", FuseMatMulAdd},
           {"onnx::BatchNormalization", FoldBatchNorm}}};
}
