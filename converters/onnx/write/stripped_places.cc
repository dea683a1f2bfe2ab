// Finds where stripped text would stand in the file of an edited module.

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/converters/onnx/read/text_fields.h"
#include "namekeep/converters/onnx/write/model_writer.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/names/stored_texts.h"

namespace namekeep::onnx_format {

// Rare enough to hold the model in memory for.
void OnnxSource::ForEachStrippedFrom(
    const Module& module, absl::FunctionRef<bool(LooseText)> stripped,
    StrippedVisit visit) const {
  TextEdits edits = module.text_edits();
  edits.reinserted.clear();
  for (size_t sort = 0; sort < internal::kLooseSorts.size(); ++sort) {
    const auto kind = static_cast<LooseText>(sort);
    if (stripped(kind)) edits.stripped &= ~TextEdits::BitOf(kind);
  }
  if (HasStructureOf(module) && edits.stripped == 0) {
    return ForEachStripped(stripped, visit);
  }
  ModelWriter writer(module, edits, /*moved=*/{});
  if (!writer.Prepare().ok()) {
    // There is no such file, so the text is kept with a place that fits none.
    return ForEachStripped(
        stripped, [&](LooseText kind, const std::string& /*place*/,
                      std::string_view text) { visit(kind, "", text); });
  }
  std::string bytes;
  bytes.reserve(writer.size());
  writer.Write([&](std::string_view piece) { bytes += piece; });
  ForEachStrippedField(bytes, stripped, visit);
}

}  // namespace namekeep::onnx_format
