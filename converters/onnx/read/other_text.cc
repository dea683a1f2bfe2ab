#include "namekeep/converters/onnx/read/other_text.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/schema.h"
#include "namekeep/converters/onnx/read/tensor_data.h"
#include "namekeep/converters/onnx/read/text_fields.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {
namespace {

using VisitText = absl::FunctionRef<void(std::string_view, std::string_view)>;

constexpr std::string_view kDeviceName = "a device's name";
constexpr std::string_view kOfFunction = "a function's attributes";
constexpr std::string_view kUnknownField =
    "fields that namekeep does not know, or that others override";

bool IsAmong(uint32_t tag, std::initializer_list<uint32_t> tags) {
  return std::count(tags.begin(), tags.end(), tag) > 0;
}

// The numbers and the names of the schema, and the strings that the IR has.
bool IsAccountedFor(Message message, uint32_t tag) {
  const uint32_t number = wire::NumberOf(tag);
  if (wire::TypeOf(tag) != wire::kBytes) return false;
  if (number < wire::kFieldNumberLimit &&
      ModelSchema()[IndexOf(message)].fields[number].kind !=
          wire::FieldRule().kind) {
    return true;
  }
  switch (message) {
    case Message::kNode:
      return IsAmong(
          tag, {NodeProto::kOpType, NodeProto::kDomain, NodeProto::kOverload});
    case Message::kFunction:
      return IsAmong(tag, {FunctionProto::kDomain, FunctionProto::kOverload});
    case Message::kAttribute:
      return IsAmong(tag, {AttributeProto::kName, AttributeProto::kString,
                           AttributeProto::kStrings});
    case Message::kTensor:
      return IsAmong(tag, {TensorProto::kRawData, TensorProto::kStringData});
    default:
      return false;
  }
}

// Of any other string, only the last counts.
bool Repeats(Message message, uint32_t tag) {
  switch (message) {
    case Message::kNode:
      return IsAmong(tag, {NodeProto::kInput, NodeProto::kOutput});
    case Message::kFunction:
      return IsAmong(tag, {FunctionProto::kInput, FunctionProto::kOutput});
    case Message::kAttribute:
      return tag != AttributeProto::kName && tag != AttributeProto::kString;
    case Message::kTensor:
      return tag != TensorProto::kName;
    case Message::kSparseTensor:
    case Message::kDeviceGroup:
      return true;
    default:
      return false;
  }
}

bool IsString(const wire::Field& field) {
  return wire::TypeOf(field.tag) == wire::kBytes ||
         wire::TypeOf(field.tag) == wire::kStartGroup;
}

// The validator has bounded the depth of this recursion.
class OtherTextFinder {
 public:
  explicit OtherTextFinder(VisitText visit) : visit_(visit) {}

  void VisitModel(std::string_view model) {
    for (const wire::Field& field : wire::Fields(model)) {
      if (field.tag != ModelProto::kFunctions) continue;
      overloads_.insert(
          wire::LastField({field.payload}, FunctionProto::kOverload).payload);
    }
    Visit(model, Message::kModel);
  }

 private:
  void Visit(std::string_view bytes, Message message) {
    absl::InlinedVector<wire::Field, 4> singular;
    for (const wire::Field& field : wire::Fields(bytes)) {
      if (!IsString(field) || LooseTextIn(message, field).has_value()) continue;
      if (const std::optional<Message> inner = MessageIn(message, field)) {
        VisitInner(message, field, *inner);
      } else if (!IsAccountedFor(message, field.tag)) {
        visit_(PhraseFor(message, field.tag), field.payload);
      } else if (!Repeats(message, field.tag)) {
        auto* earlier = std::find_if(
            singular.begin(), singular.end(),
            [&](const wire::Field& each) { return each.tag == field.tag; });
        if (earlier == singular.end()) {
          singular.push_back(field);
        } else if (const wire::Field old = std::exchange(*earlier, field);
                   old.payload != field.payload) {
          visit_(kUnknownField, old.payload);
        }
      }
    }
  }

  static std::string_view PhraseFor(Message message, uint32_t tag) {
    if (message == Message::kNodeDevice &&
        tag == NodeDeviceProto::kConfiguration) {
      return kDeviceName;
    }
    const bool is_of_function =
        (message == Message::kFunction && tag == FunctionProto::kAttribute) ||
        (message == Message::kAttribute && tag == AttributeProto::kReference);
    return is_of_function ? kOfFunction : kUnknownField;
  }

  void VisitAll(std::string_view bytes, std::initializer_list<uint32_t> tags,
                std::string_view what) {
    for (const wire::Field& field : wire::Fields(bytes)) {
      if (IsAmong(field.tag, tags)) visit_(what, field.payload);
    }
  }

