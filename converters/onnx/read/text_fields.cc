#include "namekeep/converters/onnx/read/text_fields.h"

#include <array>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::onnx_format {
namespace {

struct LooseTag {
  Message message;
  uint32_t tag;
  LooseText kind;
};

constexpr std::array<LooseTag, 18> kLooseTags = {{
    {Message::kNode, NodeProto::kDocString, LooseText::kDocString},
    {Message::kNode, NodeProto::kMetadata, LooseText::kNodeMetadata},
    {Message::kModel, ModelProto::kProducerName, LooseText::kOtherMetadata},
    {Message::kModel, ModelProto::kProducerVersion, LooseText::kOtherMetadata},
    {Message::kModel, ModelProto::kDomain, LooseText::kOtherMetadata},
    {Message::kModel, ModelProto::kDocString, LooseText::kDocString},
    {Message::kModel, ModelProto::kMetadata, LooseText::kOtherMetadata},
    {Message::kGraph, GraphProto::kDocString, LooseText::kDocString},
    {Message::kGraph, GraphProto::kMetadata, LooseText::kOtherMetadata},
    {Message::kFunction, FunctionProto::kDocString, LooseText::kDocString},
    {Message::kFunction, FunctionProto::kMetadata, LooseText::kOtherMetadata},
    {Message::kAttribute, AttributeProto::kDocString, LooseText::kDocString},
    {Message::kValueInfo, ValueInfoProto::kDocString, LooseText::kDocString},
    {Message::kValueInfo, ValueInfoProto::kMetadata, LooseText::kOtherMetadata},
    {Message::kTensor, TensorProto::kDocString, LooseText::kDocString},
    {Message::kTensor, TensorProto::kMetadata, LooseText::kOtherMetadata},
    {Message::kType, TypeProto::kDenotation, LooseText::kOtherMetadata},
    {Message::kDim, DimProto::kDenotation, LooseText::kOtherMetadata},
}};

// Whether it is one that neither the specification nor QONNX gives a meaning.
bool IsExtraEntry(Message message, const wire::Field& field) {
  const bool is_external =
      message == Message::kTensor && field.tag == TensorProto::kExternalData;
  if (!is_external && (message != Message::kQuantization ||
                       field.tag != QuantizationProto::kParameters)) {
    return false;
  }
  const std::string_view key =
      wire::LastField({field.payload}, EntryProto::kKey).payload;
  if (is_external) {
    return key != "location" && key != "offset" && key != "length" &&
           key != "checksum";
  }
  return !NamesTensor(key) && key != "finn_datatype" &&
         key != "tensor_layout" && key != "tensor_sparsity";
}

class StrippedFieldFinder {
 public:
  struct Found {
    LooseText kind;
    FieldPlace place;
    wire::Field field;
  };

  explicit StrippedFieldFinder(absl::FunctionRef<bool(LooseText)> stripped)
      : stripped_(stripped) {}

  std::vector<Found> Run(std::string_view model) && {
    Visit(model, Message::kModel);
    for (Found& each : found_) {
      each.place.count = counts_[IndexOf(each.place.message)];
    }
    return std::move(found_);
  }

 private:
  // The validator has bounded the depth of this recursion.
  void Visit(std::string_view bytes, Message message) {
    FieldPlace place = {message, counts_[IndexOf(message)]++, 0, 0};
    for (const wire::Field& field : wire::Fields(bytes)) {
      if (const auto kind = LooseTextIn(message, field);
          kind.has_value() && stripped_(*kind)) {
        found_.push_back({*kind, place, field});
        continue;
      }
      ++place.fields_before;
      if (const auto inner = MessageIn(message, field)) {
        Visit(field.payload, *inner);
      }
    }
  }

  absl::FunctionRef<bool(LooseText)> stripped_;
  std::array<uint32_t, IndexOf(Message::kMessageCount)> counts_ = {};
  std::vector<Found> found_;
};

class FieldRespeller {
 public:
  using Fields = std::vector<std::pair<wire::Field, std::string>>;

  explicit FieldRespeller(const Respelling& respelling)
      : respelling_(respelling) {}

  absl::StatusOr<Fields> Run(std::string_view model) && {
    Visit(model, Message::kModel);
    NK_RETURN_IF_ERROR(status_);
    return std::move(fields_);
  }

 private:
  void Respell(Symbol symbol, const wire::Field& field) {
    const std::string_view text = respelling_.Of(symbol, field.payload);
    if (field.tag != 0 && text != field.payload) {
      fields_.emplace_back(field, text);
    }
  }

  void Respell(Symbol symbol, std::string_view message, uint32_t tag) {
    Respell(symbol, wire::LastField({message}, tag));
  }

  // Returns the old dialect.
  std::string RespellDomain(std::string_view message, uint32_t tag) {
    const wire::Field field = wire::LastField({message}, tag);
    std::string dialect = DialectOf(field.payload);
    const std::string_view text = respelling_.Of(Symbol::kDialect, dialect);
    if (field.tag != 0 && text != dialect) {
      fields_.emplace_back(field, DomainOf(text));
    }
    return dialect;
  }

