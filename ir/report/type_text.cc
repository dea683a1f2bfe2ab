#include "namekeep/ir/type_text.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/ir/escape.h"

namespace namekeep {

std::string ShapeText(const Module& module, TypeId type) {
  if (!type.valid()) return "";
  const auto& shape = module.type_info(type).shape;
  if (!shape.has_value()) return "";
  const auto append = [&](std::string* text, const Dim& dim) {
    if (dim.size.has_value()) {
      absl::StrAppend(text, *dim.size);
    } else {
      *text += dim.symbol.valid() ? Escape(module.name(dim.symbol)) : "?";
    }
  };
  return absl::StrCat("[", absl::StrJoin(*shape, ",", append), "]");
}

std::string QuantizationText(const Module& module, TypeId type) {
  if (!type.valid()) return "";
  const auto& given = module.type_info(type).quantization;
  return given.has_value() ? QuantizationText(*given) : "";
}

std::string QuantizationText(const Quantization& given) {
  if (given.has_blocks() || given.block_size > 0) {
    return absl::StrCat("blocks of ", given.block_size, " on axis ",
                        given.axis);
  }
  if (!given.is_known()) return "custom quantisation";
  if (given.scales.size() > 1) {
    return absl::StrCat(given.scales.size(), " scales on axis ", given.axis);
  }
  return absl::StrCat("scale=", given.scales[0],
                      " zero-point=", absl::StrJoin(given.zero_points, ","));
}

std::string TypeText(const Module& module, TypeId type) {
  std::string text;
  for (size_t depth = 0;; ++depth) {
    const auto finish = [&](std::string_view innermost) {
      return absl::StrCat(text, innermost,
                          depth > 0 ? ShapeText(module, type) : "",
                          std::string(depth, '>'));
    };
    if (!type.valid()) return finish("?");
    const Type& info = module.type_info(type);
    switch (info.kind) {
      case TypeKind::kTensor:
        return finish(ElementTypeName(info.element));
      case TypeKind::kSparseTensor:
        return finish(absl::StrCat("sparse_", ElementTypeName(info.element)));
      case TypeKind::kOpaque:
        return finish(info.spelling.empty() ? "opaque" : Escape(info.spelling));
      case TypeKind::kSequence:
        text += "sequence<";
        break;
      case TypeKind::kOptional:
        text += "optional<";
        break;
      case TypeKind::kMap:
        absl::StrAppend(&text, "map<", ElementTypeName(info.element), ",");
        break;
    }
    type = info.inner;
  }
}

}  // namespace namekeep
