#include "namekeep/converters/netdef/argument_reader.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/base/casts.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/converters/netdef/blobs.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/converters/netdef/tensors.h"
#include "namekeep/dialects/caffe2.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/types.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::netdef_format {
namespace {

using wire::Field;
using wire::Fields;

double FloatAt(std::string_view bytes) {
  return absl::bit_cast<float>(static_cast<uint32_t>(
      wire::LittleEndian(bytes.substr(0, sizeof(float)))));
}

// The tag of its values; 0 for none, and absent for more than one.
std::optional<uint32_t> ValueTagOf(std::string_view message) {
  uint32_t found = 0;
  for (const Field& field : Fields(message)) {
    if (field.tag == Argument::kName) continue;
    uint32_t tag = field.tag;
    for (const uint32_t list : {Argument::kFloats, Argument::kInts}) {
      if (tag == wire::Packed(list)) tag = list;
    }
    if (found != 0 && (found != tag || tag == Argument::kTensor)) {
      return std::nullopt;
    }
    found = tag;
  }
  return found;
}

AttributeValue ReadTensors(std::string_view message, uint32_t tag,
                           Module& module) {
  std::vector<DecodedTensor> tensors;
  for (const std::string_view part : wire::PartsOf({message}, tag)) {
    std::optional<DecodedTensor> tensor = DecodeTensor(part);
    if (!tensor.has_value()) return OpaqueAttribute{message};
    tensors.push_back(*std::move(tensor));
  }
  std::vector<TensorId> ids;
  for (const DecodedTensor& tensor : tensors) {
    ids.push_back(module.AddTensor(
        Tensor::Dense(module.InternType(tensor.type), tensor.bytes)));
    module.SetName(ids.back(), tensor.name);
  }
  if (tag == Argument::kTensor) return ids.front();
  return ids;
}

template <typename T, typename Append>
std::vector<T> ReadList(std::string_view message, const Append& append) {
  std::vector<T> items;
  for (const Field& field : Fields(message)) {
    if (field.tag != Argument::kName) append(field, items);
  }
  return items;
}

template <typename T>
const T* Find(const Module& module, NodeId node, std::string_view name) {
  return std::get_if<T>(module.FindAttribute(node, name));
}

void ReadKeys(const dialects::KeyRule& rule, NodeId node, Module& module,
              Blobs& blobs) {
  if (Find<std::vector<std::string_view>>(module, node,
                                          rule.override_argument) != nullptr) {
    return;
  }
  const auto* loads_all = Find<int64_t>(module, node, "load_all");
  const auto* stripped = Find<std::string_view>(module, node, "strip_prefix");
  if (loads_all != nullptr && *loads_all != 0) blobs.PinInputs();
  // Caffe2 takes no overrides beside either of those.
  const bool is_stuck =
      (loads_all != nullptr && *loads_all != 0) ||
      (stripped != nullptr && !stripped->empty()) ||
      module.FindAttribute(node, rule.override_argument) != nullptr;
  std::vector<std::string_view> keys;
  for (const ValueId value :
       rule.keys_are_outputs ? module.results(node) : module.operands(node)) {
    keys.push_back(value.valid() ? module.name(value) : "");
    if (is_stuck && value.valid()) blobs.Pin(module.name_id(value));
  }
  if (!is_stuck && !keys.empty()) {
    module.AppendAttribute(node, kKeysAttribute, std::move(keys));
  }
}

// The gradient finds the gradient of X under "X_grad", and X under what an
// argument "X.rename" says.
void PinDerivedNames(NodeId node, Module& module, Blobs& blobs) {
  std::vector<ValueId> stems(module.operands(node).begin(),
                             module.operands(node).end());
  if (const auto* states =
          Find<std::vector<UseId>>(module, node, "recurrent_states")) {
    for (const UseId state : *states) stems.push_back(module.value(state));
  }
  for (const ValueId stem : stems) {
    const NameId gradient =
        stem.valid()
            ? module.names().Find(absl::StrCat(module.name(stem), "_grad"))
            : NameId();
    if (!gradient.valid()) continue;
    blobs.Pin(module.name_id(stem));
    blobs.Pin(gradient);
  }
  for (const AttributeId id : module.attributes(node)) {
    std::string_view name = module.attribute_name(id);
    const auto* other =
        std::get_if<std::string_view>(&module.attribute_value(id));
    if (other == nullptr || !absl::ConsumeSuffix(&name, ".rename")) continue;
    blobs.Imply(name);
    blobs.Imply(*other);
  }
}

}  // namespace

AttributeValue ReadArgument(std::string_view message, Module& module) {
  const std::optional<uint32_t> tag = ValueTagOf(message);
  switch (tag.value_or(Argument::kName)) {
    case 0:
      return std::vector<int64_t>();
    case Argument::kFloat:
      return FloatAt(wire::LastField({message}, *tag).payload);
    case Argument::kInt:
      return static_cast<int64_t>(wire::LastField({message}, *tag).varint);
    case Argument::kString:
      return wire::LastField({message}, *tag).payload;
    case Argument::kFloats:
      return ReadList<double>(message, [](const Field& field, auto& items) {
        for (size_t at = 0; at < field.payload.size(); at += sizeof(float)) {
          items.push_back(FloatAt(field.payload.substr(at)));
        }
      });
    case Argument::kInts:
      return ReadList<int64_t>(message, [](const Field& field, auto& items) {
        wire::ForEachVarint(field, [&](uint64_t number) {
          items.push_back(static_cast<int64_t>(number));
        });
      });
    case Argument::kStrings:
      return ReadList<std::string_view>(message,
                                        [](const Field& field, auto& items) {
                                          items.push_back(field.payload);
                                        });
    case Argument::kTensor:
    case Argument::kTensors:
      return ReadTensors(message, *tag, module);
    default:
      return OpaqueAttribute{message};
  }
}

void ReadHiddenUses(std::string_view type, NodeId node, Module& module,
                    Blobs& blobs) {
  if (const std::optional<dialects::KeyRule> rule = dialects::KeyRuleOf(type)) {
    ReadKeys(*rule, node, module, blobs);
  }
  const bool is_recurrent =
      type == dialects::kRecurrent || type == dialects::kRecurrentGradient;
  if (is_recurrent && module.FindAttribute(node, "timestep") == nullptr) {
    blobs.Imply("timestep");
  }
  if (type == dialects::kRecurrentGradient) {
    PinDerivedNames(node, module, blobs);
  }
  if (dialects::OperatorNamed("caffe2", type).Has(dialects::kTakesAnyBlobs) &&
      module.regions(node).empty()) {
    return;
  }
  for (const auto values : {module.operands(node), module.results(node)}) {
    for (const ValueId value : values) {
      if (value.valid()) blobs.TieVersions(module.name_id(value));
    }
  }
}

}  // namespace namekeep::netdef_format
