#include "namekeep/dialects/nn/operations.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/dialects/nn/rules.h"
#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/indexing.h"
#include "namekeep/dialects/rules/layers.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {
namespace {

ElementType BySignature(NodeFacts& op, size_t result) {
  const Signature& signature = op.row()->nn->signature;
  if (signature.results.empty()) return ElementType::kUnknown;
  const Slot slot = signature.ResultSlot(result);
  if (slot != Slot::kCommon) return ElementOf(slot);
  return op.In(signature.OperandSlot(0) == Slot::kCommon ? 0 : 1).element;
}

class NnOperations {
 public:
  using Index = absl::flat_hash_map<std::string_view, const NnOperation*>;

  NnOperations() {
    AddElementwise();
    AddLayers();
    AddMoves();
    for (const NnOperation& each : all_) {
      by_canon.emplace(each.canon, &each);
      if (!each.tfl.empty()) by_tfl.emplace(each.tfl, &each);
    }
  }

  Table table;
  Index by_canon;
  Index by_tfl;

 private:
  static constexpr Slot kT = Slot::kCommon;
  static constexpr Slot kBool = Slot::kBool;
  static constexpr Slot kInt = Slot::kInt64;
  static constexpr Slot kFloat = Slot::kFloat32;
  static constexpr Domain kAny = Domain::kAny;
  static constexpr Domain kValues = Domain::kValues;
  static constexpr Domain kNumbers = Domain::kNumbers;
  static constexpr Domain kReals = Domain::kReals;
  static constexpr PassedAttribute kAxis = {"axis", PassedAttribute::kAxis};
  static constexpr PassedAttribute kAxes = {"axes", PassedAttribute::kList};
  static constexpr PassedAttribute kAlpha = {"alpha", PassedAttribute::kReal};

  NnOperation& Add(std::string_view op, ShapeRule shapes,
                   const Signature& signature, Domain domain) {
    NnOperation& operation = all_.emplace_back();
    operation.name = operation.canon = operation.onnx = op;
    operation.signature = signature;
    operation.domain = domain;
    operation.row = &table.Add(op, shapes).Gives(BySignature);
    operation.row->nn = &operation;
    return operation;
  }

  void AddElementwise();
  void AddLayers();
  void AddMoves();

