#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"

namespace namekeep::onnx_write_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)

Module Read(std::string bytes) {
  return ValueOrDie(ReadOnnx(std::move(bytes)));
}
std::string Write(const Module& module) {
  return ValueOrDie(WriteOnnx(module));
}

std::string TwoSteps(Text middle = "t") {
  return Node("Neg", "in", middle, "a") + Node("Relu", middle, "out", "b");
}

TEST(OnnxWrite, GivesBackAnUneditedOddEncodingByteForByte) {
  const std::string padded_length = std::string("\x12\x81\x80\x00g", 5);
  const std::string bytes = Bytes(7, TwoSteps()) + Bytes(99, "x") +
                            Bytes(7, padded_length) + Int(1, 10);
  EXPECT_EQ(Write(Read(bytes)), bytes);
}

TEST(OnnxWrite, KeepsTheOrderOfFieldsAndUnknownOnesThroughAnEdit) {
  const auto model = [](Text t) {
    const std::string backwards =
        Bytes(1, Bytes(4, "Relu") + Bytes(3, "b") + Bytes(2, "out") +
                     Bytes(77, "t") + Bytes(1, t));
    return Opset("", 18) +
           Bytes(7, ValueInfo(t) +
                        Graph("g", "in", "out", Node("Neg", "in", t, "a")) +
                        backwards) +
           Bytes(1000, "FUTURE");
  };
  Module module = Read(model("t"));
  const std::string long_name(20000, 'z');
  module.SetName(FindValue(module, "t"), long_name);
  EXPECT_EQ(Write(module), model(long_name));
}

TEST(OnnxWrite, KeepsThePartsOfAnEditedMessageApart) {
  const auto branch = [](Text t) { return Node("Neg", t, "r", "n"); };
  const std::string rest = Graph("then", "", "r", "");
  const auto graph = [](Text t, const std::string& attribute) {
    return Node("Neg", "in", t, "a") +
           Node("If", "c", "out", "b", Attribute("then_branch", 5, attribute));
  };
  const std::string boundary = Graph("g", "in c", "out", "");
  Module module =
      Read(Bytes(7, graph("t", Bytes(6, branch("t")) + Bytes(6, rest))) +
           Bytes(7, boundary));
  module.SetName(FindValue(module, "t"), "z");
  EXPECT_EQ(Write(module),
            Bytes(7, graph("z", Bytes(6, branch("z")) + Bytes(6, rest))) +
                Bytes(7, boundary));
}

TEST(OnnxWrite, JoinsAGreatManyParts) {
  std::string parts = Bytes(7, Node("Neg", "in", "t", "a"));
  for (int i = 0; i < 20; ++i) parts += Bytes(7, "");
  const std::string boundary = Graph("g", "in", "", "");
  Module module = Read(parts + Bytes(7, boundary));
  module.SetName(FindValue(module, "t"), "z");
  EXPECT_EQ(Write(module), Bytes(7, Node("Neg", "in", "z", "a") + boundary));
}

TEST(OnnxWrite, RenamesATensorThatComesInParts) {
  const auto model = [](Text name) {
    const std::string dense =
        Bytes(5, Bytes(8, name)) + Bytes(5, FloatTensor("", {1}));
    const std::string sparse =
        Bytes(22, Bytes(1, FloatTensor("", {1})) + Bytes(1, Bytes(8, name))) +
        Bytes(22, Int(3, 2));
    return Model(Node("Constant", "", "a", "a", Attribute("value", 4, dense)) +
                 Node("Constant", "", "out", "b",
                      Attribute("sparse_value", 11, sparse)));
  };
  Module module = Read(model("old"));
  for (const TensorId tensor : module.tensor_ids()) {
    if (module.name(tensor) == "old") module.SetName(tensor, "newer");
  }
  EXPECT_EQ(Write(module), model("newer"));
}

TEST(OnnxWrite, KeepsOverriddenNamesUnlessTheyRepeatTheOneThatCounts) {
  const auto model = [](Text name) {
    return Model(Bytes(2, "unused") + Bytes(2, name) +
                 Node("Neg", "in", "out", "unused",
                      Bytes(3, name) + Bytes(3, name))) +
           Bytes(7, Bytes(2, name));
  };
  Module module = Read(model("old"));
  module.SetName(module.main_graph(), "newer");
  module.SetName(FindNode(module, "old"), "newer");
  EXPECT_EQ(Write(module), model("newer"));
}

