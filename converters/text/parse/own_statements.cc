#include "namekeep/converters/text/parse/own_statements.h"

#include <algorithm>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/text/parse/value_scope.h"
#include "namekeep/converters/text/syntax.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::text_format {
namespace {

// Null unless the attribute in that place has that name and type.
template <typename T>
const T* AttributeAt(const Statement& statement, size_t place,
                     std::string_view name) {
  if (place >= statement.attributes.size() ||
      statement.attributes[place].name != name) {
    return nullptr;
  }
  return std::get_if<T>(&statement.attributes[place].value);
}

bool IsOwnValue(const Mention& mention, GraphId graph, const Module& module) {
  return mention.value.valid() && module.graph(mention.value) == graph;
}

absl::Status WrongForm(std::string_view form) {
  return absl::InvalidArgumentError(
      absl::StrCat("this statement must have the form: ", form));
}

absl::StatusOr<ValueId> AddValue(const Statement& statement, GraphId graph,
                                 Module& module) {
  const bool has_data = statement.kind == kInitializerKind;
  const auto* data = AttributeAt<TensorId>(statement, 0, "value");
  const NameId name = statement.results.size() == 1
                          ? statement.results[0].name.Intern()
                          : NameId();
  if (!name.valid() || !statement.operands.empty() ||
      statement.attributes.size() != (has_data ? 1 : 0) ||
      (has_data && data == nullptr)) {
    return WrongForm(absl::StrCat("%x = ", statement.kind,
                                  has_data ? "[value=tensor(...)]()" : "()"));
  }
  ValueId value;
  if (has_data) {
    value = module.AddInitializer(graph, "", *data);
  } else if (statement.kind != kUndefinedKind) {
    value = statement.kind == kVariableKind
                ? module.AddVariable(graph, "", TypeId())
                : module.AddScratch(graph, "", TypeId());
  } else if (module.root_graph(graph) == graph) {
    value = module.AddUndefinedValue(graph, NameId());
  } else {
    return absl::InvalidArgumentError(
        "an undefined value cannot stand in a block");
  }
  module.SetName(value, name);
  if (statement.results[0].type.valid()) {
    module.SetType(value, statement.results[0].type);
  }
  return value;
}

absl::Status AddDefault(const Statement& statement, GraphId graph,
                        Module& module) {
  const auto* data = AttributeAt<TensorId>(statement, 0, "value");
  if (data == nullptr || statement.attributes.size() != 1 ||
      !statement.results.empty() || statement.operands.size() != 1 ||
      !IsOwnValue(statement.operands[0], graph, module) ||
      module.kind(statement.operands[0].value) != ValueKind::kInput) {
    return WrongForm(absl::StrCat(kDefaultKind, "[value=tensor(...)](%INPUT)"));
  }
  return module.SetData(statement.operands[0].value, *data);
}

absl::Status AddSignature(const Statement& statement, GraphId graph,
                          Module& module) {
  const auto* key = AttributeAt<std::string_view>(statement, 0, "key");
  const auto* inputs =
      AttributeAt<std::vector<std::string_view>>(statement, 1, "inputs");
  const auto* outputs =
      AttributeAt<std::vector<std::string_view>>(statement, 2, "outputs");
  const auto is_own = [&](const Mention& mention) {
    return IsOwnValue(mention, graph, module);
  };
  if (key == nullptr || inputs == nullptr || outputs == nullptr ||
      statement.attributes.size() != 3 || !statement.results.empty() ||
      inputs->size() + outputs->size() != statement.operands.size() ||
      module.root_graph(graph) != graph ||
      !std::all_of(statement.operands.begin(), statement.operands.end(),
                   is_own)) {
    return WrongForm(absl::StrCat(
        kSignatureKind,
        R"([key="k", inputs=["x"], outputs=["y"]](%a, %b), outside blocks)"));
  }
  const SignatureId signature = module.AddSignature(graph, *key);
  const Mention* next = statement.operands.data();
  for (const std::string_view name : *inputs) {
    module.AddSignatureInput(signature, name, (next++)->value);
  }
  for (const std::string_view name : *outputs) {
    module.AddSignatureOutput(signature, name, (next++)->value);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ValueId> RunOwnStatement(const Statement& statement,
                                        GraphId graph, Module& module) {
  for (const std::string_view kind :
       {kInitializerKind, kVariableKind, kScratchKind, kUndefinedKind}) {
    if (statement.kind == kind) return AddValue(statement, graph, module);
  }
  if (statement.kind != kDefaultKind && statement.kind != kSignatureKind) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quote(statement.kind),
                     " is not known; the text may be a newer namekeep's"));
  }
  NK_RETURN_IF_ERROR(statement.kind == kDefaultKind
                         ? AddDefault(statement, graph, module)
                         : AddSignature(statement, graph, module));
  return ValueId();
}

}  // namespace namekeep::text_format
