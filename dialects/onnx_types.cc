#include "namekeep/dialects/onnx_types.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/dialects/onnx.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::dialects {
namespace {

// What is known of a result's shape.
enum ShapeRule : uint8_t {
  kNoShape,
  kSameShape,  // As the first operand's.
  kSameRank,
  kBroadcast,
  kProduct,
  kScalar,
  kVector,
  kTwoAxes,
  kGathered,
  kReduced,
  kUnsqueezed,
  kRankInLast,  // The last operand lists the sizes.
};

// `elements` has a word for each result, and the last serves for any more. A
// word is alternatives, joined by "|": the number of an operand, "@" and an
// attribute, or an element type. "[" before it makes a sequence. `shape` is of
// the first result, and of all if there is one word.
struct TypeRow {
  std::string_view operators;
  std::string_view elements;
  ShapeRule shape = kNoShape;
};

// Of ONNX's and of onnxruntime's operators, where their traits say less.
constexpr TypeRow kTypeRows[] = {
    {"Add BitShift BitwiseAnd BitwiseOr BitwiseXor Div Max Mean Min Mod Mul "
     "PRelu Pow Sub Sum",
     "0", kBroadcast},
    {"And Equal Greater GreaterOrEqual IsInf IsNaN Less LessOrEqual Or "
     "RegexFullMatch Xor",
     "bool", kBroadcast},
    {"Where", "1", kBroadcast},
    {"Acosh Asinh Atanh BatchNormalization BiasGelu BitwiseNot Celu Cosh "
     "CumProd CumSum FastGelu GroupNormalization Hardmax InstanceNormalization "
     "LRN LpNormalization MeanVarianceNormalization Mish QLinearLeakyRelu "
     "QLinearSigmoid QLinearSoftmax QuickGelu ReverseSequence RotaryEmbedding "
     "Scatter ScatterElements ScatterND Shrink Sinh Softsign Swish "
     "TensorScatter ThresholdedRelu Trilu",
     "0", kSameShape},
    {"AveragePool Concat Conv ConvTranspose DeformConv DepthToSpace FusedConv "
     "GatherElements GlobalAveragePool GlobalLpPool GlobalMaxPool GridSample "
     "LpPool MaxUnpool NhwcConv NhwcMaxPool Pad QLinearAveragePool "
     "QLinearGlobalAveragePool Resize RoiAlign Slice SpaceToDepth Split Tile "
     "Transpose Upsample",
     "0", kSameRank},
    {"AffineGrid Attention BiasSoftmax CenterCropPad Col2Im Compress "
     "ConcatFromSequence DFT Det Einsum GRU GroupNorm GroupQueryAttention LSTM "
     "MatMulNBits MultiHeadAttention NegativeLogLikelihoodLoss QLinearAdd "
     "QLinearMul RNN STFT SequenceAt SoftmaxCrossEntropyLoss",
     "0"},
    {"FusedMatMul MatMul", "0", kProduct},
    {"Flatten FusedGemm Gemm", "0", kTwoAxes},
    {"Range", "0", kVector},
    {"Gather", "0", kGathered},
    {"Unsqueeze", "0", kUnsqueezed},
    {"Reshape", "0", kRankInLast},
    {"ConstantOfShape", "@value|float32", kRankInLast},
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean "
     "ReduceMin ReduceProd ReduceSum ReduceSumSquare",
     "0", kReduced},
    {"ArgMax ArgMin", "int64", kReduced},
    {"Shape", "int64", kVector},
    {"SequenceLength Size", "int64", kScalar},
    {"NonMaxSuppression NonZero", "int64", kTwoAxes},
    {"OptionalHasElement", "bool", kScalar},
    {"MaxPool TopK", "0 int64", kSameRank},
    {"Unique", "0 int64"},
    {"Dropout", "0 bool", kSameShape},
    {"LayerNormalization SkipLayerNormalization "
     "SkipSimplifiedLayerNormalization",
     "0 float32 float32 0", kSameShape},
    {"RMSNormalization SimplifiedLayerNormalization", "1 float32", kSameShape},
    {"EmbedLayerNormalization", "2 int32 2"},
    {"CastLike", "1", kSameShape},
    {"OneHot", "2"},
    {"Bernoulli EyeLike RandomNormalLike RandomUniformLike", "@dtype|0",
     kSameShape},
    {"RandomNormal RandomUniform", "@dtype|float32"},
    {"Multinomial", "@dtype|int32", kTwoAxes},
    {"BlackmanWindow HammingWindow HannWindow MelWeightMatrix",
     "@output_datatype|float32"},
    {"QuantizeLinear", "2|@output_dtype|uint8", kSameShape},
    {"DequantizeLinear", "@output_dtype|1", kSameShape},
    {"DynamicQuantizeLinear", "uint8 float32 uint8", kSameShape},
    {"QLinearConv", "7", kSameRank},
    {"QLinearMatMul", "7"},
    {"QGemm", "8|float32", kTwoAxes},
    {"QLinearConcat", "1"},
    {"ConvInteger", "int32", kSameRank},
    {"MatMulInteger", "int32", kProduct},
    {"GatherBlockQuantized MatMulIntegerToFloat", "2"},
    {"DynamicQuantizeLSTM DynamicQuantizeMatMul TfIdfVectorizer", "float32"},
    {"QAttention", "3"},
    {"Constant",
     "@sparse_value|@value_float|@value_floats|@value_int|@value_ints|"
     "@value_string|@value_strings"},
    {"StringConcat StringNormalizer", "string"},
    {"StringSplit", "string int64"},
    {"SequenceConstruct SequenceErase SequenceInsert SplitToSequence", "[0"},
    {"SequenceEmpty", "[@dtype|float32"},
};

