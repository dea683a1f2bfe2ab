#include "namekeep/converters/netdef/schema.h"

#include <algorithm>
#include <cstddef>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/wire_validator.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::netdef_format {
namespace {

using wire::FieldRule;

constexpr FieldSpec::Count kMany = FieldSpec::kMany;
constexpr FieldSpec::Count kPacked = FieldSpec::kPacked;

std::vector<MessageSpec> MakeMessages() {
  return {
      {"NetDef",
       {{"name", 1, "string"},
        {"op", 2, "OperatorDef", kMany},
        {"type", 3, "bytes"},
        {"num_workers", 4, "int32"},
        {"device_option", 5, "DeviceOption"},
        {"arg", 6, "Argument", kMany},
        {"external_input", 7, "string", kMany},
        {"external_output", 8, "string", kMany},
        {"partition_info", 9, "PartitionInfo", kMany}}},
      {"OperatorDef",
       {{"input", 1, "string", kMany},
        {"output", 2, "string", kMany},
        {"name", 3, "string"},
        {"type", 4, "string"},
        {"arg", 5, "Argument", kMany},
        {"device_option", 6, "DeviceOption"},
        {"engine", 7, "bytes"},
        {"control_input", 8, "string", kMany},
        {"is_gradient_op", 9, "bool"},
        {"debug_info", 10, "bytes"},
        {"domain", 11, "bytes"},
        {"op_version", 12, "int64"}}},
      {"Argument",
       {{"name", 1, "string"},
        {"f", 2, "float"},
        {"i", 3, "int64"},
        {"s", 4, "bytes"},
        {"floats", 5, "float", kMany},
        {"ints", 6, "int64", kMany},
        {"strings", 7, "bytes", kMany},
        {"n", 8, "NetDef"},
        {"nets", 9, "NetDef", kMany},
        {"t", 10, "TensorProto"},
        {"tensors", 11, "TensorProto", kMany},
        {"qtensors", 12, "QTensorProto", kMany}}},
      {"TensorProto",
       {{"dims", 1, "int64", kMany},
        {"data_type", 2, "DataType"},
        {"float_data", 3, "float", kPacked},
        {"int32_data", 4, "int32", kPacked},
        {"byte_data", 5, "bytes"},
        {"string_data", 6, "bytes", kMany},
        {"name", 7, "string"},
        {"device_detail", 8, "DeviceOption"},
        {"double_data", 9, "double", kPacked},
        {"int64_data", 10, "int64", kPacked},
        {"segment", 11, "Segment"},
        {"raw_data", 13, "bytes"},
        {"data_format", 15, "uint32"}}},
      {"Segment", {{"begin", 1, "int64"}, {"end", 2, "int64"}}},
      {"QTensorProto",
       {{"dims", 1, "int64", kMany},
        {"precision", 2, "int32"},
        {"scale", 3, "double"},
        {"bias", 4, "double"},
        {"is_signed", 5, "bool"},
        {"data", 6, "int32", kPacked},
        {"name", 7, "bytes"},
        {"data_type", 8, "DataType"},
        {"scales", 9, "double", kMany},
        {"biases", 10, "double", kMany},
        {"axis", 11, "int32"},
        {"is_multiparam", 12, "bool"}}},
      {"DeviceOption",
       {{"device_type", 1, "int32"},
        {"device_id", 2, "int32"},
        {"random_seed", 3, "uint32"},
        {"node_name", 4, "bytes"},
        {"numa_node_id", 5, "int32"},
        {"extra_info", 6, "bytes", kMany}}},
      {"PartitionInfo",
       {{"name", 1, "bytes"},
        {"device_id", 2, "int32", kMany},
        {"extra_info", 3, "bytes"},
        {"backend_options", 4, "BackendOptions", kMany}}},
      {"BackendOptions",
       {{"backend_name", 1, "bytes"}, {"option", 2, "MapFieldEntry", kMany}}},
      {"MapFieldEntry", {{"key", 1, "bytes"}, {"val", 2, "bytes"}}},
  };
}

// Messages().size() for a scalar type.
size_t IndexOf(std::string_view message) {
  const std::vector<MessageSpec>& all = Messages();
  return static_cast<size_t>(std::find_if(all.begin(), all.end(),
                                          [&](const MessageSpec& each) {
                                            return each.name == message;
                                          }) -
                             all.begin());
}

FieldRule RuleFor(const FieldSpec& field) {
  if (const size_t index = IndexOf(field.type); index < Messages().size()) {
    return {FieldRule::kMessage, static_cast<uint8_t>(index + 1)};
  }
  if (field.type == "string") return {FieldRule::kName};
  if (field.type == "bytes" || field.count == FieldSpec::kOne) return {};
  if (field.type == "float") return {FieldRule::kPacked32};
  return {field.type == "double" ? FieldRule::kPacked64
                                 : FieldRule::kPackedVarints};
}

// The root stands first, and again among the others, as a message within one.
wire::Schema SchemaFor(std::string_view root) {
  wire::Schema schema(1);
  for (const MessageSpec& message : Messages()) {
    wire::MessageRule& rule = schema.emplace_back();
    rule.name = message.name;
    for (const FieldSpec& field : message.fields) {
      rule.fields[static_cast<size_t>(field.number)] = RuleFor(field);
    }
  }
  schema.front() = schema[IndexOf(root) + 1];
  schema[1].nesting = wire::MessageRule::kRegion;
  return schema;
}

bool IsPrintable(std::string_view text) {
  return std::all_of(text.begin(), text.end(),
                     [](char c) { return static_cast<uint8_t>(c) >= ' '; });
}

}  // namespace