  const Signature unary_ = {{kT}, {kT}};
  const Signature binary_ = {{kT, kT}, {kT}};
  const Signature comparison_ = {{kT, kT}, {kBool}};
  const Signature logical_ = {{kBool, kBool}, {kBool}};
  const Signature with_bias_ = {
      {kT, kT, kT}, {kT}, Signature::kOptionalOperand};
  const Signature with_integers_ = {{kT, kInt}, {kT}};
  const Signature to_integers_ = {{kT}, {kInt}};
  std::deque<NnOperation> all_;
};

void NnOperations::AddElementwise() {
  Add("Abs", SameShape, unary_, kNumbers).FromTfl("ABS");
  Add("Atan", SameShape, unary_, kReals);
  Add("Cast", CastsByName, {{kT}, {Slot::kByAttribute}}, kAny);
  Add("Ceil", SameShape, unary_, kReals).FromTfl("CEIL");
  Add("Clamp", Clamps, unary_, kNumbers);
  Add("Cos", SameShape, unary_, kReals).FromTfl("COS");
  Add("Dequantize", ChangesScale, {{kT}, {kFloat}}, kAny);
  Add("Elu", SameShape, unary_, kReals).FromTfl("ELU");
  Add("Erf", SameShape, unary_, kReals);
  Add("Exp", SameShape, unary_, kReals).FromTfl("EXP");
  Add("Floor", SameShape, unary_, kReals).FromTfl("FLOOR");
  Add("HardSwish", SameShape, unary_, kReals).FromTfl("HARD_SWISH");
  Add("Identity", Copies, unary_, kAny).ToCanon("Forward").row->Is(Role::kCopy);
  Add("LeakyRelu", SameShape, unary_, kReals)
      .FromTfl("LEAKY_RELU")
      .ToCanon("LeakyReLU")
      .Passes({kAlpha});
  Add("Log", SameShape, unary_, kReals).FromTfl("LOG");
  Add("Neg", SameShape, unary_, kNumbers);
  Add("Not", SameShape, {{kBool}, {kBool}}, kAny).FromTfl("LOGICAL_NOT");
  Add("Quantize", ChangesScale, {{kFloat}, {Slot::kByAttribute}}, kAny);
  Add("Reciprocal", SameShape, unary_, kReals);
  Add("Relu", SameShape, unary_, kNumbers).FromTfl("RELU").ToCanon("ReLU");
  Add("Round", SameShape, unary_, kReals).FromTfl("ROUND");
  Add("Sigmoid", SameShape, unary_, kReals).FromTfl("LOGISTIC");
  Add("Sign", SameShape, unary_, kNumbers).FromTfl("SIGN");
  Add("Sin", SameShape, unary_, kReals).FromTfl("SIN");
  Add("Sqrt", SameShape, unary_, kReals).FromTfl("SQRT");
  Add("Tanh", SameShape, unary_, kReals).FromTfl("TANH");

  Add("Add", Combines<fold::Sum>, binary_, kNumbers)
      .FromTfl("ADD")
      .ToCanon("EltwiseAdd");
  Add("And", Broadcasts, logical_, kAny).FromTfl("LOGICAL_AND");
  Add("BitwiseXor", Broadcasts, binary_, kNumbers)
      .FromTfl("BITWISE_XOR")
      .Since(18);
  Add("Div", Combines<fold::Quotient>, binary_, kNumbers)
      .FromTfl("DIV")
      .ToCanon("EltwiseDiv");
  Add("Equal", Broadcasts, comparison_, kValues).FromTfl("EQUAL");
  Add("Greater", Broadcasts, comparison_, kNumbers).FromTfl("GREATER");
  Add("GreaterOrEqual", Broadcasts, comparison_, kNumbers)
      .FromTfl("GREATER_EQUAL");
  Add("Less", Broadcasts, comparison_, kNumbers).FromTfl("LESS");
  Add("LessOrEqual", Broadcasts, comparison_, kNumbers).FromTfl("LESS_EQUAL");
  Add("Max", Combines<fold::Greatest>, binary_, kNumbers).ToCanon("EltwiseMax");
  Add("Min", Combines<fold::Least>, binary_, kNumbers);
  Add("Mod", Remains, binary_, kNumbers).Passes({{"fmod"}});
  Add("Mul", Combines<fold::Product>, binary_, kNumbers)
      .FromTfl("MUL")
      .ToCanon("EltwiseMul");
  Add("Or", Broadcasts, logical_, kAny).FromTfl("LOGICAL_OR");
  Add("PRelu", Broadcasts, binary_, kReals)
      .FromTfl("PRELU")
      .ToCanon("EltwisePReLU");
  Add("Pow", Broadcasts, binary_, kNumbers).FromTfl("POW");
  Add("Sub", Combines<fold::Difference>, binary_, kNumbers)
      .FromTfl("SUB")
      .ToCanon("EltwiseSub");
  Add("Where", Broadcasts, {{kBool, kT, kT}, {kT}}, kValues);
}

void NnOperations::AddLayers() {
  Add("AveragePool2D", PoolsImage, unary_, kReals)
      .ToCanon("AvgPool2D")
      .ToOnnx("AveragePool");
  Add("Conv2D", ConvolvesImage, with_bias_, kReals);
  Add("ConvND", SameRank, with_bias_, kReals)
      .ToOnnx("Conv")
      .Passes({{"strides", PassedAttribute::kList},
               {"dilations", PassedAttribute::kList}});
  Add("DepthwiseConv2D", ConvolvesChannels, binary_, kReals);
  Add("DFT", SameRank, unary_, kReals).Passes({{"onesided"}}).Since(17);
  Add("FullyConnected", ConnectsRows, with_bias_, kReals).ToCanon("MatMul");
  Add("LRN", SameShape, unary_, kReals)
      .Passes({{"size"},
               kAlpha,
               {"beta", PassedAttribute::kReal},
               {"bias", PassedAttribute::kReal}});
  Add("MatMul", MultipliesMatrices, binary_, kReals);
  Add("MaxPool2D", PoolsImage, unary_, kReals).ToOnnx("MaxPool");
  Add("NonMaxSuppression", Unforeseen<2>,
      {{kFloat, kFloat, kInt, kFloat, kFloat}, {kInt}}, kAny);
  Add("ResizeBilinear", ResizesSmoothly,
      {{kT, kInt}, {kT}, Signature::kOptionalOperand}, kReals);
  Add("ResizeNearest", ResizesByCells, unary_, kValues);
  Add("TransposedConv2D", ConvolvesImageBack, binary_, kReals);

  Add("ArgMax", FindsExtreme, to_integers_, kValues)
      .Passes({kAxis, {"keepdims"}});
  Add("ArgMin", FindsExtreme, to_integers_, kValues)
      .Passes({kAxis, {"keepdims"}});
  Add("CumSum", SameShape, with_integers_, kNumbers)
      .Passes({{"exclusive"}, {"reverse"}});
  Add("LogSoftmax", AlongAxis, unary_, kReals).Passes({kAxis});
  Add("Mean", ReducesAxes, unary_, kNumbers).ToCanon("TensorReduce");
  Add("ReduceL2", ReducesAxes, unary_, kReals).ToCanon("TensorReduce");
  Add("ReduceMax", ReducesAxes, unary_, kValues).ToCanon("TensorReduce");
  Add("ReduceMin", ReducesAxes, unary_, kValues).ToCanon("TensorReduce");
  Add("ReduceProd", ReducesAxes<fold::Product>, unary_, kNumbers)
      .ToCanon("TensorReduce");
  Add("ReduceSum", ReducesAxes, unary_, kNumbers).ToCanon("TensorReduce");
  Add("Softmax", AlongAxis, unary_, kReals)
      .ToCanon("TensorSoftmax")
      .Passes({kAxis});
  Add("TopK", TakesTop, {{kT, kInt}, {kT, kInt}}, kNumbers).Passes({kAxis});
  Add("Unique", Unforeseen<1>, {{kT}, {kT, kInt, kInt}}, kNumbers)
      .Passes({{"sorted"}});
}

void NnOperations::AddMoves() {
  // By attributes.
  Add("Concat", JoinsSeveral, {{kT}, {kT}, Signature::kMoreOperands}, kAny)
      .ToCanon("TensorConcat")
      .Passes({kAxis});
  Add("Pad", PadsEnds, unary_, kValues).ToCanon("TensorConstantPad");
  Add("Reshape", TakesShape, unary_, kAny).ToCanon("FixedReshape");
  Add("Slice", TakesRanges, unary_, kAny).ToCanon("TensorSlice");
  Add("Squeeze", DropsAxes, unary_, kAny).Passes({kAxes});
  Add("Transpose", TakesOrder, unary_, kAny).ToCanon("TensorTranspose");
  Add("Unsqueeze", Unsqueezes, unary_, kAny).Passes({kAxes});

  // By operands.
  Add("Expand", Expands, with_integers_, kAny);
  Add("Gather", GathersAlongAxis, with_integers_, kAny).Passes({kAxis});
  Add("GatherND", GathersByCoordinates, with_integers_, kAny)
      .Passes({{"batch_dims"}});
  Add("PadBy", PadsByList, {{kT, kInt, kT}, {kT}, Signature::kOptionalOperand},
      kValues)
      .ToOnnx("Pad")
      .Passes({{"mode", PassedAttribute::kText}});
  Add("ReshapeTo", ReshapesByList, with_integers_, kAny)
      .ToOnnx("Reshape")
      .Passes({{"allowzero"}});
  Add("ReverseSequence", ReversesSequences, with_integers_, kAny)
      .Passes({{"batch_axis"}, {"time_axis"}});
  Add("ScatterND", ScattersByCoordinates, {{kT, kInt, kT}, {kT}}, kValues)
      .Passes({{"reduction", PassedAttribute::kText}})
      .Since(16);
  Add("SliceBy", SlicesByLists, {{kT, kInt, kInt, kInt, kInt}, {kT}}, kAny)
      .ToOnnx("Slice");
  Add("Split", SplitsByList, {{kT, kInt}, {kT}, Signature::kMoreResults}, kAny)
      .Passes({kAxis});
  Add("Tile", Tiles, with_integers_, kAny);

  Add("Constant", HoldsData, {{}, {Slot::kByAttribute}}, kAny)
      .ToCanon("ConstGen")
      .row->Is(Role::kConstant);
  Add("NonZero", FindsNonZero, to_integers_, kValues);
  Add("Range", Counts, {{kT, kT, kT}, {kT}}, kNumbers);
  Add("Shape", ListsSizes, to_integers_, kAny).ToCanon("TensorShape");

  Add("If", ChoosesBranch, {}, kAny);
  Add("Loop", CarriesState, {}, kAny);
}

const NnOperations& Operations() {
  static const absl::NoDestructor<NnOperations> kAll;
  return *kAll;
}

const NnOperation* FindIn(const NnOperations::Index& index,
                          std::string_view op) {
  const auto found = index.find(op);
  return found != index.end() ? found->second : nullptr;
}

}  // namespace