TEST(OnnxWrite, RenamingOntoAnOverriddenNameCanBeUndone) {
  const std::string model = Model(Node("Neg", "in", "out", "b", Bytes(3, "a")));
  Module module = Read(model);
  module.SetName(FindNode(module, "a"), "b");
  Module renamed = Read(Write(module));
  renamed.SetName(FindNode(renamed, "b"), "a");
  EXPECT_EQ(Write(renamed), model);
}

TEST(OnnxWrite, KeepsPaddedLengths) {
  const auto padded = [](uint32_t number, const std::string& payload,
                         size_t size) {
    std::string length = Varint(payload.size());
    while (length.size() < size) {
      length.back() = static_cast<char>(length.back() | 0x80);
      length += '\0';
    }
    return Varint(number << 3 | 2) + length + payload;
  };
  const auto model = [&](const std::string& name, size_t size) {
    return padded(
        7,
        Graph(
            "g", "in", "out",
            padded(1, NodeFields("Neg", "in", "out", "", padded(3, name, size)),
                   4)),
        5);
  };
  const std::string long_name(300, 'n');
  Module module = Read(model("n", 2));
  module.SetName(FindNode(module, "n"), long_name);
  EXPECT_EQ(Write(module), model(long_name, 3));
}

TEST(OnnxWrite, DropsTheNameFieldOfANodeThatLostItsName) {
  Module module = Read(Model(Node("Neg", "in", "out", "n")));
  module.SetName(FindNode(module, "n"), "");
  EXPECT_EQ(Write(module), Model(Node("Neg", "in", "out", "")));
}

TEST(OnnxWrite, RenamesADimensionWhereverItStands) {
  const auto model = [](const std::string& n) {
    const std::string type = TensorType(n + " other");
    const std::string sharded =
        Sharding("in", Bytes(4, Int(1, 0) + Bytes(2, Bytes(2, n) + Int(3, 2))));
    const std::string branch = Graph(
        "then", "", "r", Node("Neg", "in", "r", "n") + ValueInfo("r", type));
    return Model(
        Node("Optional", "in", "t", "a",
             Attribute("type", 13, Bytes(14, SequenceType(type))) + sharded) +
            If("out", "if", branch) +
            ValueInfo(
                "t", Bytes(5, Int(1, 7) + Bytes(2, Bytes(9, Bytes(1, type))))) +
            ValueInfo("in", type, 11),
        "c");
  };
  Module module = Read(model("n"));
  ASSERT_EQ(module.dim_ids().size(), 2U);
  module.SetName(DimId(0), "batch");
  EXPECT_EQ(Write(module), model("batch"));
}

TEST(OnnxWrite, RenamesADimensionInEachOfManyEqualTypes) {
  const auto model = [](const std::string& n) {
    const std::string type = TensorType("3 " + n + " m " + n);
    // A function has dimensions of its own.
    return Model(TwoSteps() + ValueInfo("in", type) + ValueInfo("t", type) +
                 ValueInfo("out", type)) +
           Function("F", "x", "x", {},
                    ValueInfo("x", TensorType("3 n m n"), 12));
  };
  Module module = Read(model("n"));
  module.SetName(DimId(0), "batch");
  EXPECT_EQ(Write(module), model("batch"));
}

TEST(OnnxWrite, RenamesBetweenAllSizesOfLength) {
  const auto model = [](const std::string& name) {
    return Model(Node("Neg", "in", name, name) +
                 Node("Clip", name + " - " + name, "out -", "b"));
  };
  const auto sizes = {1, 127, 128, 16383, 16384, 600000};
  for (const size_t from : sizes) {
    for (const size_t to : sizes) {
      const std::string old_name(from, 'o');
      const std::string new_name(to, 'n');
      Module module = Read(model(old_name));
      module.SetName(FindValue(module, old_name), new_name);
      module.SetName(FindNode(module, old_name), new_name);
      EXPECT_TRUE(Write(module) == model(new_name)) << from << " to " << to;
    }
  }
}

