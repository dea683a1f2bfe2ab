#include "namekeep/converters/onnx/write/writability.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/read/binding.h"
#include "namekeep/converters/onnx/read/model_reader.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/ir/verify/cycles.h"
#include "namekeep/ir/verify/name_rules.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::onnx_format {
namespace {

UserMessage AdviseFix() {
  return "; " + Cite(Action::kFix) + " gives every value a name of its own";
}

template <typename Tag, typename... Text>
absl::Status Refuse(const Module& module, Id<Tag> where, const Text&... why) {
  return FailedPrecondition(Locator(module).Describe(where), ": ", why...);
}

// In a file, an initializer that has an input's name is that input's default.
absl::Status CheckInitializersStayApart(const Module& module, GraphId graph) {
  if (module.initializers(graph).empty()) return absl::OkStatus();
  if (module.role(graph) == GraphRole::kFunction) {
    return Refuse(module, graph, "a function cannot hold initializers");
  }
  absl::flat_hash_map<NameId, ValueId> inputs;
  for (const ValueId input : module.inputs(graph)) {
    inputs[module.name_id(input)] = input;
  }
  for (const ValueId value : module.initializers(graph)) {
    const auto input = inputs.find(module.name_id(value));
    if (!module.name_id(value).valid()) {
      if (module.kind(value) == ValueKind::kInput) {
        return Refuse(module, value, "an input with a default needs a name",
                      AdviseFix());
      }
    } else if (input != inputs.end() && input->second != value &&
               !module.are_tied(input->second, value)) {
      return Refuse(module, value, "would become the default of the input ",
                    Quote(module.name(value)), AdviseFix());
    }
  }
  return absl::OkStatus();
}

// What the file itself got wrong may stay so; what was added has to be valid.
absl::Status CheckAddedBoundary(const Module& module, const OnnxSource& source,
                                GraphId graph) {
  for (const ValueId value : module.initializers(graph)) {
    if (module.rules().initializers_are_inputs &&
        module.kind(value) == ValueKind::kInitializer &&
        !source.value_types.contains(value)) {
      return Refuse(
          module, value, "in IR version ", source.ir_version,
          " an initializer must be an input; use AddInput and SetData");
    }
  }
  if (graph != module.main_graph()) return absl::OkStatus();
  for (const ValueId input : module.inputs(graph)) {
    if (!module.type(input).valid() &&
        !source.input_declarations.contains(input)) {
      return Refuse(module, input, "an input of the model needs a type");
    }
  }
  for (const UseId output : module.output_uses(graph)) {
    const ValueId value = module.value(output);
    if (source.declaration_numbers.GetOrDefault(output) == 0 &&
        !(value.valid() && module.type(value).valid())) {
      return Refuse(module, output, "an output of the model needs a type");
    }
  }
  return absl::OkStatus();
}

// The source is read again, which costs only where there is a cycle.
absl::Status CheckForNewCycle(const Module& module, const OnnxSource& source) {
  const UseId use = internal::FindCycle(module);
  if (!use.valid()) return absl::OkStatus();
  const absl::StatusOr<Module> as_read =
      ReadModel({"", source.contents, nullptr});
  if (as_read.ok() && internal::FindCycle(*as_read).valid()) {
    return absl::OkStatus();
  }
  return Refuse(module, use, "closes a cycle");
}

absl::Status CheckGraphs(const Module& module, const OnnxSource& source) {
  for (const GraphId graph : module.graph_ids()) {
    if (module.is_erased(graph)) continue;
    if (!module.storage(graph).empty()) {
      return Refuse(module, module.storage(graph).front(),
                    "ONNX has no variables or scratch values");
    }
    if (!source.graphs.contains(graph) && graph != module.main_graph() &&
        !module.parent_node(graph).valid()) {
      return Refuse(module, graph,
                    "functions and training graphs cannot be added, only kept");
    }
    NK_RETURN_IF_ERROR(CheckInitializersStayApart(module, graph));
    NK_RETURN_IF_ERROR(CheckAddedBoundary(module, source, graph));
  }
  return absl::OkStatus();
}

// Attributes and regions share one set of names. A new list of regions must be
// added in one run, since it is written as one attribute.
absl::Status CheckAdditions(const Module& module, const OnnxSource& source,
                            NodeId node) {
  absl::flat_hash_set<std::string_view> names;
  for (const AttributeId id : module.attributes(node)) {
    names.insert(module.attribute_name(id));
    if (id.index() < source.attribute_count) continue;
    const AttributeValue& value = module.attribute_value(id);
    if (std::holds_alternative<OpaqueAttribute>(value) ||
        std::holds_alternative<TextAttribute>(value) ||
        std::holds_alternative<std::vector<UseId>>(value)) {
      return Refuse(module, node, "attribute ",
                    Quote(module.attribute_name(id)),
                    " is of a kind that cannot be added, only kept");
    }
  }
  GraphId previous;
  for (const GraphId region : module.regions(node)) {
    const bool continues_list =
        previous.valid() && module.label(previous) == module.label(region) &&
        module.list_index(previous).has_value() &&
        module.list_index(region).has_value() &&
        source.graphs.contains(previous) == source.graphs.contains(region);
    if (!continues_list && !names.insert(module.label(region)).second) {
      return Refuse(module, node, "would have two attributes called ",
                    Quote(module.label(region)));
    }
    previous = region;
  }
  return absl::OkStatus();
}

absl::Status CheckNodes(const Module& module, const OnnxSource& source) {
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node)) continue;
    if ((!source.nodes.contains(node) || module.is_rebuilt(node)) &&
        !module.dialect_version(module.graph(node), module.dialect(node))
             .has_value()) {
      return Refuse(
          module, node, "the model has no opset for the dialect ",
          Quote(module.dialect(node)),
          "; a kind is as in \"onnx::Relu\", and Rewriter::ImportDialect or "
          "Module::SetDialectVersion adds an opset");
    }
    const auto attributes = module.attributes(node);
    const auto regions = module.regions(node);
    if ((!attributes.empty() &&
         attributes.back().index() >= source.attribute_count) ||
        (!regions.empty() && !source.graphs.contains(regions.back()))) {
      NK_RETURN_IF_ERROR(CheckAdditions(module, source, node));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckValuesHaveNames(const Module& module) {
  for (const ValueId value : module.value_ids()) {
    const bool needs_name =
        module.kind(value) == ValueKind::kResult || !module.uses(value).empty();
    if (needs_name && !module.name_id(value).valid()) {
      return Refuse(module, value, "the value has no name", AdviseFix());
    }
  }
  return absl::OkStatus();
}

// Whether each renamed value has a name that no other value has. If so, and
// only names have changed, every use keeps its meaning.
bool NewValueNamesAreUnique(const Module& module, const OnnxSource& source) {
  enum Holders : uint8_t { kNone, kAsRead, kRenamed };
  IdVector<NameId, Holders> holders(module.names().size());
  for (const ValueId value : module.value_ids()) {
    const NameId name = module.name_id(value);
    const bool is_renamed = name != source.value_names.GetOrDefault(value);
    if (!name.valid()) {
      if (is_renamed) return false;
      continue;
    }
    if (holders[name] == kRenamed || (is_renamed && holders[name] != kNone)) {
      return false;
    }
    holders[name] = is_renamed ? kRenamed : kAsRead;
  }
  return true;
}

absl::Status CheckNamesLinkAsEdgesDo(const Module& module,
                                     bool among_namesakes = true) {
  IdVector<UseId, NameId> spellings(module.use_ids().size());
  for (const UseId use : module.use_ids()) {
    if (module.value(use).valid()) {
      spellings[use] = module.name_id(module.value(use));
    }
  }
  const IdVector<UseId, ValueId> bound = BindNames(module, spellings);
  for (const UseId use : module.use_ids()) {
    const ValueId meant = module.value(use);
    const ValueId found = bound[use];
    if (found == meant ||
        (!among_namesakes && found.valid() &&
         module.graph(found) == module.graph(meant)) ||
        (found.valid() && module.are_tied(meant, found)) ||
        (!found.valid() && module.kind(meant) == ValueKind::kUndefined)) {
      continue;
    }
    Locator locator(module);
    return Refuse(
        module, use, "uses the value at ", locator.Describe(meant),
        ", but in a file its name ", Quote(module.name(meant)), " would mean ",
        found.valid() ? "the one at " + locator.Describe(found) : "nothing",
        AdviseFix());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckWritable(const Module& module, const OnnxSource& source) {
  if (source.HasStructureOf(module)) {
    NK_RETURN_IF_ERROR(internal::VerifyNames(module));
    NK_RETURN_IF_ERROR(CheckGraphs(module, source));
    return CheckValuesHaveNames(module);
  }
  NK_RETURN_IF_ERROR(Verify(module));
  if (!module.signatures().empty()) {
    return Refuse(module, module.signatures().front(),
                  "ONNX has no signatures");
  }
  NK_RETURN_IF_ERROR(CheckGraphs(module, source));
  NK_RETURN_IF_ERROR(CheckNodes(module, source));
  NK_RETURN_IF_ERROR(CheckForNewCycle(module, source));
  return CheckValuesHaveNames(module);
}

absl::Status CheckLinks(const Module& module, const OnnxSource& source) {
  if (!source.HasStructureOf(module)) return CheckNamesLinkAsEdgesDo(module);
  if (NewValueNamesAreUnique(module, source)) return absl::OkStatus();
  return CheckNamesLinkAsEdgesDo(module,
                                 !module.text_edits().has_former_namesakes);
}

}  // namespace namekeep::onnx_format
