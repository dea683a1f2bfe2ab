#include "namekeep/passes/rewriter.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/passes/rewriting/rewriting.h"
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {

const Module& Rewriter::module() const { return rewriting_.module(); }

ValueRef Rewriter::Add(std::string_view kind,
                       absl::Span<const ValueRef> operands,
                       Attributes attributes) {
  return AddNode(kind, operands, std::move(attributes), 1).result();
}

NodeRef Rewriter::AddNode(std::string_view kind,
                          absl::Span<const ValueRef> operands,
                          Attributes attributes, size_t result_count) {
  rewriting_.attempt().is_given_up |= rewriting_.HasOverloads(kind);
  const auto ids = rewriting_.IdsOf(operands);
  if (!ids.has_value()) return {};
  InferredTypes& types = rewriting_.types();
  const NodeId anchor = rewriting_.attempt().node;
  const NodeId node =
      NodeBuilder(rewriting_.module(), module().graph(anchor), anchor)
          .AddNode(kind, *ids, {}, result_count);
  for (auto& [name, value] : attributes) {
    rewriting_.SetAttribute(node, name, std::move(value));
  }
  // In a NetDef they say on which device it runs.
  if (const std::string_view fields =
          module().note(anchor, NodeNote::kUnmodelled);
      !fields.empty()) {
    rewriting_.module().SetNote(node, NodeNote::kUnmodelled, fields);
  }
  types.Update(node);
  return rewriting_.Ref(node);
}

NodeRef Rewriter::AddLike(NodeRef model, absl::Span<const ValueRef> operands) {
  bool& is_given_up = rewriting_.attempt().is_given_up;
  is_given_up |= !model || !module().regions(model.id()).empty();
  if (is_given_up) return {};
  Attributes attributes;
  for (const AttributeId id : module().attributes(model.id())) {
    const AttributeValue& value = module().attribute_value(id);
    is_given_up |= std::holds_alternative<OpaqueAttribute>(value) ||
                   std::holds_alternative<std::vector<UseId>>(value);
    attributes.emplace_back(module().attribute_name(id), value);
  }
  const size_t count = module().results(model.id()).size();
  const NodeRef node =
      AddNode(model.kind(), operands, std::move(attributes), count);
  for (size_t i = 0; node && i < count; ++i) {
    if (model.result(i)) continue;
    rewriting_.module().EraseValues({node.result(i).id()}).IgnoreError();
  }
  return node;
}

ValueRef Rewriter::Omitted() { return rewriting_.Ref(ValueId()); }

ValueRef Rewriter::AddConstant(std::string_view role, const Type& type,
                               std::string_view bytes) {
  if (rewriting_.attempt().is_given_up) return {};
  Module& edited = rewriting_.module();
  InferredTypes& types = rewriting_.types();
  const TensorId data =
      edited.AddTensor(Tensor::Dense(edited.InternType(type), bytes));
  if (const absl::Status status = dialects::CheckData(edited, data);
      !status.ok() && type.element != ElementType::kString) {
    Fail(
        absl::StrCat("the new constant ", Quote(role), ": ", status.message()));
    return {};
  }
  const GraphId root =
      edited.root_graph(edited.graph(rewriting_.attempt().node));
  ValueId value;
  if (edited.role(root) == GraphRole::kFunction) {
    value = Add("onnx::Constant", {}, {{"value", data}}).id();
  } else {
    value = edited.rules().initializers_are_inputs
                ? edited.AddInput(root, "", edited.tensor(data).type)
                : edited.AddInitializer(root, "", data);
    edited.SetData(value, data).IgnoreError();
    types.Update(value);
  }
  rewriting_.attempt().constants.emplace_back(value, role);
  return rewriting_.Ref(value);
}

void Rewriter::ImportDialect(std::string_view dialect, int64_t version) {
  rewriting_.attempt().dialects.push_back({std::string(dialect), version});
}

void Rewriter::Replace(absl::Span<const ValueRef> values) {
  rewriting_.attempt().replacement = rewriting_.IdsOf(values);
}

void Rewriter::SetKind(std::string_view kind) {
  rewriting_.attempt().is_given_up |= rewriting_.HasOverloads(kind);
  rewriting_.attempt().kind = kind;
}

void Rewriter::SetOperands(absl::Span<const ValueRef> operands) {
  rewriting_.attempt().operands = rewriting_.IdsOf(operands);
}

void Rewriter::SetAttribute(std::string_view name,
                            std::optional<AttributeValue> value) {
  // The rule's own strings are gone when it returns.
  const auto keep = [&](std::string_view& text) {
    text = rewriting_.Keep(text);
  };
  AttributeValue* given = value.has_value() ? &*value : nullptr;
  if (auto* text = std::get_if<std::string_view>(given)) keep(*text);
  if (auto* texts = std::get_if<std::vector<std::string_view>>(given)) {
    absl::c_for_each(*texts, keep);
  }
  if (auto* literal = std::get_if<TextAttribute>(given)) keep(literal->text);
  rewriting_.attempt().attributes.emplace_back(name, std::move(value));
}

void Rewriter::Fail(std::string_view why) { rewriting_.Fail(why); }

absl::StatusOr<size_t> ApplyRules(Module& module,
                                  absl::Span<const NodeRule> rules,
                                  const RewriteOptions& options) {
  auto evidence = internal::InBackground(module.node_ids().size(), [&] {
    return internal::RequireEvidentEdges(module);
  });
  internal::Rewriting rewriting(module, options);
  NK_RETURN_IF_ERROR(evidence.get());
  return std::move(rewriting).Run(rules);
}

absl::StatusOr<PassResult> RewritePass::Run(Module& module) {
  const uint64_t revision = module.revision();
  NK_ASSIGN_OR_RETURN(const size_t count, ApplyRules(module, rules_, options_));
  PassResult result;
  result.changed = module.revision() != revision;
  if (count > 0) {
    result.diagnostics.push_back(internal::Note(
        "rewritten", absl::StrCat(Escape(name_), " rewrote ",
                                  internal::Plural(count, "node"))));
  }
  return result;
}

}  // namespace namekeep
