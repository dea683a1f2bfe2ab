#include "namekeep/api/reports/inferred_columns.h"

#include <cmath>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/type_text.h"

namespace namekeep::internal {

void InferredColumns::Complete(ValueId value, TypeId stated,
                               ListedName& listed) {
  const InferredType& type = types_.Of(value);
  const auto [entry, is_new] = known_.try_emplace({&type, stated});
  Columns& known = entry->second;
  auto own = std::tie(known.type, known.shape_text, known.shape, known.has_rank,
                      known.is_inferred);
  auto shown = std::tie(listed.type, listed.shape_text, listed.shape,
                        listed.has_rank, listed.is_inferred);
  if (is_new) CompleteType(type, listed);
  is_new ? own = shown : shown = own;
  if (listed.quantization.has_value()) return;
  if (const auto scales = scales_.ScalesOf(value)) {
    CompleteScales(*scales, listed);
  }
}

void InferredColumns::CompleteType(const InferredType& type,
                                   ListedName& listed) const {
  if (type.element != ElementType::kUnknown) {
    const std::string text = dialects::InferredTypeText(module_, type);
    listed.is_inferred = std::exchange(listed.type, text) != text;
  }
  if (!type.is_tensor()) return;
  if (!type.shape.has_value()) {
    // The file's is then known to be a placeholder, or to hold for one call.
    listed.is_inferred |= std::exchange(listed.has_rank, false);
    listed.shape.clear();
    listed.shape_text.clear();
    return;
  }
  std::vector<ListedName::Dimension> shape;
  std::vector<std::string> texts;
  for (const SymbolicSize size : *type.shape) {
    ListedName::Dimension& shown = shape.emplace_back();
    const std::string text = size.Text();
    const auto* stated =
        listed.shape.size() == type.shape->size()
            ? std::get_if<std::string>(&listed.shape[texts.size()])
            : nullptr;
    if (size.is_number()) {
      shown = *size.number();
    } else if (!text.empty() || stated != nullptr) {
      shown = text.empty() ? *stated : text;
    }
    const auto* symbol = std::get_if<std::string>(&shown);
    texts.push_back(symbol != nullptr ? Escape(*symbol)
                    : text.empty()    ? "?"
                                      : text);
  }
  if (listed.has_rank && listed.shape == shape) return;
  listed.is_inferred = listed.has_rank = true;
  listed.shape = std::move(shape);
  listed.shape_text = absl::StrCat("[", absl::StrJoin(texts, ","), "]");
}

void InferredColumns::CompleteScales(const TensorScales& scales,
                                     ListedName& listed) const {
  Quantization& shown = listed.quantization.emplace();
  shown.axis = scales.scales.size() == 1 ? 0 : scales.axis;
  shown.block_size = scales.block_size;
  for (size_t i = 0; scales.block_size == 0 && i < scales.scales.size(); ++i) {
    shown.scales.push_back(static_cast<float>(scales.scales[i]));
    const double zero = scales.zero_points[i];
    shown.zero_points.push_back(std::abs(zero) <= INT32_MAX ? std::lround(zero)
                                                            : 0);
  }
  listed.quantization_text =
      scales.scales.empty() ? "scaled as it runs" : QuantizationText(shown);
}

}  // namespace namekeep::internal