std::optional<Slot> Signature::OperandSlot(size_t index) const {
  if (index < operands.size()) return operands[index];
  return tail == kMoreOperands ? std::optional(operands.back()) : std::nullopt;
}

Slot Signature::ResultSlot(size_t index) const {
  return results[std::min(index, results.size() - 1)];
}

NnOperation& NnOperation::FromTfl(std::string_view op) {
  tfl = op;
  return *this;
}

NnOperation& NnOperation::ToCanon(std::string_view op) {
  canon = op;
  return *this;
}

NnOperation& NnOperation::ToOnnx(std::string_view op) {
  onnx = op;
  return *this;
}

NnOperation& NnOperation::Since(int64_t opset) {
  first_opset = opset;
  return *this;
}

NnOperation& NnOperation::Passes(
    std::initializer_list<PassedAttribute> passed) {
  attributes = passed;
  return *this;
}

const Table& NnTable() { return Operations().table; }

const NnOperation* FindNnOperation(std::string_view op) {
  const Operator* row = NnTable().Find(op);
  return row != nullptr ? row->nn : nullptr;
}

const NnOperation* FindCanonOperation(std::string_view op) {
  return FindIn(Operations().by_canon, op);
}

const NnOperation* FindOperationOfTfl(std::string_view op) {
  return FindIn(Operations().by_tfl, op);
}

ElementType ElementOf(Slot slot) {
  return slot == Slot::kBool      ? ElementType::kBool
         : slot == Slot::kInt64   ? ElementType::kInt64
         : slot == Slot::kFloat32 ? ElementType::kFloat32
                                  : ElementType::kUnknown;
}

}  // namespace namekeep::dialects
