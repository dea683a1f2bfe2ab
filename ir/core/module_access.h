#ifndef NAMEKEEP_IR_CORE_MODULE_ACCESS_H_
#define NAMEKEEP_IR_CORE_MODULE_ACCESS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The parts of a module that are for this project's converters and passes, and
// are no promise to anyone else.
class ModuleAccess {
 public:
  static const Conventions& conventions(const Module& module) {
    return module.conventions_;
  }
  static void SetConventions(Module& module, Conventions conventions) {
    module.conventions_ = std::move(conventions);
  }

  // Null for a module that was built by hand.
  static const Source* source(const Module& module) {
    return module.source_.get();
  }
  // From here on, text and data that lie in `source` are not copied.
  static void Adopt(Module& module, std::shared_ptr<const Source> source,
                    const Capacity& capacity) {
    module.Adopt(std::move(source), capacity);
  }

  // Grows with every edit other than of a name, a pin or what is stripped.
  static uint64_t structure_revision(const Module& module) {
    return module.revision_ - module.label_edits_;
  }

  static const TextEdits& text_edits(const Module& module) {
    return module.text_edits_;
  }
  // Counts as an edit that leaves the structure alone.
  static TextEdits& EditText(Module& module) {
    ++module.revision_;
    ++module.label_edits_;
    return module.text_edits_;
  }

  // These respell symbols. The caller tells the writer, through EditText.
  static void SetKind(Module& module, NodeId node, std::string_view kind) {
    module.nodes_[node].kind = module.symbols_.Intern(kind);
  }
  static void SetFunctionLabel(Module& module, GraphId function,
                               std::string_view kind,
                               std::string_view overload) {
    GraphRecord& record = module.graphs_[function];
    record.label = module.symbols_.Intern(
        std::string(kind).append(overload.empty() ? "" : ":").append(overload));
    record.overload_bytes = static_cast<uint32_t>(overload.size());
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

  static IdRange<TypeId> type_ids(const Module& module) {
    return module.types_.ids();
  }

  // The two parts of a function's label: the kind of its calls, and its
  // overload.
  static std::pair<std::string_view, std::string_view> FunctionLabel(
      const Module& module, GraphId function) {
    const std::string_view label = module.label(function);
    const size_t size = module.graphs_[function].overload_bytes;
    return {label.substr(0, label.size() - (size > 0 ? size + 1 : 0)),
            label.substr(label.size() - size)};
  }

  // Replaces the operator sets of the main graph or of a function.
  static void SetDialects(Module& module, GraphId root,
                          std::vector<DialectVersion> dialects) {
    module.dialects_[root] = std::move(dialects);
    ++module.revision_;
  }

  // Whether the graph's owner finds its inputs and outputs by their names.
  static bool HasPinnedInterface(const Module& module, GraphId graph) {
    return module.graphs_[graph].pinned_interface;
  }
  static void PinInterface(Module& module, GraphId graph) {
    module.graphs_[graph].pinned_interface = true;
  }

  // Whether a runtime reads a meaning into the graph's own name.
  static bool HasPinnedName(const Module& module, GraphId graph) {
    return module.graphs_[graph].pinned_name;
  }
  static void PinName(Module& module, GraphId graph) {
    module.graphs_[graph].pinned_name = true;
  }

  static bool HasPinnedName(const Module& module, NodeId node) {
    return module.pinned_nodes_.GetOrDefault(node);
  }
  static void PinName(Module& module, NodeId node) {
    module.pinned_nodes_.Grow(node) = true;
  }

  // For a use that only describes its value.
  static void DropUse(Module& module, UseId use) { module.DropUse(use); }

  // For a reader that learns these only after it has added the graph.
  static void Relabel(Module& module, GraphId graph, GraphRole role,
                      std::string_view label, std::optional<int> list_index) {
    GraphRecord& record = module.graphs_[graph];
    record.role = role;
    record.label = module.symbols_.Intern(label);
    record.list_index = list_index.value_or(-1);
  }

  // An input that the file does not list, but only reads.
  static bool IsUndeclared(const Module& module, ValueId input) {
    return module.values_[input].undeclared;
  }
  static void SetUndeclared(Module& module, ValueId input) {
    module.values_[input].undeclared = true;
  }

  // The setters copy the text.
  static std::string_view Note(const Module& module, NodeId node,
                               NodeNote kind) {
    return module.node_notes_[static_cast<size_t>(kind)].GetOrDefault(node);
  }
  static void SetNote(Module& module, NodeId node, NodeNote kind,
                      std::string_view text) {
    module.node_notes_[static_cast<size_t>(kind)].Grow(node) =
        module.arena_.Keep(text);
  }
  // As NodeNote::kForeignFields, of a NetDef.
  static std::string_view ForeignFields(const Module& module, GraphId graph) {
    return module.foreign_fields_.GetOrDefault(graph);
  }
  static void SetForeignFields(Module& module, GraphId graph,
                               std::string_view fields) {
    module.foreign_fields_.Grow(graph) = module.arena_.Keep(fields);
  }

  // Whether any node, erased ones too, has had that kind.
  static bool HasHadKind(const Module& module, std::string_view kind) {
    return module.symbols_.Find(kind).valid();
  }

  // For a reader that binds operands later, and meets each kind many times.
  static NameId InternKind(Module& module, std::string_view kind) {
    return module.symbols_.Intern(kind);
  }
  static NodeId AddUnboundNode(Module& module, GraphId graph, NameId kind,
                               size_t operand_count, size_t result_count) {
    return module.NewBareNode(graph, NodeId(), kind, operand_count,
                              result_count);
  }
  // As SetUse, for a use that has no value yet.
  static void Bind(Module& module, UseId use, ValueId value) {
    module.Retarget(use, value);
  }

  // Adds a use that is neither an operand nor an output, with no value yet.
  static UseId AddReference(Module& module, GraphId graph, UseKind kind) {
    const UseId use = module.NewUse(kind, graph.index(), ValueId());
    module.graphs_[graph].references.push_back(use);
    return use;
  }
  static UseId AddReference(Module& module, NodeId node, UseKind kind) {
    const UseId use = module.NewUse(kind, node.index(), ValueId());
    module.MutableExtras(node).references.push_back(use);
    return use;
  }

  static ValueId AddUndefinedValue(Module& module, GraphId root, NameId name) {
    return module.NewValue(ValueKind::kUndefined, root, name);
  }

  // Unlike SetAttribute, keeps other attributes of the same name.
  static AttributeId AppendAttribute(Module& module, NodeId node,
                                     std::string_view name,
                                     AttributeValue value) {
    return module.AppendAttribute(node, name, std::move(value));
  }
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_CORE_MODULE_ACCESS_H_
