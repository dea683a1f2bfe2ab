#include "namekeep/converters/netdef/net_writer.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/converters/netdef/argument_writer.h"
#include "namekeep/converters/netdef/blob_names.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/converters/netdef/writability.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/encode.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::netdef_format {
namespace {

// Fields that are only copied, which go among the others by their numbers.
class ForeignFields {
 public:
  ForeignFields(wire::Emitter& out, std::string_view fields)
      : out_(out), rest_(fields) {}

  void EmitUpTo(uint32_t tag) {
    for (wire::Field field;
         !rest_.empty() &&
         wire::ParseField(rest_, field) == wire::ParseError::kNone &&
         field.tag < tag;
         rest_.remove_prefix(field.whole.size())) {
      out_.Copy(field.whole);
    }
  }
  void EmitRest() {
    if (!rest_.empty()) out_.Copy(rest_);
  }

 private:
  wire::Emitter& out_;
  std::string_view rest_;
};

class NetWriter {
 public:
  NetWriter(const Module& module, std::string_view prefix)
      : module_(module),
        source_(NetDefSource::Of(module)),
        prefix_(prefix),
        names_(module),
        arguments_(module, source_, names_) {}

  absl::StatusOr<std::string> Encode(GraphId graph) {
    absl::StatusOr<std::string> bytes =
        wire::Encode([&](wire::Emitter& out) { EmitNet(out, graph); });
    NK_RETURN_IF_ERROR(status_);
    return bytes;
  }

 private:
  void EmitNet(wire::Emitter& out, GraphId graph) {
    ForeignFields others(out, module_.unmodelled(graph));
    if (module_.name_id(graph).valid() ||
        (source_ != nullptr &&
         source_->empty_graph_names.GetOrDefault(graph))) {
      out.Bytes(NetDef::kName, module_.name(graph));
    }
    for (const NodeId node : module_.nodes(graph)) {
      out.Message(NetDef::kOperator, nullptr, [&] { EmitOperator(out, node); });
    }
    others.EmitUpTo(NetDef::kInput);
    for (const ValueId input : module_.inputs(graph)) {
      if (!module_.is_undeclared(input)) {
        out.Bytes(NetDef::kInput, names_.Of(input));
      }
    }
    for (const ValueId output : module_.outputs(graph)) {
      out.Bytes(NetDef::kOutput, names_.Of(output));
    }
    others.EmitRest();
  }

  void EmitOperator(wire::Emitter& out, NodeId node) {
    ForeignFields others(out, module_.note(node, NodeNote::kUnmodelled));
    for (const ValueId operand : module_.operands(node)) {
      out.Bytes(OperatorDef::kInput, names_.Of(operand));
    }
    for (const ValueId result : module_.results(node)) {
      out.Bytes(OperatorDef::kOutput, names_.Of(result));
    }
    if (module_.name_id(node).valid() ||
        (source_ != nullptr && source_->empty_node_names.GetOrDefault(node))) {
      out.Bytes(OperatorDef::kName, module_.name(node));
    }
    const std::string_view type =
        absl::StripPrefix(module_.kind(node), prefix_);
    if (!type.empty()) out.Bytes(OperatorDef::kType, type);
    EmitArguments(out, node,
                  source_ != nullptr
                      ? absl::StripPrefix(module_.kind(node), source_->prefix)
                      : type);
    others.EmitUpTo(OperatorDef::kControlInput);
    for (const AttributeId id : module_.attributes(node)) {
      if (const std::vector<UseId>* uses = arguments_.ControlInputs(id)) {
        for (const UseId use : *uses) {
          out.Bytes(OperatorDef::kControlInput, names_.Of(module_.value(use)));
        }
      }
    }
    others.EmitRest();
  }

  // Attributes and nets go in the order that they were read in.
  void EmitArguments(wire::Emitter& out, NodeId node, std::string_view type) {
    const absl::Span<const AttributeId> attributes = module_.attributes(node);
    absl::Span<const GraphId> regions = module_.regions(node);
    for (size_t place = 0; place < attributes.size(); ++place) {
      const SourceArgument origin =
          source_ != nullptr
              ? source_->arguments.GetOrDefault(attributes[place])
              : SourceArgument();
      while (!origin.field.empty() && !regions.empty() &&
             source_->net_arguments.GetOrDefault(regions.front()).order <
                 origin.order) {
        EmitNets(out, regions);
      }
      const absl::Status status = arguments_.Emit(out, node, type, place);
      if (status.ok() || !status_.ok()) continue;
      status_ = {status.code(),
                 absl::StrCat(Locator(module_).Describe(node), ", attribute ",
                              Quote(module_.attribute_name(attributes[place])),
                              ": ", status.message())};
    }
    while (!regions.empty()) EmitNets(out, regions);
  }

  // Takes one argument's worth from the front of `regions`.
  void EmitNets(wire::Emitter& out, absl::Span<const GraphId>& regions) {
    const std::string_view label = module_.label(regions.front());
    const bool is_list = module_.list_index(regions.front()).has_value();
    size_t count = 1;
    while (is_list && count < regions.size() &&
           module_.label(regions[count]) == label &&
           module_.list_index(regions[count]) > 0) {
      ++count;
    }
    out.Message(OperatorDef::kArgument, nullptr, [&] {
      if (!label.empty()) out.Bytes(Argument::kName, label);
      for (const GraphId region : regions.first(count)) {
        out.Message(is_list ? Argument::kNets : Argument::kNet, nullptr,
                    [&] { EmitNet(out, region); });
      }
    });
    regions.remove_prefix(count);
  }

  const Module& module_;
  const NetDefSource* source_;
  std::string_view prefix_;
  BlobNames names_;
  ArgumentWriter arguments_;
  absl::Status status_;
};

}  // namespace

const NetFile* UneditedFile(const Module& module, Net net,
                            const std::optional<std::string>& prefix) {
  const NetDefSource* source = NetDefSource::Of(module);
  const bool is_unedited = source != nullptr &&
                           source->revision == module.revision() &&
                           prefix.value_or(source->prefix) == source->prefix;
  return is_unedited ? &source->FileOf(net) : nullptr;
}

absl::StatusOr<EncodedNet> EncodeNet(const Module& module, Net net,
                                     const std::optional<std::string>& prefix) {
  if (const NetFile* file = UneditedFile(module, net, prefix)) {
    return EncodedNet{std::string(file->binary()), {}};
  }
  const NetDefSource* source = NetDefSource::Of(module);
  const std::string stripped = prefix.value_or(
      source != nullptr ? source->prefix : std::string(kDefaultPrefix));
  const absl::Status status = CheckWritable(module, stripped);
  const absl::StatusOr<std::string> bytes =
      status.ok() ? NetWriter(module, stripped)
                        .Encode(net == Net::kMain ? module.main_graph()
                                                  : source->init_graph)
                  : status;
  if (!bytes.ok()) {
    return Failure(bytes.status().code(),
                   Say("cannot write as NetDef: ", bytes.status()));
  }
  return EncodedNet{*bytes, DescribeLosses(module)};
}

absl::StatusOr<EncodedModel> AsModel(absl::StatusOr<EncodedNet> net) {
  NK_RETURN_IF_ERROR(net.status());
  return EncodedModel{[encoded = *std::move(net)](PieceSink sink) {
    sink(encoded.bytes);
    return encoded.warnings;
  }};
}

}  // namespace namekeep::netdef_format
