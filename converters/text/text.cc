#include "namekeep/converters/text/text.h"

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/text/parse/parser.h"
#include "namekeep/converters/text/print/printer.h"
#include "namekeep/converters/text/print/text_writer.h"
#include "namekeep/converters/text/source.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

absl::StatusOr<Module> ParseCopy(std::string_view text, ValuesByName* values) {
  const auto source = std::make_shared<text_format::TextSource>();
  source->owned_bytes = text;
  source->given = source->owned_bytes;
  return text_format::Parse(source, values);
}

}  // namespace

absl::StatusOr<Module> ParseIr(std::string_view text) {
  return ParseCopy(text, nullptr);
}

absl::StatusOr<Module> ParseIr(std::string_view text, ValuesByName& values) {
  return ParseCopy(text, &values);
}

absl::StatusOr<Module> ReadIrFile(const std::string& path) {
  NK_ASSIGN_OR_RETURN(file::ModelOrigin origin, file::ModelOrigin::Open(path));
  return file::AtPath(path, text_format::Parse(std::move(origin)));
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
  return text_format::WriteText(module, path, options, /*always_print=*/false);
}

}  // namespace namekeep