// Long enough for several batches of the reader and buffers of the writer.
std::string MixedChain(const std::string& prefix, Text between_nodes) {
  constexpr int kNodes = 6000;
  const auto name = [&](int i) {
    return (i % 7 < 3 ? prefix : "") + std::to_string(i);
  };
  std::string body = Node("Neg", "in", name(0), "");
  for (int i = 1; i < kNodes; ++i) {
    const std::string in = name(i - 1);
    const std::string out = name(i);
    if (i % 5 == 0) {
      body += Bytes(
          1, Bytes(3, out) + Bytes(2, out) + Bytes(4, "Neg") + Bytes(1, in));
    } else if (i % 11 == 0) {
      body += If(out, out, Graph("then", "", "r", Node("Neg", in, "r", "r")));
    } else {
      body += Node("Neg", in, out, out, Bytes(6, "doc"));
    }
    if (i % 100 == 0) body += between_nodes;
  }
  return Model(body, "in c", name(kNodes - 1));
}

TEST(OnnxWrite, RenamesSomeOfManyNodesWhateverTheirEncoding) {
  const std::string prefix(100, 'p');
  for (const std::string& between_nodes : {std::string(), Bytes(99, "x")}) {
    Module module = Read(MixedChain("", between_nodes));
    int i = 0;
    for (const NodeId node : module.nodes(module.main_graph())) {
      const std::string name = prefix + std::to_string(i);
      if (i++ % 7 >= 3) continue;
      if (module.name_id(node).valid()) module.SetName(node, name);
      module.SetName(module.results(node).front(), name);
    }
    EXPECT_TRUE(Write(module) == MixedChain(prefix, between_nodes));
  }
}

TEST(OnnxWrite, RenamesATensorInsideAnAttribute) {
  const auto model = [](Text name) {
    return Model(Node("Constant", "", "out", "a",
                      Attribute("value", 4, Bytes(5, FloatTensor(name, {1})))));
  };
  Module module = Read(model("out"));
  module.SetName(std::get<TensorId>(*module.FindAttribute(NodeId(0), "value")),
                 "");
  EXPECT_EQ(Write(module), model(""));
}

TEST(OnnxWrite, FollowsInsertedErasedAndMovedNodes) {
  Module module =
      Read(Model(Node("Relu", "t", "out", "b", Bytes(6, "doc")) +
                 Node("Abs", "in", "dead", "x") + Node("Neg", "in", "t", "a") +
                 ValueInfo("dead") + ScaleAnnotation("dead", "in")));
  ASSERT_THAT(module.EraseNode(FindNode(module, "x")), IsOk());
  ASSERT_THAT(
      module.MoveNodeBefore(FindNode(module, "a"), FindNode(module, "b")),
      IsOk());
  const ValueId t = FindValue(module, "t");
  const ValueId clipped = module.results(module.InsertNodeBefore(
      FindNode(module, "b"), "onnx::Clip", {t, ValueId()}))[0];
  module.SetName(clipped, "before");
  ASSERT_THAT(module.ReplaceAllUses(t, clipped), IsOk());
  EXPECT_EQ(Write(module),
            Model(Node("Neg", "in", "before", "a") +
                  Node("Clip", "before -", "t", "") +
                  Node("Relu", "t", "out", "b", Bytes(6, "doc"))));
}

TEST(OnnxWrite, AnnotationsFollowAReplacedValue) {
  Module module =
      Read(Model(Node("Neg", "in", "u", "a") + Node("Identity", "u", "t", "x") +
                 Node("Relu", "t", "out", "b", Sharding("t")) +
                 ScaleAnnotation("t", "in")));
  ASSERT_THAT(
      module.ReplaceAllUses(FindValue(module, "t"), FindValue(module, "u")),
      IsOk());
  ASSERT_THAT(module.EraseNode(FindNode(module, "x")), IsOk());
  EXPECT_EQ(Write(module), Model(Node("Neg", "in", "t", "a") +
                                 Node("Relu", "t", "out", "b", Sharding("t")) +
                                 ScaleAnnotation("t", "in")));
}

TEST(OnnxWrite, ReplacesAnAttributeAndKeepsTheOthers) {
  const std::string kept = Attribute("kept", 2, Int(3, 1) + Bytes(13, "doc"));
  Module module = Read(Model(
      Node("Op", "in", "out", "a", Attribute("axis", 2, Int(3, 1)) + kept)));
  module.SetAttribute(NodeId(0), "axis", int64_t{-1});
  EXPECT_EQ(Write(module),
            Model(Node("Op", "in", "out", "a",
                       kept + Attribute("axis", 2, Int(3, UINT64_MAX)))));
}

