#include "namekeep/converters/text/text.h"

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/text/parse/parser.h"
#include "namekeep/converters/text/print/printer.h"
#include "namekeep/converters/text/print/text_writer.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {

absl::StatusOr<Module> ParseIr(std::string_view text) {
  return text_format::Parse(file::HoldModel(std::string(text)));
}

absl::StatusOr<Module> ParseIr(std::string_view text, ValuesByName& values) {
  return text_format::Parse(file::HoldModel(std::string(text)), &values);
}

absl::StatusOr<Module> ReadIrFile(const std::string& path) {
  NK_ASSIGN_OR_RETURN(const ModelFile model, file::OpenModel(path));
  return file::AtPath(path, text_format::Parse(model));
}

std::string PrintIr(const Module& module) {
  if (const absl::Status status = text_format::CheckRepetition(module);
      !status.ok()) {
    return absl::StrCat("# not printed: ", status.message(), "\n");
  }
  std::string text;
  text_format::Print(module, [&](std::string_view piece) { text += piece; });
  return text;
}

absl::StatusOr<WriteResult> WriteIrFile(const Module& module,
                                        const std::string& path,
                                        const WriteOptions& options) {
  return file::WriteModel(module, text_format::EncodeText(module, {}), path,
                          options);
}

Format IrFormat() {
  const auto read = [](const ModelFile& model,
                       const FormatOptions& /*options*/) {
    return text_format::Parse(model);
  };
  Format format = {"ir",    "IR text",
                   {".ir"}, text_format::LooksLikeIr,
                   read,    text_format::EncodeText,
                   {"*"}};
  format.name_as_written = text_format::NameAsPrinted;
  return format;
}

}  // namespace namekeep
