// Finds where stripped text would stand in the file of an edited module.

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/converters/onnx/read/text_fields.h"
#include "namekeep/converters/onnx/write/model_writer.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

// Rare enough to hold the model in memory for.
void OnnxSource::ForEachStrippedFrom(
    const Module& module, absl::FunctionRef<bool(LooseText)> stripped,
    StrippedVisit visit) const {
  uint32_t others = module.text_edits().stripped;
  for (const LooseText kind : kStrippableTexts) {
    if (stripped(kind)) others &= ~TextEdits::BitOf(kind);
  }
  if (HasStructureOf(module) && others == 0) {
    return ForEachStripped(stripped, visit);
  }
  ModelWriter writer(module);
  writer.StripOnly(others);
  if (!writer.Prepare().ok()) {
    // There is no such file, so the text is kept with a place that fits none.
    return ForEachStripped(
        stripped, [&](LooseText kind, const std::string& /*place*/,
                      std::string_view text) { visit(kind, "", text); });
  }
  std::string bytes;
  bytes.reserve(writer.size());
  writer.Write([&](std::string_view piece) { bytes += piece; });
  ForEachStrippedField(
      bytes, stripped,
      [&](LooseText kind, const FieldPlace& place, const wire::Field& field) {
        visit(kind, place.Text(), field.whole);
      });
}

}  // namespace namekeep::onnx_format
