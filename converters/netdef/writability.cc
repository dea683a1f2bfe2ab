#include "namekeep/converters/netdef/writability.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/netdef/argument_writer.h"
#include "namekeep/converters/netdef/blob_names.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/converters/netdef/schema.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/types.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::netdef_format {
namespace {

template <typename Thing>
absl::Status Refuse(const Module& module, Thing where, std::string_view why) {
  return absl::FailedPreconditionError(
      absl::StrCat(Locator(module).Describe(where), ": ", why));
}

// Text may have been edited, and must not smuggle in what the IR models.
template <typename Thing>
absl::Status CheckUnmodelled(const Module& module, Thing where,
                             std::string_view message, std::string_view fields,
                             std::initializer_list<uint32_t> modelled) {
  if (fields.empty()) return absl::OkStatus();
  const auto is_there = [&](uint32_t tag) {
    return wire::LastField({fields}, tag).tag != 0;
  };
  if (ValidateFields(message, fields).ok() &&
      std::none_of(modelled.begin(), modelled.end(), is_there)) {
    return absl::OkStatus();
  }
  return Refuse(
      module, where,
      absl::StrCat("its `netdef` comment does not hold further fields of a ",
                   message));
}

absl::Status CheckGraph(const Module& module, GraphId graph,
                        std::string_view prefix) {
  const NetDefSource* source = NetDefSource::Of(module);
  if (const NodeId owner = module.parent_node(graph); owner.valid()) {
    const bool was_read =
        source != nullptr && source->net_arguments.contains(graph);
    if (!was_read && (!absl::StartsWith(module.kind(owner), prefix) ||
                      (module.label(graph) == "block" &&
                       module.list_index(graph).has_value()))) {
      return Refuse(module, owner,
                    "NetDef has no blocks, only nets that are labelled as the "
                    "arguments of its own operators");
    }
  } else if (graph != module.main_graph() &&
             (source == nullptr || graph != source->init_graph)) {
    return Refuse(module, graph, "a NetDef is one graph");
  }
  if (const auto initializers = module.initializers(graph);
      !initializers.empty()) {
    return Refuse(module, initializers.front(),
                  absl::StrCat("NetDef has no initializers, such as ",
                               Quote(module.name(initializers.front())),
                               "; an operator must fill each blob"));
  }
  for (const ValueId value : module.storage(graph)) {
    if (module.kind(value) == ValueKind::kVariable) {
      return Refuse(
          module, value,
          "NetDef has no variables, such as " + Quote(module.name(value)));
    }
  }
  return CheckUnmodelled(
      module, graph, "NetDef", module.unmodelled(graph),
      {NetDef::kName, NetDef::kOperator, NetDef::kInput, NetDef::kOutput});
}

bool SaysMoreThanTensor(const Module& module, TypeId type) {
  return type.valid() && !(module.type_info(type) == Type());
}

}  // namespace

absl::Status CheckWritable(const Module& module, std::string_view prefix) {
  NK_RETURN_IF_ERROR(Verify(module));
  if (!module.signatures().empty()) {
    return Refuse(module, module.signatures().front(),
                  "NetDef has no signatures");
  }
  for (const GraphId graph : module.graph_ids()) {
    if (!module.is_erased(graph)) {
      NK_RETURN_IF_ERROR(CheckGraph(module, graph, prefix));
    }
  }
  absl::flat_hash_set<std::string_view> checked;
  for (const NodeId node : module.node_ids()) {
    const std::string_view fields = module.note(node, NodeNote::kUnmodelled);
    if (module.is_erased(node) || fields.empty() ||
        !checked.insert(fields).second) {
      continue;
    }
    NK_RETURN_IF_ERROR(
        CheckUnmodelled(module, node, "OperatorDef", fields,
                        {OperatorDef::kInput, OperatorDef::kOutput,
                         OperatorDef::kName, OperatorDef::kType,
                         OperatorDef::kArgument, OperatorDef::kControlInput}));
  }
  return CheckNamesLinkAsEdgesDo(module);
}

std::vector<Diagnostic> DescribeLosses(const Module& module) {
  size_t typed = 0;
  size_t narrowed = 0;
  size_t remarked = 0;
  for (const ValueId value : module.value_ids()) {
    typed += !module.is_erased(value) &&
                     SaysMoreThanTensor(module, module.type(value))
                 ? 1
                 : 0;
  }
  for (const AttributeId id : module.attribute_ids()) {
    narrowed +=
        !module.is_erased(id) && LosesPrecision(module.attribute_value(id)) ? 1
                                                                            : 0;
  }
  for (const NodeId node : module.node_ids()) {
    const auto has = [&](NodeNote kind) {
      return !module.note(node, kind).empty();
    };
    remarked += !module.is_erased(node) &&
                        (has(NodeNote::kScope) || has(NodeNote::kComment))
                    ? 1
                    : 0;
  }
  std::vector<Diagnostic> warnings;
  const auto warn = [&](size_t count, std::string_view what,
                        std::string_view noun) {
    if (count > 0) {
      warnings.push_back(internal::NotKept(
          absl::StrCat("the net ", what, " ", internal::Plural(count, noun))));
    }
  };
  warn(typed, "leaves out the types of", "value");
  warn(narrowed, "rounds to 32 bits the numbers of", "attribute");
  warn(remarked, "leaves out the scopes and comments of", "node");
  return warnings;
}

}  // namespace namekeep::netdef_format
