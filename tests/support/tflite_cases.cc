#include "namekeep/tests/support/tflite_cases.h"

#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/zip_bytes.h"

namespace namekeep {
namespace {

using namespace tflite_bytes;  // NOLINT(google-build-using-namespace)

std::string StatefulModel() {
  Builder b;
  const Ref state = b.String("running_state");
  const Ref handle = b.Operator(kVarHandle, {}, {4},
                                {{3, int8_t{111}}, {4, b.Table({{1, state}})}});
  const Ref lstm = b.Operator(kLstm, {0, -1, 1}, {3, 1}, {{8, b.Ints({2})}});
  return b.Model({b.Subgraph("main",
                             {b.Tensor("x"), b.Tensor("cell", {{5, int8_t{1}}}),
                              b.Tensor(""), b.Tensor("x"),
                              b.Tensor(nullptr, {{kTensorName, state}})},
                             {0}, {3}, {lstm, handle})},
                 {{kModelDescription, b.String("a counter")},
                  {kModelMetadata, b.List({b.Metadata("notes", "the cell")})}});
}

std::string UnknownFieldsModel() {
  Builder b;
  const Ref name = b.String("borrowed");
  const Ref future = b.Operator(
      300, {0}, {1}, {{3, int8_t{-56}}, {4, b.Table({{0, b.List({name})}})}});
  return b.Model({b.Subgraph("main",
                             {b.Tensor(nullptr, {{kTensorName, name}}),
                              b.Tensor("own_name")},
                             {0}, {1}, {future})},
                 {{12, 7}});
}

// The weights are int8 [[0, 5, 0], [7, 0, 9]], with a scale for each row.
std::string SparseModel() {
  Builder b;
  const auto numbers = [&](const std::vector<int32_t>& all) {
    return b.Table({{0, b.Ints(all)}});
  };
  const Ref rows = b.Table({{1, 2}});
  const Ref columns = b.Table({{0, int8_t{1}},
                               {2, int8_t{1}},
                               {3, numbers({0, 1, 3})},
                               {4, int8_t{1}},
                               {5, numbers({1, 0, 2})}});
  const Ref sparsity =
      b.Table({{0, b.Ints({0, 1})}, {2, b.List({rows, columns})}});
  const Ref scales = b.Table({{2, b.Ints({0x3F000000, 0x40000000})}});
  const Ref weights = b.Tensor("weights", {{0, b.Ints({2, 3})},
                                           {1, int8_t{9}},
                                           {kTensorBuffer, b.Buffer("\5\7\11")},
                                           {4, scales},
                                           {6, sparsity}});
  const Ref reals = b.Tensor("reals", {{0, b.Ints({2, 3})}});
  const Ref dequantize = b.Operator(6, {0}, {1});
  return b.Model({b.Subgraph("main", {weights, reals}, {}, {1}, {dequantize})});
}

std::string SharedSubgraphModel() {
  Builder b;
  const Ref subgraph = b.Chain({b.Tensor("a"), b.Tensor("b")});
  const Ref signature = b.Signature("run", 1, {{"a", 0}}, {{nullptr, 1}});
  return b.Model({subgraph, subgraph},
                 {{kModelSignatures, b.List({signature, signature})}}, "CIR0");
}

}  // namespace

// Cases depend on its bytes, so no call has two arguments that build: compilers
// order those differently.
std::string IfModel() {
  Builder b;
  const auto branch = [&](const char* name) {
    const Ref add = b.Operator(kAdd, {0, 1}, {2});
    return b.Subgraph(
        name,
        {b.Tensor("argument"),
         b.Tensor("weights", {{kTensorBuffer, b.Buffer("12345678")}}),
         b.Tensor("result")},
        {0}, {2}, {add});
  };
  const Ref choice = b.Operator(
      kIf, {0, 1}, {2}, {{3, int8_t{92}}, {4, b.Table({{0, 1}, {1, 2}})}});
  const Ref main = b.Subgraph(
      "main",
      {b.Tensor("serving_default_flag:0", {{1, int8_t{6}}}),
       b.Tensor("serving_default_x:0"), b.Tensor("StatefulPartitionedCall:1")},
      {0, 1}, {2}, {choice});
  const Ref signature = b.Signature("serving_default", 0,
                                    {{"flag", 0}, {"x", 1}}, {{"logits", 2}});
  const Ref signatures = b.List({signature});
  return b.Model({main, branch("then_branch"), branch("else_branch")},
                 {{kModelSignatures, signatures}});
}

std::string SharedTableModel() {
  Builder b;
  const Ref shared = b.Tensor("shared");
  return b.Model({b.Chain({b.Tensor("in"), shared, shared, shared})});
}

std::string NoNameFieldModel(std::optional<int32_t> unknown) {
  Builder b;
  Fields fields = {{kTensorBuffer, b.Buffer("12345678")},
                   {4, b.Table({{2, b.Ints({0x3DCCCCCD})}})}};
  if (unknown.has_value()) fields.push_back({20, *unknown});
  return b.Model({b.Subgraph(
      nullptr, {b.Tensor("in"), b.Tensor(nullptr, fields), b.Tensor("out")},
      {0}, {2}, {b.Operator(kAdd, {0, 1}, {2})})});
}

std::string OutsideDataModel(const char* first_name) {
  constexpr int64_t kStart = 1024;
  Builder b;
  const int32_t weights = b.Buffer({{1, kStart}, {2, int64_t{8}}});
  const Ref large =
      b.Custom("Large", {0, 1}, {2}, {{9, kStart + 64}, {10, int64_t{7}}});
  const Ref dispatch =
      b.Custom("DISPATCH_OP", {2}, {3},
               {{5, b.Bytes(DispatchOptions(kStart + 128, 8))}});
  std::string model = b.Model({b.Subgraph(
      "main",
      {b.Tensor(first_name), b.Tensor("weights", {{kTensorBuffer, weights}}),
       b.Tensor("middle"), b.Tensor("output")},
      {0}, {3}, {large, dispatch})});
  model.resize(kStart);
  for (const char* data : {"WEIGHTS!", "OPTIONS", "BYTECODE"}) {
    model += std::string(data).append(64, '\0').substr(0, 64);
  }
  return model;
}

std::string DoublingsWith(const std::map<std::string, std::string>& metadata) {
  Builder b;
  std::vector<Ref> entries;
  entries.reserve(metadata.size());
  for (const auto& [key, data] : metadata) {
    entries.push_back(b.Metadata(key, data));
  }
  return b.Model({b.Chain({b.Tensor("t0"), b.Tensor("t1"), b.Tensor("t2"),
                           b.Tensor("t3"), b.Tensor("t4")})},
                 {{kModelMetadata, b.List(entries)}});
}

std::string MemoryPlan(const std::vector<int32_t>& offsets) {
  std::vector<int32_t> words = {1, 0, static_cast<int32_t>(offsets.size())};
  words.insert(words.end(), offsets.begin(), offsets.end());
  return {reinterpret_cast<const char*>(words.data()),
          words.size() * sizeof(int32_t)};
}

std::map<std::string, std::string> TfliteCases() {
  ZipStyle zip64;
  zip64.zip64 = true;
  return {
      {"if", IfModel()},
      {"shared_table", SharedTableModel()},
      {"shared_subgraph", SharedSubgraphModel()},
      {"no_name_field", NoNameFieldModel(7)},
      {"outside_data", OutsideDataModel()},
      {"planned",
       DoublingsWith(
           {{"OfflineMemoryAllocation", MemoryPlan({0, 16, 0, 16, 0})},
            {"model_control_dependencies", "\1\1\1\4\6"}})},
      {"sparse", SparseModel()},
      {"stateful", StatefulModel()},
      {"unknown_fields", UnknownFieldsModel()},
      {"zip", WithZip(NoNameFieldModel(), {{"labels.txt", "cat"}, {"b", "c"}})},
      {"zip64",
       WithZip(OutsideDataModel(nullptr), {{"labels.txt", "cat"}}, zip64)}};
}

}  // namespace namekeep
