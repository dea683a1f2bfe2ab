// The operators of classical machine learning, and those for training.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"

namespace namekeep::dialects {
namespace {

ElementType OfLabels(NodeFacts& op) {
  const auto* names = std::get_if<std::vector<std::string_view>>(
      op.Find("classlabels_strings"));
  return names != nullptr && !names->empty() ? ElementType::kString
                                             : ElementType::kInt64;
}

ElementType OfClassifier(NodeFacts& op, size_t result) {
  return result == 0 ? OfLabels(op) : ElementType::kFloat32;
}

ElementType OfEncoder(NodeFacts& op, size_t /*result*/) {
  if (const auto* data = std::get_if<TensorId>(op.Find("values_tensor"))) {
    const TypeId type = op.module().tensor(*data).type;
    return type.valid() ? op.module().type_info(type).element
                        : ElementType::kUnknown;
  }
  if (op.Has("values_floats")) return ElementType::kFloat32;
  if (op.Has("values_int64s")) return ElementType::kInt64;
  if (op.Has("values_strings")) return ElementType::kString;
  // Else it maps between strings and integers.
  if (op.In(0).element == ElementType::kUnknown) return ElementType::kUnknown;
  return op.In(0).element == ElementType::kString ? ElementType::kInt64
                                                  : ElementType::kString;
}

ElementType OfCastMap(NodeFacts& op, size_t /*result*/) {
  const std::string_view to = op.Text("cast_to");
  return to == "TO_FLOAT"   ? ElementType::kFloat32
         : to == "TO_INT64" ? ElementType::kInt64
                            : ElementType::kString;
}

// A vector is one row.
Size RowsOf(NodeFacts& op) {
  if (!op.HasRank(0)) return {};
  op.Mixes(op.ShapeOf(0).FromEnd(1));
  return op.RankOf(0) == 1 ? 1 : op.ShapeOf(0)[0];
}

void Classifies(NodeFacts& op) {
  op.Give({RowsOf(op)});
  op.Give({RowsOf(op), Size()}, 1);
}

void Regresses(NodeFacts& op) {
  op.Give({RowsOf(op), op.Int("n_targets", op.Int("targets", 1))});
}

void ListsFeatures(NodeFacts& op) { op.Give({RowsOf(op), Size()}); }

void UnpacksMap(NodeFacts& op) { op.Give({1, Size()}); }

void PicksFeatures(NodeFacts& op) {
  const Sizes& from = op.ShapeOf(0);
  op.Mixes(from.FromEnd(1));
  op.Give((from.size() == 1 ? Sizes{1} : from.WithoutLast(1))
              .Then({op.ShapeOf(1).Product()}));
}

void MarksCategory(NodeFacts& op) {
  const auto* names =
      std::get_if<std::vector<std::string_view>>(op.Find("cats_strings"));
  const size_t count =
      names != nullptr ? names->size() : op.Ints("cats_int64s").size();
  op.Give(op.ShapeOf(0).Then({static_cast<int64_t>(count)}));
}

void ZipsScores(NodeFacts& op) {
  RowsOf(op);
  op.Out(0).in_sequence = true;
  op.Out(0).map_key = OfLabels(op);
}

// After the rate and the step come the weights, their gradients and their
// state. All but the gradients are results too.
size_t UpdatedOperand(NodeFacts& op, size_t result) {
  const size_t count = op.operand_count() - op.result_count() - 2;
  return 2 + result + (result < count ? 0 : count);
}

void Optimizes(NodeFacts& op) {
  for (size_t i = 0; i < op.result_count(); ++i) {
    op.Out(i).element = op.In(UpdatedOperand(op, i)).element;
    op.Give(op.ShapeOf(UpdatedOperand(op, i)), i);
  }
}

}  // namespace

void AddOnnxMl(Table& table) {
  table.Add("Binarizer", SameShape).Default("threshold", 0.0F);
  table.Add("Imputer", SameShape)
      .Default("replaced_value_float", 0.0F)
      .Default("replaced_value_int64", 0);
  table.Add("Scaler", SameShape).Gives(kFloats);
  table.Add("Normalizer", AlongLastAxis).Gives(kFloats).Default("norm", "MAX");
  table.Add("CategoryMapper", SameShape)
      .Gives(OfEncoder)
      .Default("default_int64", -1)
      .Default("default_string", "_Unused");
  table.Add("LabelEncoder", SameShape)
      .Gives(OfEncoder)
      .Default("default_float", -0.0F)
      .Default("default_int64", -1)
      .Default("default_string", "_Unused");
  table.Add("OneHotEncoder", MarksCategory).Gives(kFloats).Default("zeros", 1);
  table.Add("ArrayFeatureExtractor", PicksFeatures);
  table.Add("FeatureVectorizer", ListsFeatures).Gives(kFloats);
  table.Add("CastMap", UnpacksMap)
      .Gives(OfCastMap)
      .Default("cast_to", "TO_FLOAT")
      .Default("map_form", "DENSE")
      .Default("max_map", 1);
  table.Add("DictVectorizer", UnpacksMap);
  table.Add("LinearClassifier", Classifies)
      .Gives(OfClassifier)
      .Default("multi_class", 0)
      .Default("post_transform", "NONE");
  table.Add("SVMClassifier", Classifies)
      .Gives(OfClassifier)
      .Default("kernel_type", "LINEAR")
      .Default("post_transform", "NONE");
  table.Add("TreeEnsembleClassifier", Classifies)
      .Gives(OfClassifier)
      .Default("post_transform", "NONE");
  table.Add("LinearRegressor", Regresses)
      .Gives(kFloats)
      .Default("post_transform", "NONE")
      .Default("targets", 1);
  table.Add("SVMRegressor", Regresses)
      .Gives(kFloats)
      .Default("kernel_type", "LINEAR")
      .Default("n_supports", 0)
      .Default("one_class", 0)
      .Default("post_transform", "NONE");
  table.Add("TreeEnsembleRegressor", Regresses)
      .Gives(kFloats)
      .Default("aggregate_function", "SUM")
      .Default("post_transform", "NONE");
  table.Add("TreeEnsemble", Regresses)
      .Default("aggregate_function", 1)
      .Default("post_transform", 0);
  table.Add("ZipMap", ZipsScores).Gives(kFloats);
}

void AddOnnxTraining(Table& table) {
  table.Add("Adagrad", Optimizes)
      .Gives(nullptr)
      .Default("decay_factor", 0.0F)
      .Default("epsilon", 1e-06F)
      .Default("norm_coefficient", 0.0F);
  table.Add("Adam", Optimizes)
      .Gives(nullptr)
      .Default("alpha", 0.9F)
      .Default("beta", 0.999F)
      .Default("epsilon", 1e-06F)
      .Default("norm_coefficient", 0.0F)
      .Default("norm_coefficient_post", 0.0F);
  table.Add("Momentum", Optimizes).Gives(nullptr);
  table.Add("Gradient");
}

}  // namespace namekeep::dialects
