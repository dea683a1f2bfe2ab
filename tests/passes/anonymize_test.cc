#include "namekeep/passes/anonymize.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::anonymize_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

Renamed Anonymized(Text model, AnonymizeOptions options = {}) {
  return ValueOrDie(RunOnBytes(model, AnonymizePass(options)));
}

AnonymizeOptions Stripping(bool docs, bool metadata) {
  AnonymizeOptions options;
  options.strip_docs = docs;
  options.strip_metadata = metadata;
  return options;
}

std::vector<std::string> Messages(const Renamed& renamed) {
  std::vector<std::string> messages;
  messages.reserve(renamed.diagnostics.size());
  for (const Diagnostic& each : renamed.diagnostics) {
    messages.push_back(each.message);
  }
  return messages;
}

std::string Metadata(uint32_t number, Text key) {
  return key.empty() ? "" : Bytes(number, Bytes(1, key) + Bytes(2, "x"));
}

// Has that text in every field that can hold its sort.
std::string WithRemarks(Text doc, Text node_key, Text other_key) {
  const auto docs = [&](uint32_t number) {
    return doc.empty() ? "" : Bytes(number, doc);
  };
  const std::string tensor =
      FloatTensor("", {1}) + docs(12) + Metadata(16, other_key);
  const std::string of_node = docs(6) + Metadata(9, node_key);
  const std::string branch =
      Graph("then", "", "r",
            Node("Constant", "", "r", "k",
                 Attribute("value", 4, Bytes(5, tensor) + docs(13)) + of_node));
  return Model(If("out", "if", branch + docs(10)) +
                   Bytes(5, Bytes(8, "w") + tensor) + docs(10) +
                   Metadata(16, other_key) +
                   Bytes(13, Bytes(1, "w") + docs(3) + Metadata(4, other_key)),
               "in c") +
         docs(6) + Metadata(14, other_key) +
         Function("F", "a", "b", {NodeFields("Neg", "a", "b", "n", of_node)},
                  docs(8) + Metadata(14, other_key));
}

TEST(Anonymize, LeavesNoOldNameInAnyField) {
  const std::string tensor =
      Attribute("value", 4, Bytes(5, FloatTensor("SECRET_tensor", {1})));
  const std::string body =
      Node("Constant", "", "SECRET_k", "SECRET_node", tensor) +
      Node("Add", "SECRET_in SECRET_k", "SECRET_out", "",
           Sharding("SECRET_in")) +
      SparseInitializer("SECRET_sparse") +
      ValueInfo("SECRET_stale", TensorType("SECRET_dim")) +
      ScaleAnnotation("SECRET_gone", "SECRET_scale");
  const std::string model =
      ModelOf(Graph("SECRET_graph", "SECRET_in", "SECRET_out", body)) +
      Function("F", "SECRET_a", "SECRET_a", {},
               Bytes(11, Bytes(1, "default") +
                             Bytes(5, FloatTensor("SECRET_default", {1}))));
  const Renamed renamed = Anonymized(model);
  EXPECT_THAT(renamed.model,
              AllOf(Not(HasSubstr("SECRET")), Not(HasSubstr("indices"))));
  EXPECT_EQ(ValueOrDie(Undo(renamed)).model, model);
}

TEST(Anonymize, UsesNoOldNameAgainAndLeavesTheUnnamed) {
  EXPECT_EQ(Anonymized(Model(Node("Neg", "v1", "n0", "v0") +
                                 Node("Abs", "n0", "out", ""),
                             "v1"))
                .model,
            ModelOf(Graph(
                "g0", "v2", "v4",
                Node("Neg", "v2", "v3", "n1") + Node("Abs", "v3", "v4", ""))));
}

