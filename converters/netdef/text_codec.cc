#include "namekeep/converters/netdef/text_codec.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "namekeep/converters/netdef/net_text_scan.h"
#include "namekeep/converters/netdef/net_writer.h"
#include "namekeep/converters/netdef/schema.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/types.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/text_place.h"
#include "namekeep/support/text/unicode.h"
#include "namekeep/support/text/utf8.h"
#include "namekeep/support/wire/emitter.h"

namespace namekeep::netdef_format {
namespace {

namespace pb = google::protobuf;
using FieldProto = pb::FieldDescriptorProto;

// A net, an operator and an argument for each level, and what the last holds.
constexpr int kMaxDepth = 3 * (kMaxNesting + 2);

// By their numbers; "-" for one that is not used.
constexpr std::string_view kDataTypes =
    "UNDEFINED FLOAT INT32 BYTE STRING BOOL UINT8 INT8 UINT16 INT16 INT64 - "
    "FLOAT16 DOUBLE ZERO_COLLISION_HASH REBATCHING_BUFFER";

void Describe(const FieldSpec& spec, FieldProto& field) {
  field.set_name(spec.name);
  field.set_number(spec.number);
  field.set_label(spec.count == FieldSpec::kOne ? FieldProto::LABEL_OPTIONAL
                                                : FieldProto::LABEL_REPEATED);
  if (spec.count == FieldSpec::kPacked) {
    field.mutable_options()->set_packed(true);
  }
  // As bytes, a name need not be UTF-8, and its text is the same.
  const std::string type =
      "TYPE_" +
      absl::AsciiStrToUpper(spec.type == "string" ? "bytes" : spec.type);
  FieldProto::Type scalar = FieldProto::TYPE_BYTES;
  if (FieldProto::Type_Parse(type, &scalar)) {
    field.set_type(scalar);
  } else {
    field.set_type_name(spec.type);
  }
}

// In a pool of its own, so that a host program may link Caffe2's classes.
class Descriptors {
 public:
  Descriptors() {
    pb::FileDescriptorProto file;
    file.set_name("netdef");
    pb::EnumDescriptorProto& types = *file.add_enum_type();
    types.set_name("DataType");
    const std::vector<std::string_view> names = absl::StrSplit(kDataTypes, ' ');
    for (size_t number = 0; number < names.size(); ++number) {
      if (names[number] == "-") continue;
      pb::EnumValueDescriptorProto& value = *types.add_value();
      value.set_name(names[number]);
      value.set_number(static_cast<int>(number));
    }
    for (const MessageSpec& spec : Messages()) {
      pb::DescriptorProto& message = *file.add_message_type();
      message.set_name(spec.name);
      for (const FieldSpec& field : spec.fields) {
        Describe(field, *message.add_field());
      }
    }
    net_ = factory_.GetPrototype(pool_.BuildFile(file)->message_type(0));
  }

  std::unique_ptr<pb::Message> NewNet() const {
    return std::unique_ptr<pb::Message>(net_->New());
  }

 private:
  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_;
  const pb::Message* net_;
};

std::unique_ptr<pb::Message> NewNet() {
  static const absl::NoDestructor<Descriptors> kDescriptors;
  return kDescriptors->NewNet();
}

// The tokenizer counts from 0, in bytes, with a tab stop at every eighth.
size_t PositionOf(std::string_view text, int line, int column) {
  size_t at = 0;
  for (; line > 0 && at < text.size(); ++at) line -= text[at] == '\n' ? 1 : 0;
  for (int seen = 0; seen < column && at < text.size() && text[at] != '\n';
       ++at) {
    seen += text[at] == '\t' ? 8 - seen % 8 : 1;
  }
  return at;
}

class FirstError : public pb::io::ErrorCollector {
 public:
  explicit FirstError(std::string_view text) : text_(text) {}

