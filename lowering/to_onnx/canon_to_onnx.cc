#include "namekeep/lowering/canon_to_onnx.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/driver/conversion.h"
#include "namekeep/lowering/driver/derived_names.h"
#include "namekeep/lowering/to_onnx/canon_node.h"
#include "namekeep/lowering/to_onnx/int8_moves.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

absl::Status CheckIsOneCanonGraph(const Module& module) {
  const GraphId graph = module.main_graph();
  if (module.root_graphs().size() > 1 || !module.companions(graph).empty()) {
    return absl::FailedPreconditionError(
        "an ONNX model is one graph; the pass `keep-entry` chooses it");
  }
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterNode &&
        module.dialect(step.node) != "canon") {
      return absl::FailedPreconditionError(
          absl::StrCat(Locator(module).Describe(step.node),
                       ": it is not of the canon:: dialect; run tfl-to-nn and "
                       "nn-to-canon first"));
    }
  }
  return lowering::CheckInterfaceIsNamed(module, graph);
}

// Earlier opsets have the same in arithmetic, which no runtime fuses.
bool HasWideQuantization(const Module& module, NodeId node) {
  if (module.op(node) != "Quantize" && module.op(node) != "Dequantize") {
    return false;
  }
  lowering::NodeView view(module, node);
  const Type type = dialects::QuantizedType(view);
  return view.ok() &&
         (ElementBits(type.element) == 16 || type.quantization->has_blocks());
}

bool TransposesActivations(const Module& module, NodeId node) {
  if (module.op(node) != "TensorTranspose" ||
      module.results(node).size() != 1 || !module.results(node)[0].valid()) {
    return false;
  }
  for (const UseId use : module.uses(module.results(node)[0])) {
    if (!module.user(use).valid() ||
        module.op(module.user(use)) != "FilterEncode") {
      return true;
    }
  }
  return false;
}

lowering::OnnxTarget TargetFor(const Module& module,
                               std::optional<size_t> opset) {
  lowering::OnnxTarget target;
  target.opset = kLoweredOnnxOpset;
  for (const WalkStep& step : Walk(module)) {
    if (step.event != WalkStep::kEnterNode) continue;
    target.opset =
        std::max({target.opset, lowering::FirstOpsetFor(module, step.node),
                  HasWideQuantization(module, step.node)
                      ? lowering::kWideQuantizationOpset
                      : 0});
    target.has_own_transposes |= TransposesActivations(module, step.node);
  }
  if (opset.has_value()) target.opset = static_cast<int64_t>(*opset);
  return target;
}

absl::Status CheckNamesAreUnique(const Module& module) {
  IdVector<NameId, bool> is_taken(module.names().size());
  absl::Status status;
  ForEachDefinition(module, module.main_graph(), [&](ValueId value) {
    const NameId name = module.name_id(value);
    if (!name.valid() || !status.ok()) return;
    if (is_taken[name]) {
      status = absl::FailedPreconditionError(absl::StrCat(
          Locator(module).Describe(value), ": another tensor is called ",
          Quote(module.name(value)), " too; run the name fix first"));
    }
    is_taken[name] = true;
  });
  return status;
}

void DropSignatures(Module& module, PassResult& result) {
  for (const SignatureId id : module.signatures()) {
    if (!module.value(id).valid() ||
        module.name(id) == module.name(module.value(id))) {
      continue;
    }
    Diagnostic note = internal::NotKept(absl::StrCat(
        "ONNX has no signatures, so ", Quote(module.name(id)),
        " goes by its tensor's name, ", Quote(module.name(module.value(id)))));
    note.severity = Severity::kNote;
    note.SetAdvice(CiteOption("from-signature") +
                   " uses the signature's names");
    result.diagnostics.push_back(std::move(note));
    break;
  }
  module.KeepOnlySignatures([](SignatureId /*key*/) { return false; });
}

absl::Status DropUnusedStorage(Module& module,
                               const std::vector<GraphId>& graphs,
                               PassResult& result) {
  std::vector<ValueId> storage;
  for (const GraphId graph : graphs) {
    storage.insert(storage.end(), module.storage(graph).begin(),
                   module.storage(graph).end());
    for (const UseId use : module.references(graph)) {
      if (module.kind(use) == UseKind::kParameter) {
        module.EraseReference(use);
      }
    }
  }
  if (storage.empty()) return absl::OkStatus();
  result.diagnostics.push_back(internal::NotKept(absl::StrCat(
      "ONNX has no place for ",
      internal::Plural(storage.size(), "unused tensor"),
      " without data, such as ", Quote(module.name(storage.front())))));
  return module.EraseValues(storage);
}