TEST(Anonymize, KeepsPinnedNamesAndTheInterfaceIfAsked) {
  const auto model = [](Text graph, Text body, Text inner, Text outer) {
    const std::string region = Subgraph(
        "body",
        Graph(body, "ids", "logits", Node("Neg", "ids", "logits", inner)));
    return ModelOf(
        Graph(graph, "", "out",
              Node("Search", "in", "out", outer, region + Domain("custom")) +
                  ValueInfo("in", TensorType("batch"), 11)));
  };
  AnonymizeOptions options;
  options.keep_interface = true;
  const Renamed renamed =
      Anonymized(model("main", "decoder", "neg", "search"), options);
  EXPECT_EQ(renamed.model, model("g0", "g1", "n1", "n0"));
  EXPECT_EQ(Codes(renamed.diagnostics, Severity::kNote), "pinned needed-text");
}

TEST(Anonymize, WarnsOfEachSortOfTextThatMayLeak) {
  EXPECT_THAT(
      Messages(Anonymized(WithRemarks("about", "scope", "author"),
                          Stripping(false, false))),
      ElementsAre(HasSubstr("10 doc strings, such as \"about\""),
                  HasSubstr("2 node metadata items, such as \"scope\""),
                  HasSubstr("6 other metadata items, such as \"author\"")));
  EXPECT_THAT(Messages(Anonymized(
                  Model(Node("Op", "in", "out", "layer1",
                             Attribute("origin", 3, Bytes(4, "layer1"))) +
                        Bytes(5, ExternalTensor("w", "w.bin")) +
                        Bytes(5, ExternalTensor("b", "w.bin"))))),
              ElementsAre(HasSubstr("1 external file name: \"w.bin\""),
                          HasSubstr(R"(or attributes: "onnx::Op", "origin")"),
                          HasSubstr("1 string attribute: \"layer1\"")));
  EXPECT_THAT(Messages(Anonymized(Model(Node("Neg", "in", "out", "n")))),
              IsEmpty());
}

TEST(Anonymize, HidesAFunctionsDomainWhateverItsColons) {
  const auto model = [](Text domain) {
    const std::string function = Bytes(1, "F") + Bytes(4, "a") + Bytes(5, "r") +
                                 Bytes(7, NodeFields("Neg", "a", "r", "n")) +
                                 Bytes(10, domain);
    return Model(Node("F", "in", "out", "call", Bytes(7, domain))) +
           Bytes(8, Bytes(1, domain) + Int(2, 1)) + Bytes(25, function);
  };
  for (const Text domain : {"acme:", "acme::ops", "acme%3A::", "onnx"}) {
    const Renamed hidden = Anonymized(model(domain));
    EXPECT_EQ(hidden.model, Anonymized(model("acme")).model) << domain;
    EXPECT_EQ(ValueOrDie(Undo(hidden)).model, model(domain));
  }
}

TEST(Anonymize, SparesNoWeightForBeingAnInput) {
  const auto model = [](Text graph, Text node, const std::string& w) {
    return ModelOf(Graph(graph, "in " + w, "out",
                         Node("Add", "in " + w, "out", node) + Initializer(w)));
  };
  AnonymizeOptions options;
  options.keep_interface = true;
  EXPECT_EQ(Anonymized(model("g", "n", "w"), options).model,
            model("g0", "n0", "v0"));
}

TEST(Anonymize, StripsExactlyWhatItIsAskedToAndTheMapKeepsIt) {
  const std::string model = WithRemarks("about", "scope", "author");
  for (const auto& [options, rest] :
       {std::pair(Stripping(true, false), WithRemarks("", "", "author")),
        std::pair(Stripping(false, true), WithRemarks("about", "", "")),
        std::pair(AnonymizeOptions(), WithRemarks("", "", ""))}) {
    const Renamed stripped = Anonymized(model, options);
    EXPECT_EQ(stripped.model, Anonymized(rest, Stripping(false, false)).model);
    EXPECT_EQ(ValueOrDie(Undo(stripped)).model, model);
    EXPECT_EQ(ValueOrDie(ApplyMap(model, stripped.map)).model, stripped.model);
  }
  EXPECT_THAT(Messages(Anonymized(model)), IsEmpty());
}

}  // namespace
}  // namespace namekeep::anonymize_test
