// Prints a model for the text cases:
//
//   make_model onnx NOTATION    See tests/support/onnx_notation.h.
//   make_model tflite TITLE     One of those below.

#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/tests/support/onnx_notation.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_cases.h"
#include "namekeep/tests/support/zip_bytes.h"

namespace namekeep {
namespace {

using namespace tflite_bytes;  // NOLINT(google-build-using-namespace)

Ref ChainOf(Builder& b, const std::vector<const char*>& names) {
  std::vector<Ref> tensors;
  tensors.reserve(names.size());
  for (const char* name : names) tensors.push_back(b.Tensor(name));
  return b.Chain(tensors);
}

// A chain "a", "b", "c" with one signature for each pair of lists.
std::string WithSignatures(
    const std::vector<std::pair<Builder::Ends, Builder::Ends>>& signatures,
    const char* key = "run") {
  Builder b;
  std::vector<Ref> tables;
  tables.reserve(signatures.size());
  for (const auto& [inputs, outputs] : signatures) {
    tables.push_back(b.Signature(key, 0, inputs, outputs));
  }
  return b.Model({ChainOf(b, {"a", "b", "c"})},
                 {{kModelSignatures, b.List(tables)}});
}

std::string ThreeChains() {
  Builder b;
  return b.Model(
      {ChainOf(b, {"a", "b", "b"}), ChainOf(b, {"c", "d", "d"}),
       ChainOf(b, {"e", "f", "f"})},
      {{kModelSignatures, b.List({b.Signature("second", 1, {}, {})})}});
}

std::string TwoEntries() {
  Builder b;
  return b.Model(
      {ChainOf(b, {"in:0", "t", "t", nullptr}), ChainOf(b, {"p", "q"})},
      {{kModelSignatures,
        b.List({b.Signature("first", 0, {{"x", 0}}, {{"y", 3}}),
                b.Signature("second", 1, {{"u", 0}}, {{"v", 1}})})}});
}

std::string FaultyTensorNames() {
  Builder b;
  const int32_t one = b.Buffer("11111111");
  const int32_t two = b.Buffer("22222222");
  return b.Model(
      {b.Subgraph("g",
                  {b.Tensor(nullptr), b.Tensor("w", {{kTensorBuffer, one}}),
                   b.Tensor("w", {{kTensorBuffer, two}}), b.Tensor("")},
                  {0}, {3}, {b.Operator(kAdd, {0, 1, 2}, {3})})});
}

std::string WithValidation() {
  Builder b;
  return b.Model(
      {ChainOf(b, {"a"}), b.Subgraph("VALIDATION:main", {}, {}, {})});
}

std::string WithFlexCall() {
  Builder b;
  const Ref call = b.Custom("FlexReduceDataset", {0}, {1},
                            {{5, b.Bytes("\x0a\x06"
                                         "called")}});
  return b.Model(
      {b.Subgraph("main", {b.Tensor("x"), b.Tensor("y")}, {0}, {1}, {call}),
       b.Subgraph("called", {}, {}, {}), b.Subgraph("other", {}, {}, {})});
}

// A release's maps pin its bytes, so no compiler may choose the order of parts.
std::string WithMetadata() {
  Builder b;
  const Fields texts = {
      {kModelDescription, b.String("SECRET description")},
      {kModelMetadata, b.List({b.Metadata("SECRET key", "SECRET data"),
                               b.Metadata("min_runtime_version", "1.5.0")})}};
  return b.Model({ChainOf(b, {"a", "b"})}, texts);
}

std::string LanguageModel() {
  Builder b;
  const Ref weight =
      b.Tensor("params.lm.w", {{kTensorBuffer, b.Buffer("12345678")}});
  return b.Model(
      {b.Subgraph("main", {b.Tensor("x"), weight, b.Tensor("y")}, {0}, {2},
                  {b.Operator(kAdd, {0, 1}, {2})})},
      {{kModelMetadata,
        b.List({b.Metadata("odml.infra.proto.LlmParameters", "\x08\x01"),
                b.Metadata("spm_vocab_model", "the tokenizer")})}});
}

std::string WithIdleBuffer() {
  Builder b;
  b.Buffer("old notes");
  return b.Model({ChainOf(b, {"a", "b"})});
}

std::string WithoutOutputs() {
  Builder b;
  return b.Model({b.Subgraph("main", {}, {}, {})});
}

std::string NumberedConvolution() {
  Builder b;
  return b.Model({b.Subgraph(
      "g",
      {b.Tensor("t0"), b.Tensor("t1", {{kTensorBuffer, b.Buffer("12345678")}}),
       b.Tensor("t2"), b.Tensor("t3")},
      {0}, {3},
      {b.Operator(kConv, {0, 1}, {2}), b.Operator(kAdd, {2, 2}, {3})})});
}

std::string LongNameWithManyUses() {
  Builder b;
  return b.Model({b.Subgraph(
      "g", {b.Tensor(std::string(100000, 'n').c_str()), b.Tensor("y")}, {0},
      {1}, {b.Operator(kAdd, std::vector<int32_t>(10000), {1})})});
}

std::string TfliteCalled(const std::string& title) {
  std::map<std::string, std::string> models = TfliteCases();
  models.insert({
      {"no_signature", WithSignatures({})},
      {"signature_without_key", WithSignatures({{}}, nullptr)},
      {"signature_x_to_x", WithSignatures({{{{"x", 0}}, {{"x", 2}}}})},
      {"signature_with_colon", WithSignatures({{{{"x:0", 0}}, {}}})},
      {"signature_with_aliases",
       WithSignatures({{{}, {{"first", 2}, {"second", 2}}}})},
      {"faulty_signatures",
       WithSignatures({{{{"x", 0}, {"x", 1}}, {{"x", 2}, {nullptr, 2}}}, {}})},
      {"three_chains", ThreeChains()},
      {"two_entries", TwoEntries()},
      {"faulty_tensor_names", FaultyTensorNames()},
      {"validation", WithValidation()},
      {"flex_call", WithFlexCall()},
      {"metadata", WithMetadata()},
      {"language_model", LanguageModel()},
      {"foreign_table", DoublingsWith({{"my_table", "\3\1\4"}})},
      {"idle_buffer", WithIdleBuffer()},
      {"no_outputs", WithoutOutputs()},
      {"numbered_convolution", NumberedConvolution()},
      {"long_name_with_many_uses", LongNameWithManyUses()},
      {"copies_of_names",
       WithZip(models["stateful"] + "a main part", {{"a.txt", "one cell"}})},
  });
  return models.at(title);
}

}  // namespace
}  // namespace namekeep

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::cout << (std::string_view(argv[1]) == "onnx"
                    ? namekeep::OnnxFrom(argv[2])
                    : namekeep::TfliteCalled(argv[2]));
  return 0;
}
