#ifndef NAMEKEEP_IR_CORE_MODULE_SURGERY_H_
#define NAMEKEEP_IR_CORE_MODULE_SURGERY_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Edits that only this project's passes make.
class ModuleSurgery {
 public:
  // These respell symbols. The caller tells the writer, through EditText.
  static void SetKind(Module& module, NodeId node, std::string_view kind) {
    module.nodes_[node].kind = module.symbols_.Intern(kind);
  }
  static void RespellDialects(Module& module, const Respelling& respelling) {
    for (auto& [root, dialects] : module.dialects_) {
      for (DialectVersion& each : dialects) {
        each.dialect =
            std::string(respelling.Of(Symbol::kDialect, each.dialect));
      }
    }
  }
  static void SetSpelling(Module& module, TypeId type, std::string spelling) {
    module.type_ids_.erase(module.types_[type]);
    module.types_[type].spelling = std::move(spelling);
    module.type_ids_.try_emplace(module.types_[type], type);
  }
  // For a string or a TextAttribute.
  static void SetText(Module& module, AttributeId id, std::string_view text) {
    AttributeValue& value = module.attributes_[id].value;
    text = module.arena_.Keep(text);
    value = std::holds_alternative<TextAttribute>(value)
                ? AttributeValue(TextAttribute{text})
                : text;
  }

  // For a use that only describes its value.
  static void DropUse(Module& module, UseId use) { module.DropUse(use); }

  // Each puts the items at the `first` positions first, in that order.
  static void OrderInputs(Module& module, GraphId graph,
                          absl::Span<const size_t> first);
  static void OrderOutputs(Module& module, GraphId graph,
                           absl::Span<const size_t> first);

  // Appends the values, which are of that graph, to its inputs, without data.
  // Each result leaves its slot to a new value of its type, with no name.
  static void MakeInputs(Module& module, GraphId graph,
                         absl::Span<const ValueId> values);

  // Drops all of a graph's outputs.
  static void ClearOutputs(Module& module, GraphId graph);

  // For a signature's input or output.
  static void EraseSignatureEnd(Module& module, SignatureId end);

  // Erases functions and training graphs.
  static void EraseGraphs(Module& module, absl::Span<const GraphId> graphs);

  // Moves the nodes, constants and declarations of a region that takes no
  // inputs out, to before its owner. The region keeps only its outputs.
  static void HoistRegion(Module& module, GraphId region);

  // For a pass that has undone all its edits since the module had `revision`
  // and `structure_revision`.
  static void Rewind(Module& module, uint64_t revision,
                     uint64_t structure_revision) {
    module.revision_ = revision;
    module.label_edits_ = revision - structure_revision;
  }

  // The rest are for a lowering, in which a value keeps its id, and so its
  // name, its uses and its place in a name map, while what defines it changes.

  // For that many times its nodes, values and uses. Room that stays untouched
  // costs nothing, and growing would cost a copy.
  static void MakeRoom(Module& module, size_t times);

  // Both must be results in one graph. Each takes the other's place.
  static void SwapResults(Module& module, ValueId a, ValueId b);

  // Each value that has an heir hands it all that it is and has, and is erased.
  // An heir must be an erased value, and what it succeeds must not be tied.
  static void Revive(Module& module, const IdVector<ValueId, ValueId>& heirs);

  // Appends operands, and results that have no names.
  static void Extend(Module& module, NodeId node,
                     absl::Span<const ValueId> operands, size_t result_count);

  // Each initializer that is no input becomes the result of a node of `kind`,
  // at the start of the graph, with the data in the attribute "value".
  static void InitializersToNodes(Module& module, GraphId graph,
                                  std::string_view kind);

  // The opposite, for one node with one result.
  static void NodeToInitializer(Module& module, NodeId node, TensorId data);

  // Gives data to those of the graph's scratch values for which `data_of` has
  // some.
  static void ScratchToInitializers(
      Module& module, GraphId graph,
      absl::FunctionRef<TensorId(ValueId)> data_of);

  // Lets a node pass through to another dialect.
  static void ChangeKind(Module& module, NodeId node, std::string_view kind) {
    SetKind(module, node, kind);
    ++module.revision_;
  }

  // Makes `root` the main graph, and erases every other.
  static void KeepOnlyRoot(Module& module, GraphId root);

  // Erases the others, with their inputs and outputs.
  static void KeepOnlySignatures(
      Module& module, absl::FunctionRef<bool(SignatureId key)> keeps);
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_CORE_MODULE_SURGERY_H_
