#include "namekeep/dialects/quantization.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/module.h"

namespace namekeep::quantization_test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsNan;
using Attributes = std::vector<std::pair<std::string_view, int64_t>>;

class Scales : public testing::Test {
 protected:
  ValueId Bytes(ElementType element, const std::vector<int64_t>& shape,
                const std::vector<uint8_t>& bytes) {
    const TypeId type = module_.InternType(Type::Dense(element, shape));
    return module_.AddInitializer(
        graph_, "",
        module_.AddTensor(
            Tensor::Dense(type, std::string(bytes.begin(), bytes.end()))));
  }

  ValueId Floats(const std::vector<int64_t>& shape,
                 const std::vector<float>& numbers) {
    std::vector<uint8_t> bytes(numbers.size() * sizeof(float));
    std::memcpy(bytes.data(), numbers.data(), bytes.size());
    return Bytes(ElementType::kFloat32, shape, bytes);
  }

  ValueId Add(std::string_view kind, const std::vector<ValueId>& operands,
              const Attributes& attributes = {}) {
    const NodeId node = module_.AddNode(graph_, kind, operands);
    for (const auto& [name, value] : attributes) {
      module_.SetAttribute(node, name, value);
    }
    return module_.results(node)[0];
  }

  std::vector<double> RealsOf(ValueId value) const {
    const std::optional<RealValues> reals =
        QuantizationAnalysis(module_).RealsOf(value);
    std::vector<double> all(reals.has_value() ? reals->size : 0);
    for (size_t i = 0; i < all.size(); ++i) all[i] = reals->at(i).value;
    return all;
  }

  std::vector<double> Dequantized(ElementType element, int64_t count,
                                  const std::vector<uint8_t>& bytes) {
    const ValueId stored = Bytes(element, {count}, bytes);
    Add("onnx::DequantizeLinear", {stored, Floats({}, {2})});
    return RealsOf(stored);
  }

  Module module_;
  const GraphId graph_ = module_.main_graph();
  const ValueId x_ = module_.AddInput(graph_, "x");
};

TEST_F(Scales, ApplyToIntegersOfAllWidths) {
  EXPECT_THAT(Dequantized(ElementType::kInt2, 4, {0b11100100}),
              ElementsAre(0, 2, -4, -2));
  EXPECT_THAT(Dequantized(ElementType::kUint2, 3, {0b100111}),
              ElementsAre(6, 2, 4));
  EXPECT_THAT(Dequantized(ElementType::kInt4, 3, {0x7F, 0x08}),
              ElementsAre(-2, 14, -16));
  EXPECT_THAT(Dequantized(ElementType::kUint16, 1, {0xFF, 0xFF}),
              ElementsAre(131070));
  EXPECT_THAT(Dequantized(ElementType::kInt32, 1, {0xFE, 0xFF, 0xFF, 0xFF}),
              ElementsAre(-4));
}

TEST_F(Scales, ApplyToNarrowFloats) {
  EXPECT_THAT(
      Dequantized(ElementType::kFloat8E4M3Fn, 4, {0x38, 0xFE, 0x01, 0x7F}),
      ElementsAre(2, -896, 1.0 / 256, IsNan()));
  EXPECT_THAT(Dequantized(ElementType::kFloat8E4M3Fnuz, 2, {0x7F, 0x80}),
              ElementsAre(480, IsNan()));
  EXPECT_THAT(Dequantized(ElementType::kFloat8E5M2, 2, {0x7B, 0x7C}),
              ElementsAre(2 * 57344, std::numeric_limits<double>::infinity()));
  EXPECT_THAT(Dequantized(ElementType::kFloat8E5M2Fnuz, 1, {0x7F}),
              ElementsAre(2 * 57344));
  EXPECT_THAT(Dequantized(ElementType::kFloat4E2M1, 2, {0x97}),
              ElementsAre(12, -1));
}

