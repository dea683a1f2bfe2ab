#include "namekeep/converters/netdef/argument_writer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <variant>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/converters/netdef/net_text_scan.h"
#include "namekeep/converters/netdef/schema.h"
#include "namekeep/converters/netdef/tensors.h"
#include "namekeep/dialects/caffe2.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::netdef_format {
namespace {

using Texts = std::vector<std::string_view>;

// A plain cast is undefined beyond a float's range.
float Narrow(double number) {
  if (std::abs(number) > std::numeric_limits<float>::max()) {
    return std::copysign(std::numeric_limits<float>::infinity(),
                         number > 0 ? 1.0F : -1.0F);
  }
  return static_cast<float>(number);
}

absl::Span<const TensorId> TensorsIn(const AttributeValue& value) {
  if (const auto* tensor = std::get_if<TensorId>(&value)) return {tensor, 1};
  if (const auto* tensors = std::get_if<std::vector<TensorId>>(&value)) {
    return *tensors;
  }
  return {};
}

absl::Status EmitLiteral(wire::Emitter& out, std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text == "True" || text == "False") {
    out.Varint(Argument::kInt, text == "True" ? 1 : 0);
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StartsWith(text, "<Tensor")
                                           ? "its data is elided in the IR text"
                                           : "NetDef has no such value as " +
                                                 Quote(text));
}

absl::Status EmitOpaque(wire::Emitter& out, std::string_view name,
                        std::string_view bytes) {
  const auto is_net = [&](uint32_t tag) {
    return wire::LastField({bytes}, tag).tag != 0;
  };
  if (!ValidateFields("Argument", bytes).ok() ||
      wire::LastField({bytes}, Argument::kName).payload != name ||
      is_net(Argument::kNet) || is_net(Argument::kNets)) {
    return absl::FailedPreconditionError("its bytes are of another format");
  }
  out.Bytes(OperatorDef::kArgument, bytes);
  return absl::OkStatus();
}

}  // namespace

bool LosesPrecision(const AttributeValue& value) {
  const auto changes = [](double number) {
    return !std::isnan(number) && Narrow(number) != number;
  };
  if (const auto* number = std::get_if<double>(&value)) return changes(*number);
  const auto* numbers = std::get_if<std::vector<double>>(&value);
  return numbers != nullptr &&
         std::any_of(numbers->begin(), numbers->end(), changes);
}

const std::vector<UseId>* ArgumentWriter::ControlInputs(AttributeId id) const {
  const auto* uses =
      std::get_if<std::vector<UseId>>(&module_.attribute_value(id));
  return uses != nullptr && module_.attribute_name(id) == kControlAttribute
             ? uses
             : nullptr;
}

// Empty unless the file's bytes still say what the attribute does.
std::string_view ArgumentWriter::SourceOf(AttributeId id) const {
  const AttributeValue& value = module_.attribute_value(id);
  if (source_ == nullptr || std::holds_alternative<std::vector<UseId>>(value)) {
    return "";
  }
  for (const TensorId tensor : TensorsIn(value)) {
    if (module_.name_id(tensor) != source_->tensor_names.GetOrDefault(tensor)) {
      return "";
    }
  }
  return source_->arguments.GetOrDefault(id).field;
}

Texts ArgumentWriter::NamesOf(const std::vector<UseId>& uses) const {
  Texts names;
  names.reserve(uses.size());
  for (const UseId use : uses) names.push_back(names_.Of(module_.value(use)));
  return names;
}

absl::Status ArgumentWriter::EmitTensors(
    wire::Emitter& out, uint32_t tag,
    absl::Span<const TensorId> tensors) const {
  for (const TensorId tensor : tensors) {
    NK_ASSIGN_OR_RETURN(const std::string message,
                        EncodeTensor(module_, tensor));
    out.Bytes(tag, message);
  }
  return absl::OkStatus();
}

