#include "namekeep/lowering/canon_to_onnx.h"

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/rewriting.h"
#include "namekeep/lowering/to_onnx/implicit_steps.h"
#include "namekeep/lowering/to_onnx/onnx_operators.h"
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
  for (const NodeId node : module.nodes(graph)) {
    if (module.dialect(node) != "canon") {
      return absl::FailedPreconditionError(
          absl::StrCat(Locator(module).Describe(node),
                       ": it is not of the canon:: dialect; run tfl-to-nn and "
                       "nn-to-canon first"));
    }
  }
  return lowering::CheckInterfaceIsNamed(module, graph);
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
    note.advice = CiteOption("from-signature") + " uses the signature's names";
    result.diagnostics.push_back(std::move(note));
    break;
  }
  internal::ModuleSurgery::KeepOnlySignatures(
      module, [](SignatureId /*key*/) { return false; });
}

absl::Status DropUnusedStorage(Module& module, PassResult& result) {
  const absl::Span<const ValueId> storage = module.storage(module.main_graph());
  if (storage.empty()) return absl::OkStatus();
  result.diagnostics.push_back(internal::NotKept(absl::StrCat(
      "ONNX has no place for ",
      internal::Plural(storage.size(), "unused tensor"),
      " without data, such as ", Quote(module.name(storage.front())))));
  return module.EraseValues(storage);
}

void NameNodesAndMakeInitializers(Module& module) {
  for (const NodeId node : module.nodes(module.main_graph())) {
    if (module.kind(node) == "onnx::Constant") {
      internal::ModuleSurgery::NodeToInitializer(
          module, node,
          std::get<TensorId>(*module.FindAttribute(node, "value")));
    } else {
      module.SetName(node, module.name_id(module.results(node)[0]));
    }
  }
}

}  // namespace

absl::StatusOr<PassResult> CanonToOnnxPass::Run(Module& module) {
  const GraphId graph = module.main_graph();
  NK_RETURN_IF_ERROR(CheckIsOneCanonGraph(module));
  PassResult result;
  result.changed = true;
  lowering::RemoveImplicitCanonSteps(module, graph);
  NK_RETURN_IF_ERROR(
      lowering::LowerNodes(module, graph, "onnx", [&](lowering::NodeView& old) {
        return lowering::LowerCanonNode(module, old);
      }));
  DropSignatures(module, result);
  NK_RETURN_IF_ERROR(DropUnusedStorage(module, result));
  NK_RETURN_IF_ERROR(CheckNamesAreUnique(module));
  lowering::RemoveImplicitOnnxSteps(module, graph);
  lowering::NameIntermediates(module, 0, "unused");
  NameNodesAndMakeInitializers(module);
  if (!module.name_id(graph).valid()) {
    module.SetName(graph, "main");
    result.renames.push_back({Holder(graph), NameId(), module.name_id(graph)});
  }
  module.SetRules(onnx_format::OnnxRules());
  module.SetDialects(graph, {{"onnx", kLoweredOnnxOpset}});
  return result;
}

}  // namespace namekeep