TEST(OnnxWrite, StatesATypeThatWasSet) {
  Module module = Read(Model(TwoSteps()));
  const TypeId type = module.InternType(Type::Dense(ElementType::kInt64, {3}));
  module.SetType(FindValue(module, "t"), type);
  module.SetType(FindValue(module, "out"), type);
  EXPECT_EQ(Write(module), ModelOf(Graph("g", "in", "", TwoSteps()) +
                                   ValueInfo("out", TensorType("3", 7), 12) +
                                   ValueInfo("t", TensorType("3", 7))));
}

TEST(OnnxWrite, RetypesAnOutputThatNowGivesAnotherKindOfValue) {
  const std::string body = TwoSteps() + ValueInfo("t", TensorType("3", 7));
  Module module = Read(Model(body));
  module.SetUse(module.output_uses(module.main_graph())[0],
                FindValue(module, "t"));
  EXPECT_EQ(Write(module), ModelOf(Graph("g", "in", "", body) +
                                   ValueInfo("t", TensorType("3", 7), 12)));
}

TEST(OnnxWrite, EncodesAModuleThatWasBuiltByHand) {
  Module module = NewOnnxModule(18);
  const GraphId main = module.main_graph();
  module.SetName(main, "g");
  const TypeId type =
      module.InternType(Type::Dense(ElementType::kFloat32, {2}));
  const ValueId w = module.AddInitializer(
      main, "w", module.AddTensor(Tensor::Dense(type, Floats({10, 20}))));
  const ValueId out = AddOp(module, main, "local::Op",
                            {module.AddInput(main, "in", type)}, "out");
  module.SetDialectVersion(main, "local", 1);
  module.SetType(out, type);
  module.AddOutput(main, out);
  module.SetAttribute(NodeId(0), "names",
                      std::vector<std::string_view>{"p", "q"});
  module.SetAttribute(NodeId(0), "alpha", 0.5);
  for (const int index : {0, 1}) {
    module.AddOutput(module.AddRegion(NodeId(0), "cases", index), w);
  }

  const std::string region = Bytes(11, Graph("", "", "w", ""));
  const std::string attributes = Attribute("names", 8, Names(9, "p q")) +
                                 Attribute("alpha", 1, "\x15" + Floats({0.5})) +
                                 Attribute("cases", 10, region + region);
  const std::string graph =
      Node("Op", "in", "out", "", attributes + Domain("local")) +
      Bytes(2, "g") + Graph("", "in", "out", Initializer("w"));
  EXPECT_EQ(Write(module), Int(1, 8) + Bytes(2, "namekeep") + Bytes(7, graph) +
                               Opset("", 18) + Opset("local", 1));
}

TEST(OnnxWrite, RefusesNamesThatWouldRewireTheModel) {
  Module module =
      Read(Model(Node("Neg", "in", "a", "n0") + Node("Abs", "in", "b", "n1") +
                 Node("Sub", "a b", "out", "n2")));
  module.SetName(FindValue(module, "a"), "b");
  EXPECT_THAT(
      WriteOnnx(module),
      FailsWith(
          "node 2 (Sub \"n2\"), input 0: uses the value at main, node 0"));
}

TEST(OnnxWrite, RefusesOneNewNameForTwoLiveValues) {
  Module module =
      Read(Model(Node("Neg", "in", "a", "n0") + Node("Abs", "in", "b", "n1") +
                 Node("Sub", "a b", "out", "n2")));
  module.SetName(FindValue(module, "b"), "a");
  EXPECT_THAT(WriteOnnx(module), FailsWith("input 0: uses the value at"));
  for (int i = 0; i < 2; ++i) module.SetName(FindValue(module, "a"), "new");
  EXPECT_THAT(WriteOnnx(module), FailsWith("input 0: uses the value at"));
}

TEST(OnnxWrite, RefusesANameThatAnInnerScopeWouldCapture) {
  Module module =
      Read(Model(Node("Neg", "in", "t", "a") +
                     If("out", "if",
                        Graph("then", "", "r",
                              Node("Add", "t w", "r", "a") + Initializer("w"))),
                 "in c"));
  module.SetName(FindValue(module, "t"), "w");
  EXPECT_THAT(
      WriteOnnx(module),
      FailsWith("would mean the one at main/If@1/then_branch, initializer 0"));
}

TEST(OnnxWrite, RefusesANameThatWouldReviveAStaleReference) {
  Module module = Read(Model(TwoSteps() + ValueInfo("stale")));
  module.SetName(FindValue(module, "t"), "stale");
  EXPECT_THAT(WriteOnnx(module), FailsWith("a type declaration"));
}