// Adds the copies that onnxruntime needs. A region's outputs must be results of
// its own, each a different one. And it warns of a constant that nothing reads,
// as is one that became an attribute, whose name is still to be kept.
void AddCopies(Module& module, GraphId graph) {
  const auto copy = [&](ValueId value) {
    return NodeBuilder(module, graph, NodeId(), "onnx::")
        .Add("Identity", {value}, {}, module.type(value));
  };
  absl::flat_hash_set<ValueId> returned;
  for (size_t i = 0;
       graph != module.main_graph() && i < module.output_uses(graph).size();
       ++i) {
    const UseId output = module.output_uses(graph)[i];
    const ValueId value = module.value(output);
    if (module.graph(value) != graph || !module.producer(value).valid() ||
        module.op(module.producer(value)) == "Constant" ||
        !returned.insert(value).second) {
      module.SetUse(output, copy(value));
    }
  }
  for (const NodeId node : module.nodes(graph)) {
    if (module.op(node) == "Constant" &&
        module.uses(module.results(node)[0]).empty()) {
      copy(module.results(node)[0]);
    }
  }
}

void NameNodesAndMakeInitializers(Module& module, GraphId graph) {
  for (const NodeId node : module.nodes(graph)) {
    if (module.op(node) == "Constant") {
      module.MakeInitializer(
          module.results(node)[0],
          std::get<TensorId>(*module.FindAttribute(node, "value")));
      module.EraseNode(node).IgnoreError();
      continue;
    }
    module.SetName(node, module.name_id(module.results(node)[0]));
    for (const GraphId region : module.regions(node)) {
      if (!module.name_id(region).valid()) {
        module.SetName(region, module.label(region));
      }
    }
  }
}

}  // namespace

absl::StatusOr<PassResult> CanonToOnnxPass::Run(Module& module) {
  if (opset_.has_value() &&
      (*opset_ < kFirstOnnxOpset || *opset_ > kLastOnnxOpset)) {
    return InvalidArgument(CiteOption("opset"), " must be from ",
                           kFirstOnnxOpset, " to ", kLastOnnxOpset);
  }
  const GraphId main = module.main_graph();
  NK_RETURN_IF_ERROR(CheckIsOneCanonGraph(module));
  lowering::OnnxTarget target = TargetFor(module, opset_);
  lowering::StepwiseInference inference(module);
  for (const NodeId node : module.nodes(main)) {
    if (module.op(node) == "Push") module.EraseNode(node).IgnoreError();
  }
  NK_RETURN_IF_ERROR(lowering::Convert(
      module, main,
      {"onnx::Identity", [](lowering::NodeView& /*old*/) {},
       [&](lowering::NodeView& old) {
         return LowerCanonNode(module, old, target, inference);
       }}));
  std::vector<GraphId> graphs;
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterGraph) graphs.push_back(step.graph);
  }
  PassResult result;
  result.changed = true;
  result.changes_interface = !module.signatures().empty();
  DropSignatures(module, result);
  NK_RETURN_IF_ERROR(DropUnusedStorage(module, graphs, result));
  NK_RETURN_IF_ERROR(CheckNamesAreUnique(module));
  for (const GraphId graph : graphs) {
    AddCopies(module, graph);
    if (target.opset >= lowering::kWideQuantizationOpset) {
      lowering::ShieldInt8Moves(module, graph);
    }
  }
  lowering::NameIntermediates(
      module, [](ValueId /*value*/) { return true; }, "unused");
  for (const GraphId graph : graphs) {
    NameNodesAndMakeInitializers(module, graph);
  }
  if (!module.name_id(main).valid()) {
    module.SetName(main, "main");
    result.renames.push_back({Holder(main), NameId(), module.name_id(main)});
  }
  module.SetRules(onnx_format::OnnxRules());
  module.SetDialects(main, {{"onnx", target.opset}});
  return result;
}

}  // namespace namekeep
