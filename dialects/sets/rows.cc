#include "namekeep/dialects/sets/rows.h"

namespace namekeep::dialects {

void AddAten(Table& table) {
  table.Add("size").Is(Role::kShapeQuery);
  table.Add("dropout").Is(Role::kMayVanish);
}

void AddPrim(Table& table) {
  table.AddEach({"CallMethod", "Constant", "GetAttr", "SetAttr"}, nullptr,
                kNamesMembers);
}

void AddCanon(Table& table) {
  table.Add("Forward").Is(Role::kCopy);
  table.Add("ConstGen").Is(Role::kConstant);
}

void AddCaffe2(Table& table) {
  table.Add("Copy").Is(Role::kCopy).Is(kTakesAnyBlobs);
  table.Add("Dropout").Is(Role::kMayVanish).Is(kTakesAnyBlobs);
  for (const char* op : {"Conv", "FC"}) {
    table.Add(op)
        .Is(Role::kLayer)
        .Is(kTakesAnyBlobs)
        .Reads({"", "weight", "bias"});
  }
  table.Add("ConvTranspose").Is(kTakesAnyBlobs).Reads({"", "weight", "bias"});
  table.Add("SpatialBN")
      .Is(Role::kAffine)
      .Reads({"", "weight", "bias", "running_mean", "running_var"});
  for (const char* op : {"Add", "AffineChannel", "Mul"}) {
    table.Add(op).Is(Role::kAffine).Is(kTakesAnyBlobs);
  }
  table.AddEach({"If", "While"}, nullptr, kRunsNetsInPlace);
  table.AddEach({"Abs",
                 "And",
                 "ArgMax",
                 "ArgMin",
                 "AveragePool",
                 "BatchGather",
                 "BatchMatMul",
                 "Cast",
                 "Ceil",
                 "ChannelShuffle",
                 "Clip",
                 "Concat",
                 "ConstantFill",
                 "Cos",
                 "Div",
                 "EQ",
                 "Elu",
                 "Erf",
                 "Exp",
                 "ExpandDims",
                 "Flatten",
                 "Floor",
                 "GE",
                 "GT",
                 "Gather",
                 "GaussianFill",
                 "Gelu",
                 "GivenTensorFill",
                 "GivenTensorInt64Fill",
                 "GivenTensorIntFill",
                 "GroupNorm",
                 "HardSigmoid",
                 "InstanceNorm",
                 "LE",
                 "LRN",
                 "LT",
                 "LayerNorm",
                 "LeakyRelu",
                 "Log",
                 "MatMul",
                 "Max",
                 "MaxPool",
                 "Mean",
                 "Min",
                 "NCHW2NHWC",
                 "NE",
                 "NHWC2NCHW",
                 "Negative",
                 "Normalize",
                 "Not",
                 "Or",
                 "PRelu",
                 "PadImage",
                 "Pow",
                 "Reciprocal",
                 "ReduceMax",
                 "ReduceMean",
                 "ReduceMin",
                 "ReduceSum",
                 "Relu",
                 "Reshape",
                 "ResizeNearest",
                 "Rsqrt",
                 "Scale",
                 "Selu",
                 "Shape",
                 "Sigmoid",
                 "Sign",
                 "Sin",
                 "Slice",
                 "Softmax",
                 "Softplus",
                 "Softsign",
                 "Split",
                 "Sqr",
                 "Sqrt",
                 "Squeeze",
                 "Sub",
                 "Sum",
                 "Swish",
                 "Tanh",
                 "Tile",
                 "Transpose",
                 "UniformFill",
                 "XavierFill"},
                nullptr, kTakesAnyBlobs);
}

}  // namespace namekeep::dialects