const TypeRow* TypeRowOf(const Module& module, NodeId node) {
  using Rows = absl::flat_hash_map<std::string_view, const TypeRow*>;
  static const absl::NoDestructor<Rows> kByOperator([] {
    Rows rows;
    for (const TypeRow& row : kTypeRows) {
      for (const std::string_view op : absl::StrSplit(row.operators, ' ')) {
        rows[op] = &row;
      }
    }
    return rows;
  }());
  const auto found = kByOperator->find(module.op(node));
  return found != kByOperator->end() && IsVendorsDialect(module.dialect(node))
             ? found->second
             : nullptr;
}

class ResultTyper {
 public:
  ResultTyper(const Module& module, NodeId node,
              absl::Span<const TypeId> operands)
      : module_(module), node_(node), operands_(operands) {}

  // By the first alternative that the node has.
  ElementType Element(std::string_view word) const {
    for (std::string_view each : absl::StrSplit(word, '|')) {
      if (absl::ConsumePrefix(&each, "@")) {
        const ElementType element = ElementInAttribute(each);
        if (element != ElementType::kUnknown) return element;
      } else if (absl::ascii_isdigit(each.front())) {
        const auto number = static_cast<size_t>(each.front() - '0');
        if (HasOperand(number)) return ElementOf(operands_[number]);
      } else {
        return ElementNamed(each);
      }
    }
    return ElementType::kUnknown;
  }

  std::optional<std::vector<Dim>> Shape(ShapeRule rule) const {
    if (rule == kSameShape) return ShapeOf(0);
    if (rule == kBroadcast) return Broadcast();
    const std::optional<size_t> rank = Rank(rule);
    if (!rank.has_value()) return std::nullopt;
    return std::vector<Dim>(*rank);
  }

 private:
  static ElementType ElementNamed(std::string_view name) {
    uint64_t code = 1;
    while (ElementTypeName(OnnxElementType(code)) != name) ++code;
    return OnnxElementType(code);
  }

  bool HasOperand(size_t number) const {
    return number < operands_.size() && module_.operands(node_)[number].valid();
  }

  ElementType ElementOf(TypeId type) const {
    if (type.valid() && module_.type_info(type).kind == TypeKind::kSequence) {
      type = module_.type_info(type).inner;
    }
    return type.valid() ? module_.type_info(type).element
                        : ElementType::kUnknown;
  }

  ElementType ElementInAttribute(std::string_view name) const {
    const AttributeValue* value = module_.FindAttribute(node_, name);
    if (value == nullptr) return ElementType::kUnknown;
    if (const auto* tensor = std::get_if<TensorId>(value)) {
      return ElementOf(module_.tensor(*tensor).type);
    }
    if (absl::ConsumePrefix(&name, "value_")) {
      return name.front() == 'f'   ? ElementType::kFloat32
             : name.front() == 'i' ? ElementType::kInt64
                                   : ElementType::kString;
    }
    const auto* code = std::get_if<int64_t>(value);
    return OnnxElementType(code != nullptr ? static_cast<uint64_t>(*code) : 0);
  }

