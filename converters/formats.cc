#include "namekeep/converters/formats.h"

#include <array>
#include <cstddef>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "namekeep/converters/netdef/schema.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/converters/netdef/text_codec.h"
#include "namekeep/converters/text/parse/parser.h"
#include "namekeep/converters/tflite/read/model_reader.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/support/text/unicode.h"

namespace namekeep::internal {
namespace {

struct Description {
  Format format;
  std::string_view name;
  std::string_view title;
  std::string_view extension;
};

constexpr std::array<Description, 6> kFormats = {{
    {Format::kOnnx, "onnx", "ONNX", ".onnx"},
    {Format::kTflite, "tflite", "TFLite", ".tflite"},
    {Format::kCircle, "circle", "Circle", ".circle"},
    {Format::kNetDef, "netdef", "NetDef", ".pb"},
    {Format::kNetDefText, "pbtxt", "NetDef text", ".pbtxt"},
    {Format::kIr, "ir", "IR text", ".ir"},
}};

std::optional<Format> Find(std::string_view Description::* field,
                           std::string_view text) {
  for (const Description& each : kFormats) {
    if (each.*field == text) return each.format;
  }
  return std::nullopt;
}

Format FormatFor(tflite_format::Flavour flavour) {
  return flavour == tflite_format::Flavour::kCircle ? Format::kCircle
                                                    : Format::kTflite;
}

}  // namespace

std::vector<std::string> FormatNames() {
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const Description& each : kFormats) names.emplace_back(each.name);
  return names;
}

std::optional<Format> FormatNamed(std::string_view name) {
  return Find(&Description::name, name);
}

std::string_view FormatTitle(Format format) {
  return kFormats[static_cast<size_t>(format)].title;
}

std::optional<Format> FormatOfExtension(const std::string& path) {
  return Find(
      &Description::extension,
      absl::AsciiStrToLower(std::filesystem::path(path).extension().string()));
}

std::optional<Format> FormatOfContent(std::string_view bytes) {
  if (const auto flavour = tflite_format::FlavourOf(bytes)) {
    return FormatFor(*flavour);
  }
  std::string storage;
  const std::string_view text = file::AsUtf8(bytes, storage).value_or("");
  if (text_format::LooksLikeIr(text)) return Format::kIr;
  // A binary net starts with a line feed, and its name's length may be a blank.
  if (netdef_format::LooksLikeNet(bytes)) return Format::kNetDef;
  if (netdef_format::LooksLikeNetText(text)) return Format::kNetDefText;
  return std::nullopt;
}

Format FormatOf(const Module& module) {
  if (ModuleAccess::conventions(module).identity_kind == "onnx::Identity") {
    return Format::kOnnx;
  }
  if (const auto* source = tflite_format::TfliteSource::Of(module)) {
    return FormatFor(source->layout.flavour);
  }
  if (const auto* source = netdef_format::NetDefSource::Of(module)) {
    return source->main.from_text.has_value() ? Format::kNetDefText
                                              : Format::kNetDef;
  }
  return Format::kIr;
}

}  // namespace namekeep::internal
