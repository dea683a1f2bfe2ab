// The functions of ModelWriter for graphs and declarations.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/function_types.h"
#include "namekeep/converters/onnx/write/model_writer.h"
#include "namekeep/ir/core/type_conflicts.h"

namespace namekeep::onnx_format {
namespace {

size_t CountNodes(const Module& module, GraphId graph) {
  size_t count = 0;
  for ([[maybe_unused]] const NodeId node : module.nodes(graph)) ++count;
  return count;
}

}  // namespace

void ModelWriter::FindUndeclaredTypes() {
  for (const ValueId value : module_.value_ids()) {
    const TypeId type = module_.type(value);
    if (!type.valid() || type == source_.value_types.GetOrDefault(value) ||
        module_.kind(value) != ValueKind::kResult) {
      continue;
    }
    const GraphId graph = module_.graph(value);
    bool declared = false;
    for (const UseId use : module_.uses(value)) {
      const bool typed_output = module_.kind(use) == UseKind::kOutput &&
                                module_.role(graph) != GraphRole::kFunction;
      declared |=
          (typed_output || module_.kind(use) == UseKind::kDeclaration) &&
          module_.graph(use) == graph;
    }
    if (!declared) undeclared_[graph].push_back(value);
  }
}

void ModelWriter::EmitGraph(GraphId graph, uint32_t tag, const Field* place,
                            Part part) {
  const Message source = source_.graphs.contains(graph)
                             ? Message{source_.graphs[graph], part}
                             : Message();
  out_.Message(tag, place, [&] {
    if (module_.role(graph) == GraphRole::kFunction) {
      EmitFunctionFields(graph, source);
    } else {
      EmitGraphFields(graph, source);
    }
  });
}

void ModelWriter::EmitGraphFields(GraphId graph, Message source) {
  using G = GraphProto;
  std::vector<ValueId> dense;
  std::vector<ValueId> sparse;
  for (const ValueId value : module_.initializers(graph)) {
    (module_.tensor(module_.data(value)).sparse_values.valid() ? sparse : dense)
        .push_back(value);
  }
  const auto inputs = module_.inputs(graph);
  const auto outputs = module_.output_uses(graph);
  const std::vector<ValueInfo> infos = ValueInfos(graph);
  Field run;
  if (only_names_changed_ && source_.node_runs.GetOrDefault(graph).size > 0) {
    run.tag = G::kNode;
    run.whole = source_.At(source_.node_runs[graph]);
    source.run = &run;
  }
  const size_t node_count =
      source.run != nullptr ? 1 : CountNodes(module_, graph);
  auto node = module_.nodes(graph).begin();
  size_t position = 0;
  const auto emit_node = [&](size_t i, const Field* place) {
    if (source.run != nullptr) return EmitNodeRun(graph, run.whole);
    for (; position < i; ++position) ++node;
    EmitNode(*node, G::kNode, place);
  };
  const auto emit_dense = [&](size_t i, const Field* place) {
    EmitTensor(module_.data(dense[i]), module_.name(dense[i]), G::kInitializer,
               place);
  };
  const auto emit_sparse = [&](size_t i, const Field* place) {
    EmitTensor(module_.data(sparse[i]), module_.name(sparse[i]),
               G::kSparseInitializer, place);
  };
  const auto emit_input = [&](size_t i, const Field* place) {
    EmitValueInfo(InfoOf(inputs[i]), G::kInput, place);
  };
  const auto emit_output = [&](size_t i, const Field* place) {
    EmitValueInfo(InfoOf(outputs[i]), G::kOutput, place);
  };
  const auto emit_info = [&](size_t i, const Field* place) {
    EmitValueInfo(infos[i], G::kValueInfo, place);
  };
  Rewrite(
      source,
      {
          FieldPlan::List(G::kNode, node_count, emit_node),
          FieldPlan::Text(G::kName, module_.name(graph)),
          FieldPlan::List(G::kInitializer, dense.size(), emit_dense),
          FieldPlan::List(G::kInput, inputs.size(), emit_input),
          FieldPlan::List(G::kOutput, outputs.size(), emit_output),
          FieldPlan::List(G::kValueInfo, infos.size(), emit_info),
          FieldPlan::List(G::kSparseInitializer, sparse.size(), emit_sparse),
      });
}

void ModelWriter::EmitFunctionFields(GraphId function, Message source) {
  using F = FunctionProto;
  const auto inputs = module_.inputs(function);
  const std::vector<ValueId> outputs = module_.outputs(function);
  const auto dialects = module_.dialects(function);
  const std::vector<ValueInfo> infos = ValueInfos(function);
  auto node = module_.nodes(function).begin();

  const auto emit_input = [&](size_t i, const Field* place) {
    out_.Bytes(F::kInput, module_.name(inputs[i]), place);
  };
  const auto emit_output = [&](size_t i, const Field* place) {
    out_.Bytes(F::kOutput, NameOrEmpty(outputs[i]), place);
  };
  const auto emit_node = [&](size_t, const Field* place) {
    EmitNode(*node, F::kNode, place);
    ++node;
  };
  const auto emit_opset = [&](size_t i, const Field*) {
    EmitOpset(F::kOpsetImport, dialects[i]);
  };
  const auto emit_info = [&](size_t i, const Field* place) {
    EmitValueInfo(infos[i], F::kValueInfo, place);
  };
  Rewrite(
      source,
      {
          FieldPlan::List(F::kInput, inputs.size(), emit_input),
          FieldPlan::List(F::kOutput, outputs.size(), emit_output),
          FieldPlan::List(F::kNode, CountNodes(module_, function), emit_node),
          FieldPlan::ListIf(DialectsChanged(function), F::kOpsetImport,
                            dialects.size(), emit_opset),
          FieldPlan::List(F::kValueInfo, infos.size(), emit_info),
      });
}

ModelWriter::ValueInfo ModelWriter::InfoOf(UseId use) const {
  const uint32_t number = source_.declaration_numbers.GetOrDefault(use);
  return {module_.value(use),
          number != 0 ? &source_.declarations[number - 1] : nullptr};
}

ModelWriter::ValueInfo ModelWriter::InfoOf(ValueId input) const {
  const auto found = source_.input_declarations.find(input);
  return {input,
          found != source_.input_declarations.end() ? &found->second : nullptr};
}

std::vector<ModelWriter::ValueInfo> ModelWriter::ValueInfos(
    GraphId graph) const {
  std::vector<ValueInfo> infos;
  const auto add_those_of = [&](GraphId owner, bool are_qualified) {
    for (const UseId use : module_.references(owner)) {
      if (module_.kind(use) == UseKind::kDeclaration &&
          InfoOf(use).is_qualified() == are_qualified) {
        infos.push_back(InfoOf(use));
      }
    }
  };
  add_those_of(graph, /*are_qualified=*/false);
  if (graph == module_.main_graph() && !source_.qualified_texts.empty()) {
    for (const GraphId root : module_.root_graphs()) {
      add_those_of(root, /*are_qualified=*/true);
    }
    // Into the file's order, with the new ones last.
    std::stable_sort(infos.begin(), infos.end(),
                     [](const ValueInfo& a, const ValueInfo& b) {
                       return a.as_read != nullptr &&
                              (b.as_read == nullptr || a.as_read < b.as_read);
                     });
  }
  if (const auto found = undeclared_.find(graph); found != undeclared_.end()) {
    for (const ValueId value : found->second) infos.push_back({value, nullptr});
  }
  return infos;
}

// The file's own type may say more than the IR's, so it stays unless the value
// was given another, or is now a value that cannot have it.
bool ModelWriter::NeedsNewType(const ValueInfo& info) const {
  const TypeId type = info.value.valid() ? module_.type(info.value) : TypeId();
  if (!type.valid()) return false;
  if (info.as_read == nullptr) return true;
  if (type == info.as_read->type) return false;
  return type != source_.value_types.GetOrDefault(info.value) ||
         (info.value != info.as_read->value &&
          internal::Contradict(module_, type, info.as_read->type));
}

void ModelWriter::EmitValueInfo(const ValueInfo& info, uint32_t tag,
                                const Field* place) {
  const auto emit_type = [&](size_t, const Field* old) {
    const TypeId type = module_.type(info.value);
    if (info.as_read == nullptr ||
        !EmitWithNewDims(type, info.as_read->type, old)) {
      EmitType(type, ValueInfoProto::kType);
    }
  };
  const std::string_view source =
      source_.At(info.as_read != nullptr ? info.as_read->extent : Extent());
  const std::string qualified =
      info.is_qualified() ? QualifiedName(module_, info.value) : "";
  out_.Message(tag, place, [&] {
    Rewrite({{&source, 1}},
            {FieldPlan::Text(
                 ValueInfoProto::kName,
                 info.is_qualified() ? qualified : NameOrEmpty(info.value)),
             FieldPlan::ListIf(NeedsNewType(info), ValueInfoProto::kType, 1,
                               emit_type)});
  });
}

}  // namespace namekeep::onnx_format
