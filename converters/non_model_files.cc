
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/strings/ascii.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/netdef/fields.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/text/lfs_pointer.h"
#include "namekeep/support/text/unicode.h"
#include "namekeep/support/wire/field.h"
#include "re2/re2.h"

namespace namekeep {
namespace {

// A model has a string there. Its graph has the number of a tensor's integers.
constexpr uint32_t kTensorDataType = wire::Tag(2, wire::kVarint);

bool IsOtherMessage(std::string_view bytes, bool starts_like_net) {
  size_t parsed = 0;
  bool has_operator = false;
  bool has_graph = false;
  bool is_tensor = false;
  for (const wire::Field& field : wire::Fields(bytes)) {
    parsed += field.whole.size();
    has_operator |= field.tag == netdef_format::NetDef::kOperator;
    has_graph |= field.tag == onnx_format::ModelProto::kGraph;
    is_tensor |= field.tag == kTensorDataType;
  }
  return !bytes.empty() && parsed == bytes.size() &&
         !(starts_like_net && has_operator) && (is_tensor || !has_graph);
}

bool IsOtherText(std::string_view bytes) {
  std::string storage;
  const std::string_view text = file::AsUtf8(bytes, storage).value_or("");
  const RE2 operator_or_graph(R"(\bop\s*:?\s*[{<\[]|\bgraph\s*\()",
                              RE2::Latin1);
  return !absl::StripAsciiWhitespace(text).empty() &&
         text.find('\0') == std::string_view::npos &&
         !file::IsLfsPointer(text) &&
         !RE2::PartialMatch(text, operator_or_graph);
}

}  // namespace

bool IsOtherProgramsFile(const std::string& path) {
  const Format* named = FormatOfExtension(path);
  if (named == nullptr || (!IsNetDef(named) && named->name != "ir")) {
    return false;
  }
  const auto input = file::InputFile::Open(path);
  if (!input.ok()) return false;
  const std::string_view bytes = (*input)->bytes();
  const Format* content = FormatOfContent(bytes);
  if (content != nullptr && !IsNetDef(content)) return false;
  const Format* net = FormatNamed("netdef");
  return named == net || content == net ? IsOtherMessage(bytes, content == net)
                                        : IsOtherText(bytes);
}

}  // namespace namekeep