  void RecordError(int line, pb::io::ColumnNumber column,
                   absl::string_view message) override {
    constexpr size_t kMaxMessageBytes = 300;
    if (message_.empty()) {
      message_ = file::PointAt(
          text_, PositionOf(text_, line, column),
          Escape(internal::TruncateUtf8(message, kMaxMessageBytes)));
    }
  }

  const std::string& message() const { return message_; }

 private:
  std::string_view text_;
  std::string message_;
};

absl::StatusOr<std::string> ToBinary(std::string_view bytes) {
  std::string decoded;
  NK_ASSIGN_OR_RETURN(std::string_view text, file::AsUtf8(bytes, decoded));
  if (text.size() > wire::kMaxMessageBytes) {
    return absl::ResourceExhaustedError(
        "the text is larger than protobuf's limit of 2 GiB");
  }
  // A comment would run on past a line that ends with CR alone.
  if (absl::StrContains(text, '\r') && !absl::StrContains(text, '\n')) {
    text = decoded = absl::StrReplaceAll(text, {{"\r", "\n"}});
  }
  FirstError error(text);
  pb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetRecursionLimit(kMaxDepth);
  const std::unique_ptr<pb::Message> net = NewNet();
  if (!parser.ParseFromString(text, net.get())) {
    return absl::InvalidArgumentError(error.message());
  }
  return net->SerializeAsString();
}

}  // namespace

absl::StatusOr<NetFile> ParseNetText(const ModelFile& text) {
  NK_ASSIGN_OR_RETURN(std::string binary, ToBinary(text.bytes));
  return NetFile{text, std::move(binary)};
}

bool HasComments(const Module& module, Net net) {
  const NetDefSource* source = NetDefSource::Of(module);
  return source != nullptr && source->FileOf(net).from_text.has_value() &&
         ScanNetText(source->FileOf(net).given.bytes).has_comments;
}

absl::StatusOr<EncodedNet> EncodeNetText(
    const Module& module, Net net, const std::optional<std::string>& prefix) {
  if (const NetFile* file = UneditedFile(module, net, prefix);
      file != nullptr && file->from_text.has_value()) {
    return EncodedNet{std::string(file->given.bytes), {}};
  }
  NK_ASSIGN_OR_RETURN(EncodedNet encoded, EncodeNet(module, net, prefix));
  pb::io::CodedInputStream input(
      reinterpret_cast<const uint8_t*>(encoded.bytes.data()),
      static_cast<int>(encoded.bytes.size()));
  input.SetRecursionLimit(kMaxDepth);
  const std::unique_ptr<pb::Message> message = NewNet();
  if (!message->ParseFromCodedStream(&input)) {
    return absl::InternalError("libprotobuf does not accept the net");
  }
  const size_t size = message->ByteSizeLong();
  message->DiscardUnknownFields();
  if (message->ByteSizeLong() != size) {
    encoded.warnings.push_back(internal::NotKept(
        "the text leaves out fields that Caffe2 1.13 does not know"));
  }
  if (HasComments(module, net)) {
    encoded.warnings.push_back(
        internal::NotKept("the text is printed anew, without its comments"));
  }
  if (!pb::TextFormat::PrintToString(*message, &encoded.bytes)) {
    return absl::InternalError("libprotobuf cannot print the net");
  }
  return encoded;
}

bool LooksLikeNetText(std::string_view text) {
  std::string storage;
  text = file::AsUtf8(text, storage).value_or("");
  for (text = absl::StripLeadingAsciiWhitespace(text);
       absl::StartsWith(text, "#");) {
    text = absl::StripLeadingAsciiWhitespace(
        text.substr(std::min(text.find_first_of("\r\n"), text.size())));
  }
  const auto starts = [&](const FieldSpec& field) {
    return absl::StartsWith(text, field.name) &&
           absl::StripLeadingAsciiWhitespace(text.substr(field.name.size()))
                   .find_first_of(":{<") == 0;
  };
  return std::any_of(Messages().front().fields.begin(),
                     Messages().front().fields.end(), starts);
}

}  // namespace namekeep::netdef_format
