#include "namekeep/converters/tflite/write/label_edits.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/layout/labels.h"
#include "namekeep/converters/tflite/layout/zip_archive.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/ir/names/stored_texts.h"

namespace namekeep::tflite_format {
namespace {

absl::Status AppendZip(const StoredText& text, Patch& patch) {
  const absl::StatusOr<std::optional<ZipArchive>> zip =
      FindZipArchive(text.new_text, 0, 0);
  if (!zip.ok() || !zip->has_value()) return internal::Misplaced(text);
  uint64_t start = 0;
  patch.Write([&](std::string_view piece) { start += piece.size(); });
  std::string bytes = text.new_text;
  for (const ZipArchive::Offset& offset : (*zip)->offsets) {
    std::string number;
    AppendNumber(number, start + offset.target);
    if (number.find_first_not_of('\0', offset.field.size()) !=
        std::string::npos) {
      return internal::Misplaced(text);
    }
    bytes.replace(offset.field.begin, offset.field.size(), number, 0,
                  offset.field.size());
  }
  patch.Append(std::move(bytes));
  return absl::OkStatus();
}

}  // namespace

absl::Status PatchLabels(const Layout& layout, const TextEdits& edits,
                         Patch& patch) {
  const bool strips = edits.Strips(LooseText::kOtherMetadata);
  if (!strips && edits.reinserted.empty() && edits.respelled.table.empty()) {
    return absl::OkStatus();
  }
  std::map<std::string_view, const StoredText*> waiting;
  for (const StoredText& text : edits.reinserted) waiting[text.place] = &text;
  waiting.erase(kDescriptionPlace);

  for (const Label& label : FindLabels(layout).changeable) {
    const std::string_view old = label.extent.In(layout.file);
    if (!label.is_metadata()) {
      const std::string_view text = edits.respelled.Of(
          label.kind == Label::kPath ? Symbol::kFile : Symbol::kMember, old);
      if (text.size() != old.size()) {
        return absl::FailedPreconditionError(
            "the name of an external file or a variable must keep its length");
      }
      patch.Replace(label.extent, text);
    } else if (const auto found = waiting.find(label.place);
               found != waiting.end()) {
      if (old != label.Blank() ||
          old.size() != found->second->new_text.size()) {
        continue;
      }
      patch.Replace(label.extent, found->second->new_text);
      waiting.erase(found);
    } else if (strips) {
      patch.Replace(label.extent, label.Blank());
    }
  }
  const auto zip = waiting.extract(kZipPlace);
  if (!waiting.empty()) return internal::Misplaced(*waiting.begin()->second);
  if (zip.empty()) return absl::OkStatus();
  return layout.zip.has_value() ? internal::Misplaced(*zip.mapped())
                                : AppendZip(*zip.mapped(), patch);
}

}  // namespace namekeep::tflite_format
