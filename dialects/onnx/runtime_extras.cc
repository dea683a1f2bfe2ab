// The operators of onnxruntime that belong to no other part.

#include <cstddef>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {
namespace {

ElementType OfSimplifiedNorm(NodeFacts& op, size_t result) {
  return result == 0 ? op.In(1).element : ElementIn(op, "stash_type");
}

void AddsAxis(NodeFacts& op) { Unsqueeze(op, {op.Scalar(1)}); }

void MeasuresDistances(NodeFacts& op) {
  const Sizes rows = op.ShapeOf(0, 2);
  const Sizes others = op.ShapeOf(1, 2);
  op.Mixes(op.Same(rows[1], others[1], 1, "features"));
  op.Give({rows[0], others[0]});
}

}  // namespace

void AddOnnxExtras(Table& table) {
  table.AddEach({"ParametricSoftplus", "ScaledTanh"}, SameShape);
  table.Add("Affine", SameShape).Default("alpha", 1.0F).Default("beta", 0.0F);
  table.Add("ImageScaler", SameShape).Default("scale", 1.0F);
  table.Add("Scale", SameShape).Default("scale", 1.0F);
  table.AddEach({"MemcpyFromHost", "MemcpyToHost"}, Copies);
  table.Add("DynamicSlice", SlicesByLists);
  table.Add("SimplifiedLayerNormalization", NormalizesLayer)
      .Gives(OfSimplifiedNorm)
      .Default("axis", -1)
      .Default("epsilon", 1e-05F)
      .Default("stash_type", 1);
  table.Add("DisentangledAttention_TRT").Is(kIsForeign);
  table.Add("EfficientNMS_TRT").Is(kIsForeign);
  table.Add("MultilevelCropAndResize_TRT").Is(kIsForeign);
  table.Add("PyramidROIAlign_TRT").Is(kIsForeign);
  table.AddEach({"Crop", "GRUUnit", "GivenTensorFill"});
}

void AddMicrosoftOthers(Table& table) {
  table.Add("ExpandDims", AddsAxis);
  table.Add("GatherND", GathersByCoordinates);
  table.Add("Pad", PadsByList).Default("mode", "constant");
  table.Add("Range", Counts);
  table.Add("Inverse", KeepsTriangle);
  table.Add("Trilu", KeepsTriangle).Default("upper", 1);
  table.Add("CDist", MeasuresDistances).Default("metric", "sqeuclidean");
  table.Add("MoE", AlongLastAxis)
      .Default("activation_alpha", 1.0F)
      .Default("activation_beta", 0.0F)
      .Default("activation_type", "relu")
      .Default("k", 1)
      .Default("normalize_routing_weights", 0)
      .Default("swiglu_fusion", 0)
      .Default("swiglu_limit_after_activation", 0)
      .Default("use_sparse_mixer", 0);
  table.Add("QMoE", AlongLastAxis)
      .Default("accuracy_level", 0)
      .Default("activation_alpha", 1.0F)
      .Default("activation_beta", 0.0F)
      .Default("activation_type", "relu")
      .Default("expert_weight_bits", 4)
      .Default("k", 1)
      .Default("normalize_routing_weights", 0)
      .Default("quant_type", "int")
      .Default("swiglu_fusion", 0)
      .Default("swiglu_limit_after_activation", 0)
      .Default("use_sparse_mixer", 0)
      .Default("weights_prepacked", -1);
  table.Add("NhwcConv")
      .Gives(LikeFirst)
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("NhwcFusedConv")
      .Gives(LikeFirst)
      .Default("auto_pad", "NOTSET")
      .Default("dilations", 1)
      .Default("group", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("NhwcMaxPool")
      .Gives(LikeFirst)
      .Default("auto_pad", "NOTSET")
      .Default("ceil_mode", 0)
      .Default("dilations", 1)
      .Default("pads", 0)
      .Default("strides", 1);
  table.Add("EPContext")
      .Is(kIsForeign)
      .Default("embed_mode", 1)
      .Default("main_context", 1)
      .Default("max_size", 0);
  table.Add("Snpe").Is(kIsForeign);
}

}  // namespace namekeep::dialects
