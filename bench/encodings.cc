#include "namekeep/bench/encodings.h"

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/ir/ids.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/encode.h"
#include "namekeep/tests/support/tflite_bytes.h"

namespace namekeep::bench {
namespace {

using tflite_bytes::Ref;

class TfliteEncoder {
 public:
  explicit TfliteEncoder(const Module& module)
      : module_(module), numbers_(module.value_ids().size()) {
    // Each call adds a code, and all operators are to share these two.
    out_.Operator(tflite_bytes::kAdd, {}, {});
    out_.Operator(tflite_bytes::kIf, {}, {});
  }

  std::string Encode() && {
    std::vector<Ref> subgraphs;
    for (const GraphId graph : module_.graph_ids()) {
      subgraphs.push_back(Subgraph(graph));
    }
    return out_.Model(subgraphs);
  }

 private:
  int32_t AddTensor(ValueId value) {
    tensors_.push_back(out_.Table(
        {{0, shape_},
         {tflite_bytes::kTensorName, out_.String(module_.name(value))}}));
    return static_cast<int32_t>(tensors_.size()) - 1;
  }

  Ref Subgraph(GraphId graph) {
    tensors_.clear();
    std::vector<int32_t> inputs;
    for (const ValueId input : module_.inputs(graph)) {
      inputs.push_back(numbers_[input] = AddTensor(input));
    }
    std::vector<Ref> operators;
    for (const NodeId node : module_.nodes(graph)) {
      std::vector<int32_t> operands;
      for (const ValueId operand : module_.operands(node)) {
        operands.push_back(module_.graph(operand) == graph
                               ? numbers_[operand]
                               : inputs.emplace_back(AddTensor(operand)));
      }
      const ValueId result = module_.results(node).front();
      numbers_[result] = AddTensor(result);
      operators.push_back(
          out_.Table({{0, module_.regions(node).empty() ? 0 : 1},
                      {1, out_.Ints(operands)},
                      {2, out_.Ints({numbers_[result]})}}));
    }
    return out_.Subgraph(std::string(module_.name(graph)).c_str(), tensors_,
                         inputs, {numbers_[module_.outputs(graph).front()]},
                         operators);
  }

  const Module& module_;
  tflite_bytes::Builder out_;
  Ref shape_ = out_.Ints({8, 8});
  IdVector<ValueId, int32_t> numbers_;
  std::vector<Ref> tensors_;
};

void EmitNet(const Module& module, GraphId graph, wire::Emitter& out) {
  using netdef_format::Argument;
  using netdef_format::NetDef;
  using netdef_format::OperatorDef;
  out.Bytes(NetDef::kName, module.name(graph));
  for (const NodeId node : module.nodes(graph)) {
    out.Message(NetDef::kOperator, nullptr, [&] {
      for (const ValueId operand : module.operands(node)) {
        out.Bytes(OperatorDef::kInput, module.name(operand));
      }
      out.Bytes(OperatorDef::kOutput, module.name(module.results(node)[0]));
      out.Bytes(OperatorDef::kName, module.name(node));
      out.Bytes(OperatorDef::kType, module.op(node));
      for (const GraphId region : module.regions(node)) {
        out.Message(OperatorDef::kArgument, nullptr, [&] {
          out.Bytes(Argument::kName, module.label(region) == "then_branch"
                                         ? "then_net"
                                         : "else_net");
          out.Message(Argument::kNet, nullptr,
                      [&] { EmitNet(module, region, out); });
        });
      }
    });
  }
  for (const ValueId input : module.inputs(graph)) {
    out.Bytes(NetDef::kInput, module.name(input));
  }
  out.Bytes(NetDef::kOutput, module.name(module.outputs(graph).front()));
}

std::string Spell(const Module& module, absl::Span<const ValueId> values) {
  return absl::StrJoin(values, ", ", [&](std::string* out, ValueId value) {
    absl::StrAppend(out, "%\"", module.name(value), "\"");
  });
}

void AppendNodes(const Module& module, GraphId graph, std::string& text) {
  for (const NodeId node : module.nodes(graph)) {
    const auto regions = module.regions(node);
    absl::StrAppend(&text, "  ", Spell(module, module.results(node)),
                    " : Float(8, 8, strides=[8, 1], device=cpu) = ",
                    regions.empty() ? "aten::add(" : "prim::If(",
                    Spell(module, module.operands(node)),
                    ") # model.py:", node.index() % 400, ":0\n");
    for (size_t i = 0; i < regions.size(); ++i) {
      absl::StrAppend(&text, "  block", i, "():\n");
      AppendNodes(module, regions[i], text);
      absl::StrAppend(&text, "  -> (",
                      Spell(module, module.outputs(regions[i])), ")\n");
    }
  }
}

}  // namespace

absl::StatusOr<std::string> EncodeAsTflite(const Module& module) {
  return TfliteEncoder(module).Encode();
}

absl::StatusOr<std::string> EncodeAsNetDef(const Module& module) {
  return wire::Encode(
      [&](wire::Emitter& out) { EmitNet(module, module.main_graph(), out); });
}

absl::StatusOr<std::string> EncodeAsNetDefText(const Module& module) {
  NK_ASSIGN_OR_RETURN(std::string binary, EncodeAsNetDef(module));
  NK_ASSIGN_OR_RETURN(const Module net, ReadNetDef(std::move(binary)));
  return WriteNetDefText(net);
}

absl::StatusOr<std::string> EncodeAsSafetensors(const Module& module) {
  std::string header;
  std::string data;
  const auto append_number = [](std::string& bytes, uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) {
      bytes += static_cast<char>(number >> shift);
    }
  };
  for (const ValueId value : module.value_ids()) {
    absl::StrAppend(&header, header.empty() ? "{\"" : ",\"", module.name(value),
                    R"(":{"dtype":"I64","shape":[1],"data_offsets":[)",
                    data.size(), ",", data.size() + sizeof(uint64_t), "]}");
    append_number(data, value.index());
  }
  std::string file;
  append_number(file, header.size() + 1);
  return absl::StrCat(file, header, "}", data);
}

absl::StatusOr<std::string> EncodeAsText(const Module& module) {
  const GraphId main = module.main_graph();
  std::string text =
      absl::StrCat("graph(", Spell(module, module.inputs(main)), "):\n");
  AppendNodes(module, main, text);
  absl::StrAppend(&text, "  return (", Spell(module, module.outputs(main)),
                  ")\n");
  return text;
}

}  // namespace namekeep::bench
