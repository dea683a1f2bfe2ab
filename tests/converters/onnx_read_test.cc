#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"

namespace namekeep::onnx_read_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::ElementsAre;

std::string TypeOf(const Module& module, std::string_view name) {
  const TypeId type = module.type(FindValue(module, name));
  return TypeText(module, type) + ShapeText(module, type);
}

TEST(OnnxRead, GivesKindsTypesAndOpsets) {
  const Module module = ValueOrDie(
      ReadOnnx(Model(Node("Neg", "in", "t", "a", Domain("ai.onnx")) +
                     Node("Gelu", "t", "out", "b", Domain("com.microsoft")) +
                     ValueInfo("t", SequenceType(TensorType("batch ? 3", 7)))) +
               Opset("com.microsoft", 1)));
  EXPECT_EQ(module.kind(FindNode(module, "a")), "onnx::Neg");
  EXPECT_EQ(module.kind(FindNode(module, "b")), "com.microsoft::Gelu");
  EXPECT_EQ(TypeOf(module, "out"), "float32[2]");
  EXPECT_EQ(TypeOf(module, "t"), "sequence<int64[batch,?,3]>");
  EXPECT_EQ(module.dialect_version(module.main_graph(), "onnx"), 18);
  EXPECT_EQ(module.dialect_version(module.main_graph(), "com.microsoft"), 1);
}

TEST(OnnxRead, TellsSimilarKindsApart) {
  const Module module = ValueOrDie(ReadOnnx(
      Model(Node("Sinh", "in", "a", "a") + Node("Sash", "a", "b", "b") +
            Node("Sash", "b", "c", "c", Domain("own")) +
            Node("", "c", "d", "d") + Node("Sinh", "d", "out", "e"))));
  std::vector<std::string_view> kinds;
  for (const NodeId node : module.node_ids()) {
    kinds.push_back(module.kind(node));
  }
  EXPECT_THAT(kinds,
              ::testing::ElementsAre("onnx::Sinh", "onnx::Sash", "own::Sash",
                                     "onnx::", "onnx::Sinh"));
}

TEST(OnnxRead, KeepsNamesAndWeightsAsViews) {
  const std::string bytes = Model(Node("Add", "in weight", "out", "a") +
                                  Initializer("weight", {1, 2}));
  const Module module = ValueOrDie(ReadOnnxView(bytes));
  const ValueId weight = FindValue(module, "weight");
  std::string storage;
  EXPECT_EQ(module.name(weight).data(), &bytes[bytes.find("weight")]);
  EXPECT_EQ(ValueOrDie(module.TensorBytes(module.data(weight), storage)).data(),
            &bytes[bytes.find(Floats({1, 2}))]);
}

TEST(OnnxRead, DecodesListedIntegersToTheirWidth) {
  const Module module = ValueOrDie(ReadOnnx(
      Model(Bytes(5, Int(1, 2) + Int(2, 5) + Int(5, 258) +
                         Bytes(5, Varint(UINT64_MAX)) + Bytes(8, "w")))));
  std::string storage;
  EXPECT_EQ(ValueOrDie(module.TensorBytes(module.data(FindValue(module, "w")),
                                          storage)),
            "\x02\x01\xff\xff");
}

TEST(OnnxRead, ReadsAttributesPackedOrNotAndWithoutAType) {
  const Module module = ValueOrDie(ReadOnnx(Model(
      Node("Op", "", "out", "a",
           Attribute("ints", 7, Int(8, 1) + Bytes(8, Varint(2) + Varint(300))) +
               Attribute("none", 6, "") +
               Attribute("floats", 6, Bytes(7, Floats({0.5, 2}))) +
               Bytes(5, Bytes(1, "untyped") + Int(3, 7))))));
  const auto attribute = [&](std::string_view name) {
    return *module.FindAttribute(NodeId(0), name);
  };
  EXPECT_THAT(std::get<std::vector<int64_t>>(attribute("ints")),
              ElementsAre(1, 2, 300));
  EXPECT_THAT(std::get<std::vector<double>>(attribute("none")), ElementsAre());
  EXPECT_THAT(std::get<std::vector<double>>(attribute("floats")),
              ElementsAre(0.5, 2));
  EXPECT_EQ(std::get<int64_t>(attribute("untyped")), 7);
}

