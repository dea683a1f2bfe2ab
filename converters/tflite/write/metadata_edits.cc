#include "namekeep/converters/tflite/write/metadata_edits.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/metadata_keys.h"
#include "namekeep/converters/tflite/write/control_edges.h"
#include "namekeep/converters/tflite/write/memory_plan.h"
#include "namekeep/converters/tflite/write/structure_edits.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::tflite_format {
namespace {

// As opposed to only the signatures.
bool ChangesGraphs(const Module& module, const Module& before) {
  bool changes = HasErasures(module, before);
  for (const GraphId graph : before.root_graphs()) {
    changes |= module.inputs(graph) != before.inputs(graph) ||
               module.outputs(graph) != before.outputs(graph);
  }
  for (const ValueId value : before.value_ids()) {
    changes |= module.type(value) != before.type(value);
  }
  return changes;
}

// A table may say that its stored bytes are not what it holds.
bool ExposesConstant(const Module& module, const Module& before) {
  for (const GraphId graph : module.root_graphs()) {
    for (const ValueId output : module.outputs(graph)) {
      if (output.valid() && module.data(output).valid() &&
          !before.is_interface(output)) {
        return true;
      }
    }
  }
  return false;
}

// Text such as a version or a licence, with no sign of a list of numbers.
bool IsRemark(std::string_view data) {
  data = data.substr(0, data.find_last_not_of('\0') + 1);
  size_t numbers = 0;
  for (size_t i = 0; i < data.size(); ++i) {
    const auto byte = static_cast<unsigned char>(data[i]);
    if (absl::ascii_iscntrl(byte) && !absl::ascii_isspace(byte)) return false;
    // The parts of a version or of a date are one number.
    const auto before = static_cast<unsigned char>(i > 0 ? data[i - 1] : ' ');
    numbers += absl::ascii_isdigit(byte) && !absl::ascii_isalnum(before) &&
                       before != '.' && before != '-'
                   ? 1
                   : 0;
  }
  return internal::IsUtf8(data) &&
         (numbers == 0 ||
          (numbers == 1 && data.find_first_of("[{") == std::string_view::npos));
}

absl::Status Unfollowed(std::string_view key, const UserMessage& why) {
  return FailedPrecondition("the metadata ", Quote(key), " ", why);
}

}  // namespace

absl::StatusOr<NewMetadata> ReviseMetadata(
    const Module& module, const Module& before, const Survivors& survivors,
    absl::Span<const std::string> trusted) {
  NewMetadata revised;
  if (!ChangesGraphs(module, before)) return revised;
  const Layout& layout = TfliteSource::Of(before)->layout;
  const Items<Table> entries =
      layout.model().List<Table>(ModelTable::kMetadata);
  const bool breaks_tables =
      HasErasures(module, before) || ExposesConstant(module, before);
  absl::flat_hash_set<MetadataUse> mended;
  for (size_t i = 0; i < entries.size(); ++i) {
    const std::string_view key = entries[i].Bytes(MetadataTable::kKey);
    const std::string_view data =
        layout.BufferBytes(entries[i].Number<uint32_t>(MetadataTable::kBuffer));
    const MetadataUse use = FactsOfMetadata(key).use;
    if (use == MetadataUse::kUnknown && !IsRemark(data) &&
        std::count(trusted.begin(), trusted.end(), key) == 0) {
      return Unfollowed(key,
                        "may count tensors or operators in a way that this "
                        "edit makes false; if it does not, say so with " +
                            CiteOption("trust-metadata", Escape(key)));
    }
    if (use == MetadataUse::kNumbers && breaks_tables) {
      return Unfollowed(
          key,
          "lists tensors or operators by number, and would not stay true; edit "
          "the model that this one was made from");
    }
    if (use != MetadataUse::kMemoryPlan && use != MetadataUse::kControlEdges) {
      continue;
    }
    if (!mended.insert(use).second) return Unfollowed(key, "is there twice");
    absl::StatusOr<std::string> bytes =
        use == MetadataUse::kMemoryPlan
            ? RevisedMemoryPlan(data, module, before, survivors)
            : RevisedControlEdges(data, module, before);
    if (!bytes.ok()) return Unfollowed(key, bytes.status().message());
    if (*bytes != data) revised[i] = *std::move(bytes);
  }
  return revised;
}

}  // namespace namekeep::tflite_format
