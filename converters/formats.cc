#include "namekeep/converters/formats.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/dot/dot.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/safetensors/safetensors.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

// Marks are tried in this order: a binary net starts with a line feed, and may
// pass for a net's text.
std::deque<Format>& Table() {
  static absl::NoDestructor<std::deque<Format>> table(std::deque<Format>{
      OnnxFormat(),
      TfliteFormat(),
      CircleFormat(),
      SafetensorsFormat(),
      SafetensorsIndexFormat(),
      IrFormat(),
      NetDefFormat(),
      NetDefTextFormat(),
      DotFormat(),
  });
  return *table;
}

const Format* FindFormat(absl::FunctionRef<bool(const Format&)> fits) {
  const auto found = std::find_if(Table().begin(), Table().end(), fits);
  return found != Table().end() ? &*found : nullptr;
}

bool Has(const std::vector<std::string>& list, std::string_view item) {
  return std::count(list.begin(), list.end(), item) > 0;
}

absl::StatusOr<Module> ReadAs(const ModelFile& model, const Format& format,
                              const FormatOptions& options) {
  if (format.read == nullptr) {
    return absl::InvalidArgumentError(format.title +
                                      " is written, but not read");
  }
  if (options.Get<NetDefOptions>().init_net.has_value() && !IsNetDef(&format)) {
    return absl::InvalidArgumentError(
        "only a NetDef has an init net, and this is " + format.title);
  }
  NK_ASSIGN_OR_RETURN(Module module, format.read(model, options));
  if (module.format().empty()) {
    NamingRules rules = module.rules();
    rules.format = format.name;
    module.SetRules(std::move(rules));
  }
  return module;
}

// ONNX has no mark, and any extension.
absl::StatusOr<Module> ReadUnmarked(const ModelFile& model,
                                    const FormatOptions& options) {
  const Format* onnx = FormatNamed("onnx");
  absl::StatusOr<Module> module = ReadAs(model, *onnx, options);
  const Format* named = FormatOfExtension(model.path);
  if (module.ok() || named == nullptr || named == onnx) return module;
  // It would pass for a net's text.
  if (model.bytes.empty()) {
    return absl::InvalidArgumentError("this is no model: the file is empty");
  }
  if (named->name != "netdef") return ReadAs(model, *named, options);
  // Many formats use ".pb", and any of them would pass for a net with unknown
  // fields.
  if (absl::StartsWith(model.bytes, "\x08")) return module;
  NK_RETURN_IF_ERROR(ReadAs(model, *named, options).status());
  return InvalidArgument(
      "this is neither ONNX nor a NetDef with operators, but may be "
      "TensorFlow's GraphDef; " +
      CiteOption("format", "netdef") + " reads it all the same");
}

bool HasElidedTensor(const Module& module) {
  for (const TensorId tensor : module.tensor_ids()) {
    if (!module.tensor(tensor).bytes.has_value()) return true;
  }
  return false;
}

}  // namespace

absl::Status AddFormat(Format format) {
  if (format.name.empty() || format.encode == nullptr) {
    return absl::InvalidArgumentError("a format needs a name and an `encode`");
  }
  if (FormatNamed(format.name) != nullptr) {
    return absl::AlreadyExistsError("there is a format " + Quote(format.name) +
                                    " already");
  }
  Table().push_back(std::move(format));
  return absl::OkStatus();
}

std::vector<std::string> FormatNames(bool drawings) {
  std::vector<std::string> names;
  for (const Format& each : Table()) {
    if (drawings || each.read != nullptr) names.push_back(each.name);
  }
  return names;
}

const Format* FormatNamed(std::string_view name) {
  return FindFormat([&](const Format& each) { return each.name == name; });
}

const Format* FormatOfExtension(const std::string& path) {
  const std::string extension =
      absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
  return FindFormat(
      [&](const Format& each) { return Has(each.extensions, extension); });
}

const Format* FormatOfContent(std::string_view bytes) {
  return FindFormat([&](const Format& each) {
    return each.has_mark != nullptr && each.has_mark(bytes);
  });
}

const Format& FormatOf(const Module& module) {
  const Format* own = FormatNamed(module.format());
  return own != nullptr ? *own : *FormatNamed("ir");
}

absl::StatusOr<Module> ReadModule(const ModelFile& model, const Format* format,
                                  const FormatOptions& options) {
  if (format == nullptr) format = FormatOfContent(model.bytes);
  return file::AtPath(model.path, format != nullptr
                                      ? ReadAs(model, *format, options)
                                      : ReadUnmarked(model, options));
}

absl::Status CheckTakes(const Format& format, const Module& module) {
  const Format& own = FormatOf(module);
  if (&own == &format || Has(format.takes, "*")) return absl::OkStatus();
  const std::string refusal =
      absl::StrCat("cannot convert ", own.title, " to ", format.title);
  if (own.name == "ir" && HasElidedTensor(module)) {
    return absl::FailedPreconditionError(
        refusal + ": the data of large tensors is elided in the text");
  }
  if (Has(format.takes, own.name)) return absl::OkStatus();
  return Failure(absl::StatusCode::kUnimplemented,
                 Say(refusal,
                     "; any format becomes .ir; .pb, .pbtxt and .ir become one "
                     "another; and ",
                     Cite(Action::kConvert), " lowers TFLite to ONNX"));
}

absl::StatusOr<EncodedModel> EncodeModule(const Module& module,
                                          const Format& format,
                                          const FormatOptions& options) {
  NK_RETURN_IF_ERROR(CheckTakes(format, module));
  return format.encode(module, options);
}

}  // namespace namekeep