TEST(OnnxRead, MergesThePartsOfAMessageAndTakesTheLastOfAScalar) {
  const std::string input =
      Bytes(11, Bytes(1, "old") + Bytes(2, TensorType("2")) + Bytes(1, "in") +
                    Bytes(2, TensorType("3", 7)));
  const Module module = ValueOrDie(ReadOnnx(
      Bytes(7, Node("Neg", "in", "t", "a") + Bytes(2, "first")) + Int(1, 10) +
      Bytes(7, Node("Neg", "t", "out", "x", Bytes(3, "b")) +
                   Bytes(2, "second") + input)));
  EXPECT_THAT(NodeNames(module), ElementsAre("a", "b"));
  EXPECT_EQ(module.name(module.main_graph()), "second");
  EXPECT_EQ(TypeOf(module, "in"), "int64[2,3]");
  EXPECT_EQ(module.kind(module.operands(NodeId(0))[0]), ValueKind::kInput);
}

TEST(OnnxRead, LetsALaterAlternativeOfAOneofWipeOutAnEarlierOne) {
  const std::string dim = Bytes(1, Bytes(2, "gone") + Int(1, 4));
  const std::string type = TensorType("gone") + SequenceType(TensorType()) +
                           Bytes(1, Int(1, 1) + Bytes(2, dim));
  const Module module = ValueOrDie(
      ReadOnnx(Model(Node("Neg", "in", "t", "a") + ValueInfo("t", type))));
  EXPECT_EQ(TypeOf(module, "t"), "float32[4]");
  EXPECT_EQ(module.dim_ids().size(), 0U);
}

TEST(OnnxRead, TakesAWrongWireTypeOrAGroupForAnUnknownField) {
  const std::string group = "\x0b" + Bytes(1, "hidden") + "\x0c";
  const Module module = ValueOrDie(
      ReadOnnx(Model(Node("Neg", "in", "out", "a", Int(3, 9) + group))));
  EXPECT_THAT(NodeNames(module), ElementsAre("a"));
  EXPECT_EQ(module.operands(NodeId(0)).size(), 1U);
}

TEST(OnnxRead, RefusesEveryCutInsideTheGraphWithAnOffset) {
  const std::string bytes =
      Model(Node("Add", "in w", "out", "a") + Initializer("w"));
  for (size_t size = 1; size < bytes.size() - Opset("", 18).size(); ++size) {
    EXPECT_THAT(ReadOnnx(bytes.substr(0, size)),
                testing::AllOf(FailsWith("truncated"), FailsWith("at byte ")))
        << size;
  }
}

TEST(OnnxRead, NamesTheOffsetOfDamageAtAnyDepth) {
  const std::string bytes =
      Model(Node("Neg", "in", "out", "a", Bytes(9, "\x0a\x7fKEY")));
  EXPECT_THAT(ReadOnnx(bytes),
              FailsWith("at byte " + std::to_string(bytes.find("KEY") - 2) +
                        ": field 1 needs 127 bytes"));
  EXPECT_THAT(ReadOnnx(Model(Bytes(5, Bytes(4, "abc")))),
              FailsWith("does not hold whole numbers"));
}

TEST(OnnxRead, SaysWhatAForeignFileIs) {
  EXPECT_THAT(ReadOnnx(""), FailsWith("empty"));
  EXPECT_THAT(
      ReadOnnx(
          "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"),
      FailsWith("git lfs pull"));

  EXPECT_THAT(ReadOnnx("PK\x03\x04rest"), FailsWith("not an ONNX model"));
  EXPECT_THAT(ReadOnnx("\n<!DOCTYPE html>"), FailsWith("text file"));
  EXPECT_THAT(ReadOnnx("ir_version: 8\ngraph {}\n"), FailsWith("text file"));
  EXPECT_THAT(ReadOnnx(FloatTensor("w", {1})), FailsWith("without a graph"));
}

TEST(OnnxRead, HoldsTheLimitOnNesting) {
  EXPECT_THAT(ReadOnnx(NestedModel(kMaxNesting)), IsOk());
  EXPECT_THAT(ReadOnnx(NestedModel(kMaxNesting + 1)),
              FailsWith("subgraphs are nested deeper than the limit of 256"));
  std::string type = TensorType();
  for (int i = 0; i <= kMaxNesting; ++i) type = SequenceType(type);
  EXPECT_THAT(ReadOnnx(Model(ValueInfo("t", type))),
              FailsWith("types are nested deeper"));
}

TEST(OnnxRead, HoldsTheLimitOnNames) {
  const std::string longest(kMaxNameBytes, 'x');
  EXPECT_THAT(ReadOnnx(Model(Node("Neg", "in", longest, "a"))), IsOk());
  EXPECT_THAT(ReadOnnx(Model(Node("Neg", "in", longest + "x", "a"))),
              FailsWith("1 MiB"));
  EXPECT_THAT(ReadOnnx(Model(Node("Gradient", "", "out", "a",
                                  Attribute("y", 3, Bytes(4, longest + "x")) +
                                      Domain("ai.onnx.preview.training")))),
              FailsWith("1 MiB"));
}

}  // namespace
}  // namespace namekeep::onnx_read_test
