#include "namekeep/converters/tflite/layout/labels.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/metadata_keys.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/schema/validator.h"

namespace namekeep::tflite_format {
namespace {

// A language model keeps its tokenizer and its settings there.
bool IsNeeded(std::string_view key, bool is_language_model) {
  return is_language_model || FactsOfMetadata(key).is_needed;
}

void FindVariableNames(const Layout& layout, std::vector<Label>& found,
                       Labels& labels) {
  constexpr uint8_t kVarHandleOptions = 111;
  constexpr size_t kShortestName = 5;  // Room for a letter and a number.
  for (const Table subgraph :
       layout.model().List<Table>(ModelTable::kSubgraphs)) {
    for (const Table op : subgraph.List<Table>(SubgraphTable::kOperators)) {
      if (op.Tag(OperatorTable::kOptions) != kVarHandleOptions) continue;
      for (const size_t slot : {0, 1}) {  // The container, and the name.
        const std::string_view name =
            op.Child(OperatorTable::kOptions).Bytes(slot);
        if (name.size() >= kShortestName) {
          found.push_back({Label::kVariable, layout.ExtentOf(name), "", name});
        } else if (!name.empty()) {
          labels.fixed.push_back(name);
        }
      }
    }
  }
}

// How many of the file's parts meet each label. One meets itself.
std::vector<int> CountOverlaps(const Layout& layout,
                               absl::Span<const Label> sorted) {
  std::vector<int> changes(sorted.size() + 1);
  const auto count = [&](Extent extent) {
    const auto index_of = [&](const auto& is_before) {
      return static_cast<size_t>(
          std::partition_point(sorted.begin(), sorted.end(), is_before) -
          sorted.begin());
    };
    const size_t first = index_of(
        [&](const Label& label) { return label.extent.end <= extent.begin; });
    const size_t end = index_of(
        [&](const Label& label) { return label.extent.begin < extent.end; });
    if (extent.empty() || first >= end) return;
    ++changes[first];
    --changes[end];
  };
  VerifyModel(layout.file, layout.flavour, [&](Part /*part*/, Extent extent) {
    count(extent);
  }).IgnoreError();
  for (const OutsideData& data : layout.outside) count(data.extent);
  for (const Table subgraph :
       layout.model().List<Table>(ModelTable::kSubgraphs)) {
    for (const Table tensor : subgraph.List<Table>(SubgraphTable::kTensors)) {
      count(layout.ExtentOf(
          layout.BufferBytes(tensor.Number<uint32_t>(TensorTable::kBuffer))));
    }
  }
  const bool is_language_model = IsLanguageModel(layout.model());
  for (const Table entry : layout.model().List<Table>(ModelTable::kMetadata)) {
    if (IsNeeded(entry.Bytes(MetadataTable::kKey), is_language_model)) {
      count(layout.ExtentOf(
          layout.BufferBytes(entry.Number<uint32_t>(MetadataTable::kBuffer))));
    }
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  return changes;
}

}  // namespace

Labels FindLabels(const Layout& layout) {
  Labels labels;
  std::vector<Label> found;
  const auto add = [&](Label::Kind kind, std::string_view bytes,
                       std::string place, std::string_view key) {
    if (!bytes.empty()) {
      found.push_back({kind, layout.ExtentOf(bytes), std::move(place), key});
    }
  };
  const Items<Table> entries =
      layout.model().List<Table>(ModelTable::kMetadata);
  const bool is_language_model = IsLanguageModel(layout.model());
  for (uint32_t i = 0; i < entries.size(); ++i) {
    const std::string_view key = entries[i].Bytes(MetadataTable::kKey);
    if (IsNeeded(key, is_language_model)) {
      labels.fixed.push_back(key);
      continue;
    }
    add(Label::kKey, key, absl::StrCat("metadata ", i, ", key"), key);
    add(Label::kData,
        layout.BufferBytes(entries[i].Number<uint32_t>(MetadataTable::kBuffer)),
        absl::StrCat("metadata ", i, ", data"), key);
  }
  const Items<int32_t> unkeyed =
      layout.model().List<int32_t>(ModelTable::kMetadataBuffers);
  for (uint32_t i = 0; i < unkeyed.size(); ++i) {
    add(Label::kData, layout.BufferBytes(static_cast<uint32_t>(unkeyed[i])),
        absl::StrCat("metadata buffer ", i), "");
  }
  if (layout.flavour == Flavour::kTflite) {
    for (const Table group :
         layout.model().List<Table>(ModelTable::kExternalGroups)) {
      add(Label::kPath, group.Bytes(ExternalGroupTable::kPath), "",
          group.Bytes(ExternalGroupTable::kPath));
    }
  }

  FindVariableNames(layout, found, labels);

  std::sort(found.begin(), found.end(), [](const Label& a, const Label& b) {
    return std::tie(a.extent, a.place) < std::tie(b.extent, b.place);
  });
  std::vector<Label> apart;
  for (Label& label : found) {
    if (apart.empty() || apart.back().extent.end <= label.extent.begin) {
      apart.push_back(std::move(label));
    } else {
      labels.fixed.push_back(label.key);
    }
  }
  if (apart.empty()) return labels;
  const std::vector<int> overlaps = CountOverlaps(layout, apart);
  for (size_t i = 0; i < apart.size(); ++i) {
    overlaps[i] == 1 ? labels.changeable.push_back(std::move(apart[i]))
                     : labels.fixed.push_back(apart[i].key);
  }
  return labels;
}

}  // namespace namekeep::tflite_format
