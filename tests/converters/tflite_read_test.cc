#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_cases.h"
#include "namekeep/tests/support/tflite_contents.h"
#include "namekeep/tests/support/zip_bytes.h"

namespace namekeep::tflite_read_test {
namespace {

using namespace tflite_bytes;  // NOLINT(google-build-using-namespace)
using testing::ElementsAre;

template <typename T>
T Attribute(const Module& module, NodeId node, std::string_view name) {
  return std::get<T>(*module.FindAttribute(node, name));
}

std::string TypeOf(const Module& module, std::string_view name) {
  const TypeId type = module.type(FindValue(module, name));
  return TypeText(module, type) + ShapeText(module, type);
}

std::string DataOf(const Module& module, std::string_view name) {
  std::string storage;
  const auto bytes =
      module.TensorBytes(module.data(FindValue(module, name)), storage);
  return std::string(bytes.ok() ? *bytes : bytes.status().message());
}

std::vector<std::string> Kinds(const Module& module) {
  std::vector<std::string> kinds;
  for (const NodeId node : module.node_ids()) {
    kinds.emplace_back(module.kind(node));
  }
  return kinds;
}

TEST(TfliteRead, TheSameIndexInTwoSubgraphsIsTwoValues) {
  const Module module = ValueOrDie(ReadTflite(IfModel()));
  ASSERT_THAT(Verify(module), IsOk());
  EXPECT_THAT(NamesOf(module, HolderKind::kGraph),
              ElementsAre("main", "then_branch", "else_branch"));
  EXPECT_THAT(Kinds(module), ElementsAre("tfl::IF", "tfl::ADD", "tfl::ADD"));
  EXPECT_EQ(Attribute<int64_t>(module, NodeId(0), "else_subgraph_index"), 2);
  for (const size_t number : {1, 2}) {
    const GraphId graph = module.root_graphs()[number];
    EXPECT_THAT(
        module.operands(NodeId(number)),
        ElementsAre(module.inputs(graph)[0], module.initializers(graph)[0]));
    EXPECT_THAT(module.outputs(graph),
                ElementsAre(module.results(NodeId(number))[0]));
    EXPECT_FALSE(module.is_entry(graph));
  }
  EXPECT_EQ(Locator(module).ScopePath(module.root_graphs()[2]), "subgraph.2");
  EXPECT_EQ(NameCheck(module).fault_count(), 0);
}

TEST(TfliteRead, SignaturesHaveNamesOfTheirOwn) {
  const Module module = ValueOrDie(ReadTflite(IfModel()));
  EXPECT_THAT(NamesOf(module, HolderKind::kSignature),
              ElementsAre("serving_default", "flag", "x", "logits"));
  EXPECT_EQ(module.role(SignatureId(3)), SignatureRole::kOutput);
  EXPECT_EQ(module.key(SignatureId(3)), SignatureId(0));
  EXPECT_EQ(module.name(module.value(SignatureId(3))),
            "StatefulPartitionedCall:1");
}

TEST(TfliteRead, DataIsAViewOfTheFile) {
  const std::string model = IfModel();
  const Module module = ValueOrDie(ReadTfliteView(model));
  const std::string_view data =
      *module.tensor(module.data(FindValue(module, "weights"))).bytes;
  EXPECT_EQ(data, "12345678");
  EXPECT_TRUE(data.data() > model.data() &&
              data.data() < model.data() + model.size());
  EXPECT_EQ(DataOf(ValueOrDie(ReadTflite(OutsideDataModel())), "weights"),
            "WEIGHTS!");
}

TEST(TfliteRead, AnUnalignedViewLoads) {
  const std::string shifted = "?" + IfModel();
  EXPECT_EQ(ValueOrDie(WriteTflite(ValueOrDie(
                ReadTfliteView(std::string_view(shifted).substr(1))))),
            IfModel());
}

TEST(TfliteRead, TypesAndShapes) {
  Builder b;
  const Module module = ValueOrDie(ReadTflite(b.Model({b.Subgraph(
      "g",
      {b.Tensor("dynamic",
                {{0, b.Ints({1, 3})}, {1, int8_t{9}}, {7, b.Ints({-1, 3})}}),
       b.Tensor("scalar", {{0, Ref()}, {8, int8_t{1}}}),
       b.Tensor("unranked", {{0, Ref()}}),
       b.Tensor("resource", {{1, int8_t{13}}}),
       b.Tensor("newer", {{1, int8_t{100}}})},
      {}, {})})));
  EXPECT_EQ(TypeOf(module, "dynamic"), "int8[?,3]");
  EXPECT_EQ(TypeOf(module, "scalar"), "float32[]");
  EXPECT_EQ(TypeOf(module, "unranked"), "float32");
  EXPECT_EQ(TypeOf(module, "resource"), "opaque");
  EXPECT_EQ(TypeOf(module, "newer"), "?[2]");
}

TEST(TfliteRead, StringsAreDecodedAndUnsoundSparseDataIsNotPassedOffAsDense) {
  Builder b;
  const int32_t strings =
      b.Buffer(std::string("\2\0\0\0\x10\0\0\0\x11\0\0\0\x13\0\0\0abc", 19));
  const Module module = ValueOrDie(ReadTflite(b.Model({b.Subgraph(
      "g",
      {b.Tensor("text", {{1, int8_t{5}}, {kTensorBuffer, strings}}),
       b.Tensor("broken",
                {{1, int8_t{5}}, {kTensorBuffer, b.Buffer("abcdefgh")}}),
       b.Tensor("sparse", {{kTensorBuffer, strings}, {6, b.Table({})}})},
      {}, {})})));
  EXPECT_EQ(DataOf(module, "text"),
            std::string("\1\0\0\0\0\0\0\0a\2\0\0\0\0\0\0\0bc", 19));
  EXPECT_THAT(DataOf(module, "broken"), testing::HasSubstr("damaged"));
  EXPECT_THAT(DataOf(module, "sparse"), testing::HasSubstr("sparsity"));
}

TEST(TfliteRead, SparseDataUnfoldsAndScalesArePartOfTheType) {
  const Module module = ValueOrDie(ReadTflite(TfliteCases()["sparse"]));
  EXPECT_EQ(DataOf(module, "weights"), std::string("\0\5\0\7\0\11", 6));
  const Type& type =
      module.type_info(module.type(FindValue(module, "weights")));
  EXPECT_THAT(type.quantization.value().scales, testing::ElementsAre(0.5, 2));
  EXPECT_THAT(type.quantization.value().zero_points,
              testing::ElementsAre(0, 0));
}

TEST(TfliteRead, OmittedInputsVariablesAndIntermediates) {
  const Module module = ValueOrDie(ReadTflite(TfliteCases()["stateful"]));
  ASSERT_THAT(Verify(module), IsOk());
  const NodeId lstm(0);
  EXPECT_FALSE(module.operands(lstm)[1].valid());
  const ValueId cell = module.operands(lstm)[2];
  EXPECT_EQ(module.kind(cell), ValueKind::kVariable);
  EXPECT_TRUE(module.are_tied(cell, module.results(lstm)[1]));
  const auto intermediates =
      Attribute<std::vector<UseId>>(module, lstm, "intermediates");
  ASSERT_EQ(intermediates.size(), 1);
  EXPECT_EQ(module.kind(module.value(intermediates[0])), ValueKind::kScratch);
  EXPECT_EQ(Attribute<std::string_view>(module, NodeId(1), "shared_name"),
            "running_state");
}

TEST(TfliteRead, AReadBeforeTheWriteIsStillThatTensor) {
  Builder b;
  const Module module = ValueOrDie(ReadTflite(b.Model({b.Subgraph(
      "g", {b.Tensor("a"), b.Tensor("b"), b.Tensor("c")}, {0}, {2},
      {b.Operator(kAdd, {1}, {2, -1}), b.Operator(kAdd, {0}, {1})})})));
  EXPECT_EQ(module.producer(module.operands(NodeId(0))[0]), NodeId(1));
  EXPECT_FALSE(module.results(NodeId(0))[1].valid());
}

TEST(TfliteRead, ScaleTensorsAreInUse) {
  Builder b;
  const Ref by_block =
      b.Table({{4, int8_t{2}}, {5, b.Table({{0, 1}, {1, -1}})}});
  Module module = ValueOrDie(ReadTflite(b.Model({b.Subgraph(
      "g",
      {b.Tensor("w", {{4, by_block}}), b.Tensor("scales"), b.Tensor("unused")},
      {}, {})})));
  EXPECT_THAT(module.EraseValues({FindValue(module, "scales")}),
              FailsWith("still in use"));
  EXPECT_THAT(module.EraseValues({FindValue(module, "unused")}), IsOk());
}

TEST(TfliteRead, OptionsAreAttributesWithTheirDefaults) {
  Builder b;
  const Ref conv =
      b.Operator(kConv, {0}, {1}, {{3, int8_t{1}}, {4, b.Table({{1, 2}})}});
  const Ref softmax =
      b.Operator(25, {1}, {2}, {{3, int8_t{9}}, {4, b.Table({{0, 0.5F}})}});
  const Ref reshape = b.Operator(
      22, {2}, {3}, {{3, int8_t{17}}, {4, b.Table({{0, b.Ints({-1, 2})}})}});
  const Ref tensor = b.Tensor("t");
  const Module module = ValueOrDie(
      ReadTflite(b.Model({b.Subgraph("g", {tensor, tensor, tensor, tensor}, {0},
                                     {3}, {conv, softmax, reshape})})));
  EXPECT_EQ(Attribute<int64_t>(module, NodeId(0), "stride_w"), 2);
  EXPECT_EQ(Attribute<int64_t>(module, NodeId(0), "dilation_h_factor"), 1);
  EXPECT_EQ(Attribute<double>(module, NodeId(1), "beta"), 0.5);
  EXPECT_THAT(Attribute<std::vector<int64_t>>(module, NodeId(2), "new_shape"),
              ElementsAre(-1, 2));
}

TEST(TfliteRead, OperatorCodesOfBothFormats) {
  const auto kinds = [](const char* identifier) {
    Builder b;
    return Kinds(ValueOrDie(ReadTflite(
        b.Model({b.Subgraph("g", {}, {}, {},
                            {b.Operator(kVarHandle, {}, {}),
                             b.Operator(209, {}, {}), b.Operator(300, {}, {}),
                             b.Custom("ADD", {}, {}), b.Operator(-2, {}, {})})},
                {}, identifier))));
  };
  EXPECT_THAT(kinds("TFL3"),
              ElementsAre("tfl::VAR_HANDLE", "tfl::STABLEHLO_CASE",
                          "tfl::BUILTIN_300", "tfl::CUSTOM:ADD", "tfl::ADD"));
  EXPECT_EQ(kinds("CIR0").back(), "tfl::INSTANCE_NORM");
}

TEST(TfliteRead, MoreTablesThanAVerifierAllowsByDefault) {
  Builder b;
  std::vector<Ref> tensors(1'100'000);
  for (Ref& tensor : tensors) tensor = b.Table({});
  EXPECT_EQ(ValueOrDie(ReadTflite(b.Model({b.Subgraph("g", tensors, {}, {})})))
                .value_ids()
                .size(),
            tensors.size());
}

TEST(TfliteRead, RefusesASmallFileThatUnfoldsIntoAHugeModel) {
  Builder tables;
  const Ref subgraph =
      tables.Subgraph("g", std::vector<Ref>(3000, tables.Tensor("t")), {}, {});
  EXPECT_THAT(ReadTflite(tables.Model(std::vector<Ref>(3000, subgraph))),
              FailsWith("limit on sharing"));
  Builder lists;
  const Ref wide = lists.Operator(kAdd, std::vector<int32_t>(10000), {});
  EXPECT_THAT(
      ReadTflite(lists.Model({lists.Subgraph("g", {lists.Tensor("t")}, {}, {},
                                             std::vector<Ref>(10000, wide))})),
      FailsWith("limit on sharing"));
}

TEST(TfliteRead, CountsSharedNamesAndOptionsEachTime) {
  const std::string long_text(100000, 'n');
  Builder names;
  const Ref tensor = names.Tensor(long_text.c_str());
  EXPECT_THAT(ReadTflite(names.Model({names.Subgraph(
                  "g", std::vector<Ref>(1000, tensor), {}, {})})),
              FailsWith("name passes the limit on sharing"));
  Builder options;
  const Ref custom =
      options.Custom("C", {}, {}, {{5, options.Bytes(long_text)}});
  EXPECT_THAT(ReadTflite(options.Model({options.Subgraph(
                  "g", {}, {}, {}, std::vector<Ref>(1000, custom))})),
              FailsWith("custom_options passes the limit on sharing"));
}

TEST(TfliteRead, WeightsMayBeSharedWholeButNotInPart) {
  const auto read = [](int64_t step) {
    constexpr int64_t kBytes = 200000;
    Builder b;
    std::vector<Ref> tensors(1000);
    int64_t position = kBytes;
    for (Ref& tensor : tensors) {
      tensor = b.Tensor(
          "w",
          {{kTensorBuffer, b.Buffer({{1, position += step}, {2, kBytes}})}});
    }
    std::string model = b.Model({b.Subgraph("g", tensors, {}, {})});
    model.resize(3 * kBytes);
    return ReadTflite(model);
  };
  EXPECT_THAT(read(0), IsOk());
  EXPECT_THAT(read(16), FailsWith("model.buffers passes the limit on sharing"));
}

TEST(TfliteRead, RefusesAnOverlongName) {
  Builder b;
  EXPECT_THAT(
      ReadTflite(b.Model(
          {b.Chain({b.Tensor(std::string(kMaxNameBytes + 1, 'n').c_str())})})),
      FailsWith("model.subgraphs[0].tensors[0].name is longer than the limit"));
}

TEST(TfliteRead, RefusesAWrongIdentifier) {
  EXPECT_THAT(ReadTflite(IfModel().replace(4, 4, "TFL2")),
              FailsWith("its identifier at byte 4 is \"TFL2\", not \"TFL3\""));
  EXPECT_THAT(ReadTflite(""), FailsWith("the file is empty"));
}

TEST(TfliteRead, RefusesEachIndexThatIsOutOfRange) {
  using Make = std::function<std::string(Builder&)>;
  const auto with_operator = [](Builder& b, Ref operation) {
    return b.Model({b.Subgraph("g", {b.Tensor("t")}, {}, {}, {operation})});
  };
  const auto with_field = [](Builder& b, int slot, Ref item) {
    return b.Model({b.Chain({b.Tensor("t")})}, {{slot, b.List({item})}});
  };
  const std::vector<std::pair<Make, std::string>> cases = {
      {[](Builder& b) { return b.Model({}); }, "no subgraph"},
      {[](Builder& b) { return b.Model({b.Subgraph("g", {}, {0}, {})}); },
       "subgraph 0: input 0 is tensor 0, which is out of range"},
      {[](Builder& b) { return b.Model({b.Subgraph("g", {}, {}, {-2})}); },
       "output 0 is tensor -2"},
      {[](Builder& b) {
         return b.Model({b.Chain({b.Tensor("t", {{kTensorBuffer, 1}})})});
       },
       "tensor 0: its data is buffer 1"},
      {[&](Builder& b) {
         return with_operator(b, b.Operator(kAdd, {0, 1}, {}));
       },
       "operator 0: input 1 is tensor 1"},
      {[&](Builder& b) { return with_operator(b, b.Operator(kAdd, {}, {5})); },
       "output 0 is tensor 5"},
      {[&](Builder& b) {
         return with_operator(b, b.Operator(kAdd, {}, {}, {{8, b.Ints({1})}}));
       },
       "intermediate 0 is tensor 1"},
      {[&](Builder& b) {
         return with_operator(b, b.Operator(kAdd, {}, {}, {{0, 1}}));
       },
       "operator code 1"},
      {[&](Builder& b) {
         return with_operator(
             b, b.Operator(kIf, {}, {},
                           {{3, int8_t{92}}, {4, b.Table({{1, 1}})}}));
       },
       "its else_subgraph_index is subgraph 1"},
      {[&](Builder& b) {
         return with_operator(
             b, b.Custom("C", {}, {}, {{9, int64_t{8}}, {10, int64_t{-1}}}));
       },
       "past the end of the file"},
      {[&](Builder& b) {
         return with_field(b, kModelSignatures, b.Signature("k", 1, {}, {}));
       },
       "signature 0: it runs subgraph 1"},
      {[&](Builder& b) {
         return with_field(b, kModelSignatures,
                           b.Signature("k", 0, {}, {{"y", 1}}));
       },
       "output 0: it is tensor 1"},
      {[&](Builder& b) {
         return with_field(b, kModelMetadata, b.Table({{1, 9}}));
       },
       "metadata 0: its data is buffer 9"},
      {[&](Builder& b) { return with_field(b, 9, b.Table({})); },
       "external buffer 0: it is in group 0"},
  };
  for (const auto& [make, cause] : cases) {
    Builder b;
    EXPECT_THAT(ReadTflite(make(b)), FailsWith(cause));
  }
}

TEST(TfliteRead, RefusesEveryTruncation) {
  const std::string model = IfModel();
  const std::string zipped = WithZip(model, {{"labels.txt", "cat"}});
  for (size_t size = 0; size < zipped.size(); ++size) {
    EXPECT_EQ(ReadTflite(zipped.substr(0, size)).ok(), size == model.size())
        << size;
  }
  EXPECT_THAT(ReadTflite(model.substr(0, 300)), FailsWith("cut off"));
  EXPECT_THAT(
      ReadTflite(OutsideDataModel().substr(0, 1030)),
      FailsWith("buffer 1: its 8 bytes from byte 1024 lie past the end"));
}

TEST(TfliteRead, RefusesADamagedZip) {
  const std::string model = WithZip(IfModel(), {{"labels.txt", "cat"}});
  const size_t entry = model.find("PK\1\2");
  const size_t end = model.size() - 22;
  for (const size_t at :
       {model.find("PK\3\4"), entry, entry + 21, entry + 29, entry + 42, end,
        end + 10, end + 12, end + 16, end + 18, end + 20}) {
    std::string damaged = model;
    damaged[at] = static_cast<char>(damaged[at] ^ 0x40);
    EXPECT_THAT(ReadTflite(damaged),
                FailsWith("zip of associated files is damaged"))
        << at;
  }
}

TEST(TfliteRead, WeightsThatLookLikeAZipAreNotOne) {
  Builder b;
  const int32_t weights = b.Buffer(WithZip("", {{"a", "b"}}).substr(3));
  EXPECT_THAT(ReadTflite(b.Model(
                  {b.Chain({b.Tensor("t", {{kTensorBuffer, weights}})})})),
              IsOk());
}

}  // namespace
}  // namespace namekeep::tflite_read_test
