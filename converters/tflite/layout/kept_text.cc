#include "namekeep/converters/tflite/layout/kept_text.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/layout/annex.h"
#include "namekeep/converters/tflite/layout/footprint.h"
#include "namekeep/converters/tflite/layout/labels.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/schema/validator.h"
#include "namekeep/ir/escape.h"

namespace namekeep::tflite_format {
namespace {

struct Piece {
  Extent extent;
  std::string_view what;
  std::optional<std::string_view> key;
};

// What may hold text among the data, which is otherwise taken for weights.
void ForEachOddData(
    const Layout& layout,
    absl::FunctionRef<void(std::string_view, std::string_view)> visit) {
  constexpr uint8_t kCustomScheme = 1;
  const Table model = layout.model();
  absl::flat_hash_set<uint32_t> used;
  for (const Table entry : model.List<Table>(ModelTable::kMetadata)) {
    used.insert(entry.Number<uint32_t>(MetadataTable::kBuffer));
  }
  for (const int32_t buffer :
       model.List<int32_t>(ModelTable::kMetadataBuffers)) {
    used.insert(static_cast<uint32_t>(buffer));
  }
  for (const Table subgraph : model.List<Table>(ModelTable::kSubgraphs)) {
    for (const Table tensor : subgraph.List<Table>(SubgraphTable::kTensors)) {
      used.insert(tensor.Number<uint32_t>(TensorTable::kBuffer));
      const Table scheme = tensor.Child(TensorTable::kQuantization);
      if (scheme.Tag(QuantizationTable::kDetails) == kCustomScheme) {
        visit("a custom quantisation",
              scheme.Child(QuantizationTable::kDetails).Bytes(0));
      }
    }
  }
  for (uint32_t i = 0; i < model.List<Table>(ModelTable::kBuffers).size();
       ++i) {
    if (!used.contains(i)) {
      visit("a buffer that no tensor uses", layout.BufferBytes(i));
    }
  }
}

std::vector<Piece> FindPieces(const Layout& layout) {
  std::vector<Piece> pieces;
  const auto add = [&](Extent extent, std::string_view what,
                       std::optional<std::string_view> key = std::nullopt) {
    if (!extent.empty()) pieces.push_back({extent, what, key});
  };
  for (const Table entry : layout.model().List<Table>(ModelTable::kMetadata)) {
    add(layout.ExtentOf(
            layout.BufferBytes(entry.Number<uint32_t>(MetadataTable::kBuffer))),
        "the metadata ", entry.Bytes(MetadataTable::kKey));
  }
  for (const int32_t buffer :
       layout.model().List<int32_t>(ModelTable::kMetadataBuffers)) {
    add(layout.ExtentOf(layout.BufferBytes(static_cast<uint32_t>(buffer))),
        "a metadata buffer");
  }
  ForEachOddData(layout, [&](std::string_view what, std::string_view bytes) {
    add(layout.ExtentOf(bytes), what);
  });
  add({layout.end_before_zip(), layout.file.size()}, "the associated files");
  for (const OutsideData& data : layout.outside) {
    if (data.kind == OutsideData::kOptions) {
      add(data.extent, "an operator's options");
    }
    if (data.kind == OutsideData::kBytecode) {
      add(data.extent, "an accelerator's code");
    }
  }
  VerifyModel(layout.file, layout.flavour, [&](Part part, Extent extent) {
    if (part == Part::kText) {
      add(extent, "a custom operator's name, a metadata key or another label");
    }
    if (part == Part::kBlob) add(extent, "an operator's options");
  }).IgnoreError();

  const Footprint footprint(layout);
  for (const NameSite& site : layout.sites) {
    if (site.string != 0 && footprint.RoomAt(site.string).empty()) {
      add(StringExtent(layout.file, site.string),
          "a string that another field may refer to as well");
    }
  }
  footprint.ForEachGap(
      0, [&](Extent gap) { add(gap, "bytes that no known field refers to"); });
  return pieces;
}

}  // namespace

std::vector<std::string_view> EarlierNames(const Layout& layout) {
  std::vector<std::string_view> names;
  const Extent annex = FindAnnex(layout);
  if (annex.empty()) return names;
  absl::flat_hash_set<uint32_t> seen;
  for (const NameSite& site : layout.sites) seen.insert(site.string);
  for (const NameSite& site : layout.sites) {
    const uint32_t home = annex.Contains(site.string)
                              ? HomeOf(layout.file, annex, site.string)
                              : 0;
    if (!StringAt(layout.file, home).empty() && seen.insert(home).second) {
      names.push_back(StringAt(layout.file, home));
    }
  }
  return names;
}

void ForEachKeptText(
    const Layout& layout, bool without_metadata,
    absl::FunctionRef<void(std::string_view, std::string_view)> visit) {
  std::vector<Piece> pieces = FindPieces(layout);
  std::sort(pieces.begin(), pieces.end(), [](const Piece& a, const Piece& b) {
    return std::tie(a.extent, b.what, a.key) <
           std::tie(b.extent, a.what, b.key);
  });
  std::vector<Extent> stripped;
  for (const Label& label : FindLabels(layout).changeable) {
    if (without_metadata || !label.is_metadata()) {
      stripped.push_back(label.extent);
    }
  }
  if (without_metadata) {
    stripped.push_back({layout.end_before_zip(), layout.file.size()});
  }
  uint64_t visited = 0;
  for (Piece& piece : pieces) {
    // A string's piece has its length and its NUL too.
    const auto label = std::lower_bound(stripped.begin(), stripped.end(),
                                        Extent{piece.extent.begin, 0});
    const bool is_stripped = label != stripped.end() &&
                             label->begin <= piece.extent.begin + kWord &&
                             piece.extent.end <= label->end + 1;
    if (piece.extent.end <= visited || is_stripped) continue;
    piece.extent.begin =
        std::max(piece.extent.begin, std::exchange(visited, piece.extent.end));
    const std::string_view bytes = piece.extent.In(layout.file);
    piece.key.has_value()
        ? visit(absl::StrCat(piece.what, Quote(*piece.key)), bytes)
        : visit(piece.what, bytes);
  }
}

}  // namespace namekeep::tflite_format