const std::vector<MessageSpec>& Messages() {
  static const absl::NoDestructor<std::vector<MessageSpec>> kMessages(
      MakeMessages());
  return *kMessages;
}

absl::StatusOr<Capacity> ValidateNet(std::string_view bytes) {
  if (bytes.size() > wire::kMaxMessageBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the net is larger than protobuf's limit of ",
                     wire::kMaxMessageBytes, " bytes"));
  }
  NK_ASSIGN_OR_RETURN(const wire::Census census,
                      wire::Validate(bytes, SchemaFor("NetDef")));
  const auto& of_operators = census[IndexOf("OperatorDef") + 1];
  Capacity capacity;
  capacity.nodes = census[0][wire::NumberOf(NetDef::kOperator)] +
                   census[1][wire::NumberOf(NetDef::kOperator)];
  capacity.values = census[0][wire::NumberOf(NetDef::kInput)] +
                    of_operators[wire::NumberOf(OperatorDef::kOutput)];
  capacity.uses = of_operators[wire::NumberOf(OperatorDef::kInput)];
  capacity.names = capacity.values;
  return capacity;
}

absl::Status ValidateFields(std::string_view name, std::string_view bytes) {
  return wire::Validate(bytes, SchemaFor(name)).status();
}

bool LooksLikeNet(std::string_view bytes) {
  size_t parsed = 0;
  for (const wire::Field& field : wire::Fields(bytes)) {
    if (field.tag == NetDef::kOperator) {
      const std::string_view type =
          wire::LastField({field.payload}, OperatorDef::kType).payload;
      return !type.empty() && IsPrintable(type);
    }
    const bool is_name = field.tag == NetDef::kName ||
                         field.tag == NetDef::kInput ||
                         field.tag == NetDef::kOutput;
    // ONNX starts with a number where a net has its name, and TensorFlow with a
    // message.
    if (is_name
            ? !IsPrintable(field.payload)
            : wire::NumberOf(field.tag) == 1 || wire::NumberOf(field.tag) > 9) {
      return false;
    }
    parsed += field.whole.size();
  }
  return !bytes.empty() && parsed == bytes.size();
}

}  // namespace namekeep::netdef_format
