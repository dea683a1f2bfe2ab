// Normalisations, alone and fused with a sum.

#include <cstddef>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/layers.h"

namespace namekeep::dialects {
namespace {

// Its second operand has a parameter for each channel.
void NormalizesChannels(NodeFacts& op) {
  WithinSamples(op);
  if (!op.HasRank(1) || op.RankOf(1) != 1 || op.RankOf(0) < 2) return;
  op.Same(op.ShapeOf(0)[1], op.ShapeOf(1)[0], 1, "channels");
}

void NormalizesBatch(NodeFacts& op) {
  const Sizes& shape = op.ShapeOf(0);
  op.Give(shape);
  if (op.HasRank(1) && op.RankOf(1) == 1 && shape.size() > 1) {
    op.Same(shape[1], op.ShapeOf(1)[0], 1, "channels");
  }
  if (op.result_count() > 1 || op.Flag("training_mode")) op.Mixes(shape);
  for (size_t i = 1; i < op.result_count(); ++i) {
    op.Out(i).shape = op.In(3).shape;
  }
}

ElementType OfBatchNorm(NodeFacts& op, size_t result) {
  return op.In(result == 0 ? 0 : 3).element;
}

ElementType OfLayerNorm(NodeFacts& op, size_t result) {
  return result == 0 ? op.In(0).element : ElementIn(op, "stash_type");
}

Formula SkipLayerNorm(NodeReader& /*op*/) {
  const Formula sum = Apply("Add", {Apply("Add", {In(0), In(4)}), In(1)});
  return ApplyWithAttributes("LayerNormalization",
                             {AlsoResult(3, sum), In(2), In(3)});
}

Formula SkipRmsNorm(NodeReader& /*op*/) {
  const Formula sum = Apply("Add", {Apply("Add", {In(0), In(3)}), In(1)});
  return ApplyWithAttributes("RMSNormalization", {AlsoResult(3, sum), In(2)});
}

void SkipsAndNormalizes(NodeFacts& op) {
  WithParameters(op);
  op.Mixes(op.ShapeOf(0).FromEnd(1));
  op.Out(3).shape = op.Out(0).shape;
}

ElementType OfSkipNorm(NodeFacts& op, size_t result) {
  return result == 1 || result == 2 ? ElementType::kFloat32 : op.In(0).element;
}

}  // namespace

void NormalizesLayer(NodeFacts& op) {
  WithParameters(op);
  const Sizes& shape = op.ShapeOf(0);
  const size_t axis = op.Axis(op.Int("axis"), shape.size());
  op.Mixes(shape.Part(axis));
  for (size_t i = 1; i < op.result_count(); ++i) {
    op.Give(shape.Part(0, axis).Then(Sizes::Repeated(shape.size() - axis, 1)),
            i);
  }
}

void AddOnnxNormalizations(Table& table) {
  table.Add("BatchNormalization", NormalizesBatch)
      .Gives(OfBatchNorm)
      .Is(Role::kAffine)
      .Reads({"", "weight", "bias", "running_mean", "running_var"})
      .Default("epsilon", 1e-05F)
      .Default("is_test", 0)
      .Default("momentum", 0.9F)
      .Default("spatial", 1)
      .Default("training_mode", 0);
  table.Add("InstanceNormalization", NormalizesChannels)
      .Reads({"", "weight", "bias"})
      .Default("epsilon", 1e-05F);
  table.Add("GroupNormalization", WithinSamples)
      .Reads({"", "weight", "bias"})
      .Default("epsilon", 1e-05F)
      .Default("stash_type", 1);
  table.Add("LayerNormalization", NormalizesLayer)
      .Gives(OfLayerNorm)
      .Reads({"", "weight", "bias"})
      .Default("axis", -1)
      .Default("epsilon", 1e-05F)
      .Default("stash_type", 1);
  table.Add("RMSNormalization", NormalizesLayer)
      .Gives(Like<1>)
      .Reads({"", "weight"})
      .Default("axis", -1)
      .Default("epsilon", 1e-05F)
      .Default("stash_type", 1);
  table.Add("LRN", WithinSamples)
      .Default("alpha", 1e-04F)
      .Default("beta", 0.75F)
      .Default("bias", 1.0F);
}

void AddMicrosoftNormalizations(Table& table) {
  table.Add("BiasSoftmax", WithinSamples).Default("axis", 1);
  table.Add("GroupNorm", WithinSamples)
      .Default("channels_last", 1)
      .Default("epsilon", 1e-05F);
  table.Add("SkipGroupNorm", WithinSamples)
      .Default("channels_last", 1)
      .Default("epsilon", 1e-05F);
  table.Add("SkipLayerNormalization", SkipsAndNormalizes)
      .Gives(OfSkipNorm)
      .Means(SkipLayerNorm)
      .Default("epsilon", 1e-12F);
  table.Add("SkipSimplifiedLayerNormalization", SkipsAndNormalizes)
      .Gives(OfSkipNorm)
      .Means(SkipRmsNorm)
      .Default("epsilon", 1e-12F);
}

}  // namespace namekeep::dialects