TEST(OnnxWrite, RefusesAnOutputThatATrainingBindingWouldTakeUntilItIsFixed) {
  Module module =
      Read(Model(Initializer("w") + TwoSteps()) +
           Training(Graph("reset", "", "", ""),
                    Graph("step", "", "", Node("Neg", "w", "t", "n")), "w", "",
                    "t"));
  const GraphId main = module.main_graph();
  module.AddOutput(main, module.results(*module.nodes(main).begin())[0]);
  module.SetType(module.outputs(main)[1], module.type(module.inputs(main)[0]));
  EXPECT_THAT(WriteOnnx(module),
              testing::AllOf(FailsWith("a training binding"),
                             FailsWith(Cite(Action::kFix).text)));
  ValueOrDie(NameFixPass().Run(module));
  EXPECT_THAT(WriteOnnx(module), IsOk());
}

TEST(OnnxWrite, RefusesAnInitializerThatWouldBecomeADefault) {
  Module module = Read(Model(Initializer("w"), "in", "w"));
  module.SetName(FindValue(module, "w"), "in");
  EXPECT_THAT(WriteOnnx(module), FailsWith("would become the default"));
}

TEST(OnnxWrite, RefusesANewCycle) {
  Module module = Read(Model(TwoSteps()));
  module.SetUse(module.operand_use(NodeId(0), 0), FindValue(module, "out"));
  EXPECT_THAT(WriteOnnx(module), FailsWith("closes a cycle"));
}

TEST(OnnxWrite, RefusesAdditionsThatNoRuntimeWouldLoad) {
  const auto with_weight = [](Text ir_version, Text bytes) {
    Module module = Read(Model(TwoSteps()).append(ir_version));
    const TypeId type = module.InternType(Type::Dense(ElementType::kInt4, {3}));
    module.AddInitializer(module.main_graph(), "w",
                          module.AddTensor(Tensor::Dense(type, bytes)));
    return WriteOnnx(module);
  };
  EXPECT_THAT(with_weight(Int(1, 10), "ab"), IsOk());
  EXPECT_THAT(with_weight(Int(1, 10), "a"), FailsWith("do not fit its type"));
  EXPECT_THAT(with_weight(Int(1, 3), "ab"), FailsWith("must be an input"));

  Module module = Read(Model(TwoSteps()));
  module.AddOutput(module.main_graph(), FindValue(module, "t"));
  EXPECT_THAT(WriteOnnx(module), FailsWith("needs a type"));
}

TEST(OnnxWrite, AReplacementKeepsItsOwnAnnotationAlone) {
  Module module = Read(
      Model(Node("Neg", "in", "u", "a") + Node("Identity", "u", "out", "x") +
            ScaleAnnotation("u", "in") + ScaleAnnotation("out", "stale")));
  ASSERT_THAT(
      module.ReplaceAllUses(FindValue(module, "out"), FindValue(module, "u")),
      IsOk());
  ASSERT_THAT(module.EraseNode(FindNode(module, "x")), IsOk());
  EXPECT_EQ(Write(module), Model(Node("Neg", "in", "out", "a") +
                                 ScaleAnnotation("out", "in")));
}

TEST(OnnxWrite, RefusesWhatOnnxCannotHold) {
  Module module = Read(Model(TwoSteps()));
  const NodeId added = module.AddNode(module.main_graph(), "tfl::ADD", {});
  EXPECT_THAT(WriteOnnx(module), FailsWith("no opset for the dialect \"tfl\""));
  module.SetDialectVersion(module.main_graph(), "tfl", 1);
  EXPECT_THAT(WriteOnnx(module), FailsWith("the value has no name"));
  module.SetName(module.results(added)[0], "r");
  module.SetAttribute(added, "body", int64_t{1});
  module.AddRegion(added, "body");
  EXPECT_THAT(WriteOnnx(module), FailsWith("two attributes called \"body\""));
}

TEST(OnnxWrite, RefusesAModelThatLongerNamesTakePast2GiB) {
  std::string reads;
  for (int i = 0; i < 2100; ++i) reads += "in ";
  Module module = Read(Model(Node("Sum", reads, "out", "a")));
  module.SetName(FindValue(module, "in"), std::string(size_t{1} << 20, 'x'));
  EXPECT_THAT(WriteOnnx(module), FailsWith("over ONNX's limit of 2147483647"));
}

}  // namespace
}  // namespace namekeep::onnx_write_test