  void RespellFunction(std::string_view message, uint32_t name_tag,
                       uint32_t domain_tag, uint32_t overload_tag) {
    const wire::Field name = wire::LastField({message}, name_tag);
    const std::string dialect = RespellDomain(message, domain_tag);
    const auto found = respelling_.table.find(
        {Symbol::kFunction, absl::StrCat(dialect, "::", name.payload)});
    if (found == respelling_.table.end()) return;
    Respell(Symbol::kOverload, message, overload_tag);
    std::string_view new_name = found->second;
    if (name.tag != 0 &&
        absl::ConsumePrefix(
            &new_name,
            absl::StrCat(respelling_.Of(Symbol::kDialect, dialect), "::"))) {
      fields_.emplace_back(name, new_name);
    } else {
      status_.Update(absl::FailedPreconditionError(
          absl::StrCat("the function ", Quote(found->first.second),
                       " cannot be called ", Quote(found->second))));
    }
  }

  void VisitEntry(Message message, const wire::Field& field) {
    const auto key = [&] {
      return wire::LastField({field.payload}, EntryProto::kKey).payload;
    };
    if ((message == Message::kModel && field.tag == ModelProto::kOpsetImport) ||
        (message == Message::kFunction &&
         field.tag == FunctionProto::kOpsetImport)) {
      RespellDomain(field.payload, OpsetProto::kDomain);
    } else if (message == Message::kModel &&
               field.tag == ModelProto::kConfiguration) {
      for (const wire::Field& name : wire::Fields(field.payload)) {
        if (name.tag == DevicesProto::kName ||
            name.tag == DevicesProto::kDevice) {
          Respell(Symbol::kDevice, name);
        }
      }
    } else if (message == Message::kTensor &&
               field.tag == TensorProto::kExternalData && key() == "location") {
      Respell(Symbol::kFile, field.payload, EntryProto::kValue);
    } else if (message == Message::kQuantization && !NamesTensor(key())) {
      Respell(Symbol::kLiteral, field.payload, EntryProto::kValue);
    }
  }

  void Visit(std::string_view bytes, Message message) {
    if (message == Message::kNode) {
      RespellFunction(bytes, NodeProto::kOpType, NodeProto::kDomain,
                      NodeProto::kOverload);
    }
    if (message == Message::kNodeDevice) {
      Respell(Symbol::kDevice, bytes, NodeDeviceProto::kConfiguration);
    }
    if (message == Message::kFunction) {
      RespellFunction(bytes, FunctionProto::kName, FunctionProto::kDomain,
                      FunctionProto::kOverload);
    }
    for (const wire::Field& field : wire::Fields(bytes)) {
      const auto inner = MessageIn(message, field);
      if (inner == Message::kFlat || inner == Message::kBinding) {
        VisitEntry(message, field);
      } else if (inner.has_value() && inner != Message::kValueInfo) {
        Visit(field.payload, *inner);
      }
    }
  }

  const Respelling& respelling_;
  Fields fields_;
  absl::Status status_;
};

}  // namespace

std::optional<LooseText> LooseTextIn(Message message,
                                     const wire::Field& field) {
  for (const LooseTag& each : kLooseTags) {
    if (each.tag == field.tag && each.message == message &&
        !field.payload.empty()) {
      return each.kind;
    }
  }
  if (IsExtraEntry(message, field) && !field.payload.empty()) {
    return LooseText::kExtraEntry;
  }
  return std::nullopt;
}

std::optional<Message> MessageIn(Message message, const wire::Field& field) {
  const uint32_t number = wire::NumberOf(field.tag);
  if (wire::TypeOf(field.tag) != wire::kBytes ||
      number >= wire::kFieldNumberLimit) {
    return std::nullopt;
  }
  const wire::FieldRule rule = ModelSchema()[IndexOf(message)].fields[number];
  if (rule.kind != wire::FieldRule::kMessage) return std::nullopt;
  return static_cast<Message>(rule.message);
}

std::string FieldPlace::Text() const {
  return absl::StrCat(ModelSchema()[IndexOf(message)].name, " ", number, " of ",
                      count, ", field ", fields_before);
}

void ForEachStrippedField(std::string_view model,
                          absl::FunctionRef<bool(LooseText)> stripped,
                          Source::StrippedVisit visit) {
  for (const auto& found : StrippedFieldFinder(stripped).Run(model)) {
    visit(found.kind, found.place.Text(), found.field.whole);
  }
}

void ForEachLooseField(
    std::string_view model,
    absl::FunctionRef<void(LooseText, const wire::Field&)> visit) {
  const auto any = [](LooseText /*kind*/) { return true; };
  for (const auto& found : StrippedFieldFinder(any).Run(model)) {
    visit(found.kind, found.field);
  }
}

absl::StatusOr<std::vector<std::pair<wire::Field, std::string>>>
RespelledFields(std::string_view model, const Respelling& respelling) {
  return FieldRespeller(respelling).Run(model);
}

// The specification's are SCALE_TENSOR and ZERO_POINT_TENSOR. QONNX keeps
// literals here, such as INT4 under finn_datatype.
bool NamesTensor(std::string_view parameter_key) {
  return absl::EndsWith(parameter_key, "_TENSOR");
}

}  // namespace namekeep::onnx_format