  std::optional<std::vector<Dim>> ShapeOf(size_t number) const {
    if (number >= operands_.size() || !operands_[number].valid()) return {};
    return module_.type_info(operands_[number]).shape;
  }

  std::optional<std::vector<Dim>> Broadcast() const {
    std::vector<Dim> all;
    for (size_t i = 0; i < operands_.size(); ++i) {
      const auto shape = ShapeOf(i);
      if (!shape.has_value()) return std::nullopt;
      if (shape->size() > all.size()) {
        all.insert(all.begin(), shape->size() - all.size(), Dim::Fixed(1));
      }
      auto so_far = all.rbegin();
      for (auto dim = shape->rbegin(); dim != shape->rend(); ++dim, ++so_far) {
        if (dim->size == 1 || *dim == *so_far) continue;
        if (so_far->size == 1 || dim->size.has_value()) {
          *so_far = *dim;
        } else if (!so_far->size.has_value()) {
          *so_far = Dim();
        }
      }
    }
    return all;
  }

  // Of the list of integers that is the last operand, or the attribute "axes".
  std::optional<size_t> ListLength() const {
    constexpr int64_t kMostAxes = 64;
    if (const auto* axes = std::get_if<std::vector<int64_t>>(
            module_.FindAttribute(node_, "axes"))) {
      return axes->size();
    }
    const auto list = ShapeOf(operands_.size() - 1);
    if (!list.has_value() || list->size() != 1) return std::nullopt;
    const int64_t length = list->front().size.value_or(-1);
    if (length < 0 || length > kMostAxes) return std::nullopt;
    return length;
  }

  std::optional<size_t> Rank(ShapeRule rule) const {
    if (rule >= kScalar && rule <= kTwoAxes) return rule - kScalar;
    if (rule == kRankInLast) return ListLength();
    const auto first = ShapeOf(0);
    const auto second = ShapeOf(1);
    if (!first.has_value()) return std::nullopt;
    const size_t rank = first->size();
    const auto* keeps =
        std::get_if<int64_t>(module_.FindAttribute(node_, "keepdims"));
    if (rule == kSameRank ||
        (rule == kReduced && (keeps == nullptr || *keeps != 0))) {
      return rank;
    }
    if (const auto added = ListLength(); rule == kUnsqueezed && added) {
      return rank + *added;
    }
    if (!second.has_value() || rank == 0) return std::nullopt;
    if (rule == kGathered) return rank + second->size() - 1;
    if (rule != kProduct || std::min(rank, second->size()) < 2) return {};
    return std::max(rank, second->size());
  }

  const Module& module_;
  NodeId node_;
  absl::Span<const TypeId> operands_;
};

}  // namespace

bool HasTypeRule(const Module& module, NodeId node) {
  return TypeRowOf(module, node) != nullptr;
}

TypeId InferResultType(Module& module, NodeId node, size_t result,
                       absl::Span<const TypeId> operands) {
  const TypeId first = operands.empty() ? TypeId() : operands.front();
  if (OperatorOf(module, node).role == Role::kCopy) return first;
  const KnownType known = ResultType(
      module, node,
      {first.valid() ? module.type_info(first).element : ElementType::kUnknown,
       first});
  const TypeRow* row = TypeRowOf(module, node);
  Type type;
  bool is_sequence = false;
  if (row != nullptr) {
    const std::vector<std::string_view> words =
        absl::StrSplit(row->elements, ' ');
    std::string_view word = words[std::min(result, words.size() - 1)];
    is_sequence = absl::ConsumePrefix(&word, "[");
    const ResultTyper typer(module, node, operands);
    type.element = typer.Element(word);
    if (result == 0 || (words.size() == 1 && row->shape != kSameShape)) {
      type.shape = typer.Shape(row->shape);
    }
  }
  if (type.element == ElementType::kUnknown && result == 0) {
    type.element = known.element;
    if (known.shaped_like.valid()) {
      type.shape = module.type_info(known.shaped_like).shape;
    }
  }
  if (type.element == ElementType::kUnknown) return {};
  const TypeId tensor = module.InternType(type);
  if (!is_sequence) return tensor;
  return module.InternType(
      {TypeKind::kSequence, ElementType::kUnknown, std::nullopt, tensor});
}

}  // namespace namekeep::dialects