  void VisitAllBut(std::string_view bytes, std::initializer_list<uint32_t> tags,
                   std::string_view what) {
    for (const wire::Field& field : wire::Fields(bytes)) {
      if (IsString(field) && !IsAmong(field.tag, tags)) {
        visit_(what, field.payload);
      }
    }
  }

  void VisitInner(Message outer, const wire::Field& field, Message inner) {
    if (inner == Message::kFlat) return VisitFlat(outer, field);
    if (inner == Message::kAttribute) VisitAttribute(outer, field.payload);
    if (inner == Message::kTensor) VisitTensor(field.payload);
    if (inner == Message::kNode) VisitOverload(field.payload);
    if (outer == Message::kQuantization) VisitParameter(field.payload);
    Visit(field.payload, inner);
  }

  // The schema has one type for these.
  void VisitFlat(Message outer, const wire::Field& field) {
    if (outer == Message::kType) {
      VisitAllBut(field.payload, {}, "the names of opaque types");
    } else if (outer == Message::kModel &&
               field.tag == ModelProto::kConfiguration) {
      VisitAll(field.payload, {DevicesProto::kName, DevicesProto::kDevice},
               kDeviceName);
      VisitAllBut(field.payload, {DevicesProto::kName, DevicesProto::kDevice},
                  kUnknownField);
    } else if (outer == Message::kTensor &&
               field.tag == TensorProto::kExternalData) {
      VisitAllBut(field.payload, {EntryProto::kKey, EntryProto::kValue},
                  kUnknownField);
    } else {
      VisitAllBut(field.payload, {OpsetProto::kDomain}, kUnknownField);
    }
  }

  // The IR has no default, and of a node's only what the stated type asks for.
  void VisitAttribute(Message owner, std::string_view attribute) {
    if (owner == Message::kFunction) {
      return VisitAll(attribute,
                      {AttributeProto::kName, AttributeProto::kString,
                       AttributeProto::kStrings},
                      kOfFunction);
    }
    const auto type = static_cast<AttributeType>(
        wire::LastField({attribute}, AttributeProto::kType).varint);
    if (type == AttributeType::kUndefined) return;
    if (type != AttributeType::kString) {
      VisitAll(attribute, {AttributeProto::kString}, kUnknownField);
    }
    if (type != AttributeType::kStrings) {
      VisitAll(attribute, {AttributeProto::kStrings}, kUnknownField);
    }
  }

  void VisitOverload(std::string_view node) {
    const std::string_view overload =
        wire::LastField({node}, NodeProto::kOverload).payload;
    if (!overloads_.contains(overload)) visit_(kUnknownField, overload);
  }

  // Of its entries, the location in force is the IR's, and numbers tell
  // nothing.
  void VisitTensor(std::string_view tensor) {
    const std::string_view location =
        FindExternalData({tensor}).value_or(ExternalData()).location;
    for (const wire::Field& field : wire::Fields(tensor)) {
      if (field.tag != TensorProto::kExternalData ||
          LooseTextIn(Message::kTensor, field).has_value()) {
        continue;
      }
      const std::string_view value =
          wire::LastField({field.payload}, EntryProto::kValue).payload;
      if (value.data() != location.data() &&
          !std::all_of(value.begin(), value.end(), absl::ascii_isxdigit)) {
        visit_(kUnknownField, value);
      }
    }
    const uint64_t type =
        wire::LastField({tensor}, TensorProto::kDataType).varint;
    if (dialects::OnnxElementType(type) != ElementType::kString) {
      VisitAll(tensor, {TensorProto::kStringData}, kUnknownField);
    }
  }

  void VisitParameter(std::string_view entry) {
    const std::string_view key =
        wire::LastField({entry}, EntryProto::kKey).payload;
    if (key == "SCALE_TENSOR" || key == "ZERO_POINT_TENSOR") return;
    VisitAll(entry, {NamesTensor(key) ? EntryProto::kKey : EntryProto::kValue},
             "quantisation annotations");
  }

  VisitText visit_;
  absl::flat_hash_set<std::string_view> overloads_;  // Of the functions.
};

}  // namespace

void ForEachDeviceName(std::string_view model,
                       absl::FunctionRef<void(std::string_view)> visit) {
  OtherTextFinder([&](std::string_view what, std::string_view text) {
    if (what == kDeviceName && !text.empty()) visit(text);
  }).VisitModel(model);
}

void ForEachOtherText(std::string_view model, VisitText visit) {
  OtherTextFinder([&](std::string_view what, std::string_view text) {
    if (what != kDeviceName && !text.empty()) visit(what, text);
  }).VisitModel(model);
}

}  // namespace namekeep::onnx_format