absl::Status ArgumentWriter::EmitValue(wire::Emitter& out,
                                       std::string_view type,
                                       std::string_view name,
                                       const AttributeValue& value) const {
  if (const auto* opaque = std::get_if<OpaqueAttribute>(&value)) {
    return EmitOpaque(out, name, opaque->bytes);
  }
  absl::Status status;
  out.Message(OperatorDef::kArgument, nullptr, [&] {
    if (!name.empty()) out.Bytes(Argument::kName, name);
    if (const auto* whole = std::get_if<int64_t>(&value)) {
      out.Varint(Argument::kInt, static_cast<uint64_t>(*whole));
    } else if (const auto* real = std::get_if<double>(&value)) {
      out.Float(Argument::kFloat, Narrow(*real));
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      out.Bytes(Argument::kString, *text);
    } else if (const auto* wholes = std::get_if<std::vector<int64_t>>(&value)) {
      for (const int64_t each : *wholes) {
        out.Varint(Argument::kInts, static_cast<uint64_t>(each));
      }
    } else if (const auto* reals = std::get_if<std::vector<double>>(&value)) {
      for (const double each : *reals) {
        out.Float(Argument::kFloats, Narrow(each));
      }
    } else if (const auto* texts = std::get_if<Texts>(&value)) {
      for (const std::string_view each : *texts) {
        out.Bytes(Argument::kStrings, each);
      }
    } else if (const auto* uses = std::get_if<std::vector<UseId>>(&value)) {
      const dialects::ArgumentUse use = dialects::UseOfArgument(type, name);
      if (use != dialects::ArgumentUse::kNamesBlobs &&
          (use != dialects::ArgumentUse::kNamesOneBlob || uses->size() != 1)) {
        status = absl::FailedPreconditionError(
            "it names values, which this operator would take for mere text");
      }
      for (const std::string_view each : NamesOf(*uses)) {
        out.Bytes(use == dialects::ArgumentUse::kNamesBlobs ? Argument::kStrings
                                                            : Argument::kString,
                  each);
      }
    } else if (const auto* literal = std::get_if<TextAttribute>(&value)) {
      status = EmitLiteral(out, literal->text);
    } else if (std::holds_alternative<TensorId>(value) ||
               std::holds_alternative<std::vector<TensorId>>(value)) {
      status = EmitTensors(out,
                           std::holds_alternative<TensorId>(value)
                               ? Argument::kTensor
                               : Argument::kTensors,
                           TensorsIn(value));
    } else {
      status = absl::FailedPreconditionError("NetDef has no types");
    }
  });
  return status;
}

absl::Status ArgumentWriter::EmitKeys(wire::Emitter& out, NodeId node,
                                      std::string_view type,
                                      const Texts& keys) const {
  const std::optional<dialects::KeyRule> rule = dialects::KeyRuleOf(type);
  if (!rule.has_value()) {
    return absl::FailedPreconditionError("only Load and Save have keys");
  }
  const absl::Span<const ValueId> values =
      rule->keys_are_outputs ? module_.results(node) : module_.operands(node);
  if (values.size() != keys.size()) {
    return absl::FailedPreconditionError("it must have a key for each blob");
  }
  const auto is_its_name = [&](ValueId value, std::string_view key) {
    return names_.Of(value) == key;
  };
  if (std::equal(values.begin(), values.end(), keys.begin(), is_its_name)) {
    return absl::OkStatus();
  }
  return EmitValue(out, type, rule->override_argument, keys);
}

absl::Status ArgumentWriter::Emit(wire::Emitter& out, NodeId node,
                                  std::string_view type, size_t place) {
  const absl::Span<const AttributeId> attributes = module_.attributes(node);
  // Null unless the attribute at that place is a net's text, with its blobs
  // next.
  const auto blobs_of = [&](size_t at) -> const std::vector<UseId>* {
    if (at >= attributes.size() || at + 1 == attributes.size() ||
        module_.attribute_name(attributes[at + 1]) != kBlobsAttribute ||
        !std::holds_alternative<std::string_view>(
            module_.attribute_value(attributes[at]))) {
      return nullptr;
    }
    return std::get_if<std::vector<UseId>>(
        &module_.attribute_value(attributes[at + 1]));
  };
  const AttributeId id = attributes[place];
  const std::string_view name = module_.attribute_name(id);
  const AttributeValue& value = module_.attribute_value(id);
  if (ControlInputs(id) != nullptr || blobs_of(place - 1) != nullptr) {
    return absl::OkStatus();
  }
  if (const auto* keys = std::get_if<Texts>(&value);
      keys != nullptr && name == kKeysAttribute) {
    return EmitKeys(out, node, type, *keys);
  }
  if (const std::vector<UseId>* blobs = blobs_of(place)) {
    const auto text = std::get<std::string_view>(value);
    const NetTextScan scan = ScanNetText(text);
    if (scan.blobs.size() != blobs->size()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "it mentions more or fewer blobs than ", kBlobsAttribute, " lists"));
    }
    const std::string renamed = WithBlobNames(text, scan, NamesOf(*blobs));
    return EmitValue(out, type, name, std::string_view(renamed));
  }
  const std::string_view field = SourceOf(id);
  if (field.empty()) return EmitValue(out, type, name, value);
  out.Copy(field);
  return absl::OkStatus();
}

}  // namespace namekeep::netdef_format
