#ifndef NAMEKEEP_IR_CORE_MODULE_SURGERY_H_
#define NAMEKEEP_IR_CORE_MODULE_SURGERY_H_

#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Edits that go past a module's count of revisions, so that a writer can still
// copy the source.
class ModuleSurgery {
 public:
  // These respell symbols. The caller tells the writer, through EditText.
  static void SetKind(Module& module, NodeId node, std::string_view kind) {
    module.nodes_[node].kind = module.InternKind(kind);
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

  // For a pass that has undone all its edits since the module had `revision`
  // and `structure_revision`.
  static void Rewind(Module& module, uint64_t revision,
                     uint64_t structure_revision) {
    module.revision_ = revision;
    module.label_edits_ = revision - structure_revision;
  }
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_CORE_MODULE_SURGERY_H_
