#include "namekeep/converters/netdef/net_reader.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/file/sniff.h"
#include "namekeep/converters/netdef/argument_reader.h"
#include "namekeep/converters/netdef/blobs.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/converters/netdef/net_text_scan.h"
#include "namekeep/converters/netdef/rules.h"
#include "namekeep/converters/netdef/schema.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/dialects/caffe2.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::netdef_format {
namespace {

using wire::Field;
using wire::Fields;
using Message = absl::Span<const std::string_view>;

class NetReader {
 public:
  NetReader(Module& module, NetDefSource& source)
      : module_(module), source_(source), blobs_(module) {}

  absl::Status Read(Message net, GraphId graph) {
    std::string others;
    for (const Field& field : Fields(net)) {
      if (field.tag == NetDef::kName) {
        module_.SetName(graph, field.payload);
        source_.empty_graph_names.Grow(graph) = field.payload.empty();
      } else if (field.tag == NetDef::kInput) {
        blobs_.Declare(graph, field.payload);
      } else if (field.tag != NetDef::kOperator &&
                 field.tag != NetDef::kOutput) {
        others += field.whole;
      }
    }
    if (!others.empty()) module_.SetUnmodelled(graph, others);
    for (const Field& field : Fields(net)) {
      if (field.tag == NetDef::kOperator) {
        NK_RETURN_IF_ERROR(ReadOperator(field.payload, graph));
      }
    }
    for (const Field& field : Fields(net)) {
      if (field.tag == NetDef::kOutput) {
        module_.AddOutput(graph, blobs_.ReadOutput(field.payload));
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadNested(Message net, GraphId graph, bool runs_in_place) {
    blobs_.EnterNet(runs_in_place);
    NK_RETURN_IF_ERROR(Read(net, graph));
    blobs_.LeaveNet();
    return absl::OkStatus();
  }

  void Finish(absl::flat_hash_map<std::string, ValueId>* map) {
    blobs_.Finish();
    for (const TensorId tensor : module_.tensor_ids()) {
      source_.tensor_names.Add(module_.name_id(tensor));
    }
    if (map == nullptr) return;
    map->clear();
    for (const ValueId value : module_.value_ids()) {
      if (!module_.name_id(value).valid()) continue;
      const ValueId latest = blobs_.Latest(module_.name_id(value));
      (*map)[module_.name(value)] = latest.valid() ? latest : value;
    }
  }

 private:
  // A type that is qualified already needs no prefix, unless it would lose one.
  std::string_view KindOf(std::string_view type) {
    if (absl::StrContains(type, "::") &&
        !absl::StartsWith(type, source_.prefix)) {
      return type;
    }
    return kind_.assign(source_.prefix).append(type);
  }

  NodeId AddNode(std::string_view message, GraphId graph,
                 std::string_view& type) {
    absl::InlinedVector<ValueId, 8> values;
    absl::InlinedVector<std::string_view, 4> outputs;
    std::optional<std::string_view> name;
    std::string others;
    for (const Field& field : Fields(message)) {
      if (field.tag == OperatorDef::kInput) {
        values.push_back(blobs_.Read(field.payload));
      } else if (field.tag == OperatorDef::kOutput) {
        outputs.push_back(field.payload);
      } else if (field.tag == OperatorDef::kName) {
        name = field.payload;
      } else if (field.tag == OperatorDef::kType) {
        type = field.payload;
      } else if (field.tag != OperatorDef::kArgument &&
                 field.tag != OperatorDef::kControlInput) {
        others += field.whole;
      }
    }
    const NodeId node =
        module_.AddNode(graph, KindOf(type), values, outputs.size());
    module_.SetName(node, name.value_or(""));
    source_.empty_node_names.Grow(node) = name == "";
    if (!others.empty()) {
      module_.SetNote(node, NodeNote::kUnmodelled, others);
    }
    values.clear();
    for (size_t i = 0; i < outputs.size(); ++i) {
      module_.SetName(module_.results(node)[i], outputs[i]);
      if (outputs[i].empty()) values.push_back(module_.results(node)[i]);
    }
    if (!values.empty()) module_.EraseValues(values).IgnoreError();
    return node;
  }

  absl::Status ReadOperator(std::string_view message, GraphId graph) {
    std::string_view type;
    const NodeId node = AddNode(message, graph, type);
    // They are bound last, so that the order of fields has no meaning.
    std::vector<std::string_view> control_inputs;
    for (const Field& field : Fields(message)) {
      if (field.tag == OperatorDef::kArgument) {
        NK_RETURN_IF_ERROR(ReadArgumentOf(node, type, field));
      }
      if (field.tag == OperatorDef::kControlInput) {
        control_inputs.push_back(field.payload);
      }
    }
    std::vector<UseId> control;
    control.reserve(control_inputs.size());
    for (const std::string_view name : control_inputs) {
      control.push_back(Use(node, blobs_.Read(name)));
    }
    if (!control.empty()) {
      module_.AppendAttribute(node, kControlAttribute, std::move(control));
    }
    ReadHiddenUses(type, node, module_, blobs_);
    for (const ValueId result : module_.results(node)) {
      if (result.valid()) blobs_.Write(result);
    }
    return absl::OkStatus();
  }

  UseId Use(NodeId node, ValueId value) {
    const UseId use = module_.AddReference(node, UseKind::kAttribute);
    module_.SetUse(use, value);
    return use;
  }

  std::vector<UseId> Mention(NodeId node,
                             absl::Span<const std::string_view> names) {
    std::vector<UseId> uses;
    uses.reserve(names.size());
    for (const std::string_view name : names) {
      uses.push_back(Use(node, blobs_.Mention(name)));
    }
    return uses;
  }

  absl::Status ReadArgumentOf(NodeId node, std::string_view type,
                              const Field& argument) {
    const std::string_view name =
        wire::LastField({argument.payload}, Argument::kName).payload;
    const SourceArgument origin = {argument.whole, argument_count_++};
    for (const Field& field : Fields(argument.payload)) {
      if (field.tag == Argument::kNet || field.tag == Argument::kNets) {
        return ReadNetArgument(node, type, name, field.tag, argument, origin);
      }
    }
    AttributeValue value = absl::StartsWith(name, kOwnAttributePrefix)
                               ? OpaqueAttribute{argument.payload}
                               : ReadArgument(argument.payload, module_);
    const dialects::ArgumentUse use = dialects::UseOfArgument(type, name);
    const auto* text = std::get_if<std::string_view>(&value);
    const std::optional<std::string_view> net =
        use == dialects::ArgumentUse::kNetAsText && text != nullptr
            ? std::optional(*text)
            : std::nullopt;
    if (const auto* texts = std::get_if<std::vector<std::string_view>>(&value);
        texts != nullptr && use == dialects::ArgumentUse::kNamesBlobs) {
      value = Mention(node, *texts);
    } else if (text != nullptr && use == dialects::ArgumentUse::kNamesOneBlob) {
      value = Mention(node, {*text});
    } else if (std::holds_alternative<OpaqueAttribute>(value) &&
               use != dialects::ArgumentUse::kNone) {
      return Unreadable(node, name);
    }
    source_.arguments.Grow(
        module_.AppendAttribute(node, name, std::move(value))) = origin;
    return net.has_value() ? ReadNetAsText(node, *net) : absl::OkStatus();
  }

  absl::Status ReadNetAsText(NodeId node, std::string_view text) {
    const NetTextScan scan = ScanNetText(text);
    std::vector<UseId> uses;
    for (const NetTextScan::Blob& blob : scan.blobs) {
      uses.push_back(Use(node, blobs_.Mention(blob.name)));
      if (scan.has_other_names) blobs_.Pin(module_.names().Find(blob.name));
    }
    if (!uses.empty()) {
      module_.AppendAttribute(node, kBlobsAttribute, std::move(uses));
    }
    return absl::OkStatus();
  }

  absl::Status Unreadable(NodeId node, std::string_view argument) const {
    return absl::InvalidArgumentError(absl::StrCat(
        Locator(module_).Describe(node), ": the argument ", Quote(argument),
        " holds blob names or a net, and another sort of value too"));
  }

  absl::Status ReadNetArgument(NodeId node, std::string_view type,
                               std::string_view name, uint32_t tag,
                               const Field& argument, SourceArgument origin) {
    for (const Field& field : Fields(argument.payload)) {
      if (field.tag != tag && field.tag != Argument::kName) {
        return Unreadable(node, name);
      }
    }
    const wire::Parts parts = wire::PartsOf({argument.payload}, tag);
    const bool is_list = tag == Argument::kNets;
    for (size_t i = 0; i < (is_list ? parts.size() : 1); ++i) {
      const GraphId region = module_.AddRegion(
          node, name,
          is_list ? std::optional(static_cast<int>(i)) : std::nullopt);
      source_.net_arguments.Grow(region) = origin;
      NK_RETURN_IF_ERROR(
          ReadNested(is_list ? Message(&parts[i], 1) : Message(parts), region,
                     dialects::OperatorNamed("caffe2", type)
                         .Has(dialects::kRunsNetsInPlace)));
    }
    return absl::OkStatus();
  }

  Module& module_;
  NetDefSource& source_;
  Blobs blobs_;
  std::string kind_;
  uint32_t argument_count_ = 0;
};

absl::StatusOr<Capacity> Validate(const NetFile& net) {
  absl::StatusOr<Capacity> capacity = ValidateNet(net.binary());
  // Any protobuf message passes for a NetDef with unknown fields.
  const bool is_other =
      !net.from_text.has_value() && !net.binary().empty() &&
      wire::NumberOf(
          wire::LastField({net.binary()}, Tag(1, wire::kVarint)).tag) == 1;
  if (capacity.ok() && !is_other) return capacity;
  const std::string_view foreign =
      is_other ? "it starts with a number, as an ONNX model does"
      : net.from_text.has_value() ? ""
                                  : file::DescribeForeignFile(net.binary());
  if (!foreign.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("not a binary NetDef: ", foreign));
  }
  return absl::Status(
      capacity.status().code(),
      absl::StrCat("not a sound NetDef: ", capacity.status().message()));
}

}  // namespace

absl::StatusOr<Module> ReadNets(
    NetFile main, std::optional<NetFile> init, std::string_view prefix,
    absl::flat_hash_map<std::string, ValueId>* blobs) {
  const auto source = std::make_shared<NetDefSource>();
  source->main = std::move(main);
  source->init = std::move(init);
  source->prefix = prefix;
  NK_ASSIGN_OR_RETURN(const Capacity capacity, Validate(source->main));
  NamingRules rules = NetDefRules();
  rules.format = source->main.from_text.has_value() ? "pbtxt" : "netdef";
  rules.has_weights_elsewhere = !source->init.has_value();
  Module module(std::move(rules));
  module.Adopt(source, capacity);
  NetReader reader(module, *source);
  NK_RETURN_IF_ERROR(reader.Read({source->main.binary()}, module.main_graph()));
  if (source->init.has_value()) {
    const std::string& path = source->init->given.path;
    NK_RETURN_IF_ERROR(file::AtPath(path, Validate(*source->init).status()));
    source->init_graph =
        module.AddGraph(GraphRole::kAuxiliary, "init_net", module.main_graph());
    NK_RETURN_IF_ERROR(file::AtPath(
        path, reader.ReadNested({source->init->binary()}, source->init_graph,
                                /*runs_in_place=*/false)));
  }
  reader.Finish(blobs);
  NK_RETURN_IF_ERROR(Verify(module));
  source->revision = module.revision();
  return module;
}

}  // namespace namekeep::netdef_format