TEST_F(Scales, MayBeForBlocks) {
  const ValueId stored = Bytes(ElementType::kUint8, {2, 3}, {1, 2, 3, 4, 5, 6});
  Add("onnx::DequantizeLinear",
      {stored, Floats({2, 2}, {1, 10, 100, 1000}),
       Bytes(ElementType::kUint8, {2, 2}, {0, 1, 2, 3})},
      {{"block_size", 2}});
  EXPECT_THAT(RealsOf(stored), ElementsAre(1, 2, 20, 200, 300, 3000));
}

TEST_F(Scales, MayBeInTheType) {
  Type type = Type::Dense(ElementType::kInt8, {2, 2});
  type.quantization.emplace();
  type.quantization->scales = {1, 0.5};
  type.quantization->zero_points = {0, 2};
  type.quantization->axis = 1;
  const TensorId data =
      module_.AddTensor(Tensor::Dense(module_.InternType(type), "\1\2\3\4"));
  EXPECT_THAT(RealsOf(module_.AddInitializer(graph_, "", data)),
              ElementsAre(1, 0, 3, 1));
}

TEST_F(Scales, MayBeAmongAnOperatorsOperands) {
  const ValueId zero = Bytes(ElementType::kInt8, {}, {0});
  const ValueId filters = Bytes(ElementType::kInt8, {2, 1, 1}, {3, 5});
  const ValueId bias =
      Bytes(ElementType::kInt32, {2}, {1, 0, 0, 0, 2, 0, 0, 0});
  const ValueId y =
      Add("onnx::QLinearConv",
          {x_, Floats({}, {0.5}), zero, filters, Floats({2}, {2, 4}), zero,
           Floats({}, {8}), Bytes(ElementType::kInt8, {}, {0xFF}), bias});
  const ValueId pooled = Add("onnx::MaxPool", {y});
  EXPECT_THAT(RealsOf(filters), ElementsAre(6, 20));
  EXPECT_THAT(RealsOf(bias), ElementsAre(1, 4));
  const std::optional<TensorScales> found =
      QuantizationAnalysis(module_).ScalesOf(pooled);
  ASSERT_TRUE(found.has_value());
  EXPECT_THAT(found->scales, ElementsAre(8));
  EXPECT_THAT(found->zero_points, ElementsAre(-1));
}

TEST_F(Scales, UnpackAMatrixByColumns) {
  const ValueId packed =
      Bytes(ElementType::kUint8, {2, 2, 1}, {0xA9, 0x0B, 0x21, 0x03});
  Add("com.microsoft::MatMulNBits",
      {x_, packed, Floats({4}, {1, 10, 100, 1000})},
      {{"K", 3}, {"N", 2}, {"block_size", 2}});
  EXPECT_THAT(RealsOf(packed), ElementsAre(1, -700, 2, -600, 30, -5000));
}

TEST_F(Scales, UnpackATableByRows) {
  const ValueId packed = Bytes(ElementType::kUint8, {2, 1}, {0xA9, 0x21});
  Add("com.microsoft::GatherBlockQuantized",
      {packed, x_, Floats({2, 1}, {1, 10}),
       Bytes(ElementType::kUint8, {2, 1}, {9, 1})},
      {{"block_size", 2}});
  EXPECT_THAT(RealsOf(packed), ElementsAre(0, 1, 0, 10));
}

TEST_F(Scales, AreNotGuessed) {
  const ValueId stored = Bytes(ElementType::kInt8, {3}, {1, 2, 3});
  const ValueId plain = Bytes(ElementType::kInt8, {1}, {1});
  const ValueId unfit = Bytes(ElementType::kInt8, {1, 3}, {1, 2, 3});
  Add("onnx::DequantizeLinear", {stored, Floats({}, {2}), x_});
  Add("onnx::DequantizeLinear", {unfit, Floats({2}, {1, 2})});
  EXPECT_THAT(QuantizationAnalysis(module_).ScalesOf(stored)->scales,
              IsEmpty());
  EXPECT_FALSE(QuantizationAnalysis(module_).ScalesOf(plain).has_value());
  for (const ValueId value : {stored, plain, unfit}) {
    EXPECT_THAT(RealsOf(value), IsEmpty());
  }
}

}  // namespace

}  // namespace namekeep::quantization_test
