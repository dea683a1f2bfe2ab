#include "namekeep/converters/text/print/text_writer.h"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/text/print/printer.h"
#include "namekeep/converters/text/source.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/ir/core/source.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::text_format {
namespace {

std::vector<Diagnostic> Describe(const Module& module, const Losses& losses) {
  using internal::Plural;
  std::vector<Diagnostic> warnings;
  const auto warn = [&](size_t count, std::string_view noun,
                        std::string_view fate) {
    if (count > 0) {
      warnings.push_back(internal::NotKept(
          absl::StrCat("the text ", fate, " ", Plural(count, noun))));
    }
  };
  warn(losses.elided_tensors, "tensor",
       "cannot become a model file again: it elides the data of");
  warn(losses.changed_names, "value",
       "tells namesakes apart by adding \".N\" to");
  warn(losses.annotations, "annotation", "leaves out");
  const internal::Source* source = internal::ModuleAccess::source(module);
  if (const TextSource* text = TextSource::Of(module)) {
    warn(text->lost_comments, "comment",
         "keeps only the comments that follow nodes, and so loses");
  } else if (source != nullptr && !source->unmodelled().empty()) {
    warnings.push_back(internal::NotKept(
        absl::StrCat("the text leaves out any ", source->unmodelled())));
  }
  return warnings;
}

// The text spells a name at each use, where TFLite has only a number.
absl::Status CheckRepetition(const Module& module) {
  constexpr uint64_t kFreeBytes = uint64_t{1} << 29;
  const internal::Source* source = internal::ModuleAccess::source(module);
  if (source == nullptr) return absl::OkStatus();
  uint64_t bytes = 0;
  for (const UseId use : module.use_ids()) {
    const ValueId value = module.is_erased(use) ? ValueId() : module.value(use);
    if (value.valid()) bytes += module.name(value).size();
  }
  const uint64_t limit = kFreeBytes + source->bytes().size();
  if (bytes <= limit) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the text would repeat names for ", bytes, " bytes, over the limit of ",
      limit, "; shorten them with `namekeep legalize --max-length`"));
}

}  // namespace

absl::StatusOr<WriteResult> WriteText(const Module& module,
                                      const std::string& path,
                                      const WriteOptions& options,
                                      bool always_print) {
  NK_ASSIGN_OR_RETURN(file::OutputTarget target, file::FindOutputTarget(path));
  NK_RETURN_IF_ERROR(file::AtPath(path, Verify(module)));
  if (const TextSource* source = TextSource::Of(module);
      source != nullptr && source->revision == module.revision() &&
      !always_print) {
    return file::WriteModel(std::move(target), options, &source->origin,
                            [&](file::PieceSink sink) { sink(source->given); });
  }
  NK_RETURN_IF_ERROR(file::AtPath(path, CheckRepetition(module)));
  Losses losses;
  if (options.dry_run) {
    losses = Print(module, [](std::string_view /*piece*/) {});
  }
  NK_ASSIGN_OR_RETURN(WriteResult result,
                      file::WriteModel(std::move(target), options, nullptr,
                                       [&](file::PieceSink sink) {
                                         losses = Print(module, sink);
                                       }));
  result.warnings = Describe(module, losses);
  return result;
}

}  // namespace namekeep::text_format
