#include "namekeep/converters/tflite/write/model_writer.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/tflite/layout/footprint.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/layout/zip_archive.h"
#include "namekeep/converters/tflite/read/model_reader.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/write/front_tables.h"
#include "namekeep/converters/tflite/write/label_edits.h"
#include "namekeep/converters/tflite/write/name_placement.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/converters/tflite/write/relocation.h"
#include "namekeep/converters/tflite/write/restructure.h"
#include "namekeep/converters/tflite/write/structure_edits.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/source.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/support/arrays/array_allocator.h"
#include "namekeep/support/arrays/position_sort.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

// Beyond the ids of names, and the invalid id of the unnamed.
constexpr uint32_t kDescriptionIdentity = UINT32_MAX - 1;

absl::Status CheckNames(const Module& module) {
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node) || !module.name_id(node).valid()) continue;
    return absl::FailedPreconditionError(absl::StrCat(
        Locator(module).Describe(node), ": an operator cannot have a name"));
  }
  for (const TensorId data : module.tensor_ids()) {
    if (!module.name_id(data).valid()) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("data cannot have a name of its own, such as ",
                     Quote(module.name(data)), "; name its value"));
  }
  return Verify(module);
}

// Absent if every name is as it was read.
std::optional<std::vector<WantedName>> WantedNames(const Module& module,
                                                   const Layout& layout) {
  std::vector<WantedName> wanted;
  wanted.reserve(layout.sites.size());
  bool changed = false;
  for (const NameSite& site : layout.sites) {
    if (site.holder.has_value()) {
      const NameId name = internal::NameOf(module, *site.holder);
      changed |= name != site.name;
      wanted.push_back({module.names().text(name), name.index()});
    } else {
      const std::string_view old = StringAt(layout.file, site.string);
      const TextEdits& edits = module.text_edits();
      std::string_view text = edits.Strips(LooseText::kDocString) ? "" : old;
      for (const StoredText& each : edits.reinserted) {
        if (each.place == kDescriptionPlace) text = each.new_text;
      }
      changed |= text != old;
      wanted.push_back({text, kDescriptionIdentity});
    }
  }
  if (!changed) return std::nullopt;
  return wanted;
}

absl::Status BecauseOfACopy(const absl::Status& status) {
  return Failure(
      status.code(),
      Say("a name needs a field that its table lacks or shares: ", status, "; ",
          Cite(Action::kFix, "keep-unnamed"), " leaves missing names alone"));
}

class PatchPlanner {
 public:
  PatchPlanner(const Layout& layout, absl::Span<const WantedName> wanted)
      : layout_(layout),
        footprint_(layout),
        patch_(layout.file),
        names_(PlaceNames(layout, footprint_, wanted, patch_)) {}

  absl::StatusOr<Patch> Run(uint64_t max_bytes) && {
    const std::vector<bool> needs_copy = SitesThatNeedACopy();
    for (const uint64_t insertion :
         AnnexPlaces(layout_, footprint_.flatbuffer_end())) {
      const uint64_t alignment = AnnexAlignment(layout_, insertion);
      Relocation relocation = {0, footprint_.annex(), insertion, 0};
      const uint64_t annex_begin = relocation.annex_begin();
      relocation.annex_bytes = names_.annex.SizeAt(annex_begin, alignment);
      const uint64_t end = relocation.annex_bytes > 0
                               ? annex_begin + relocation.annex_bytes
                               : footprint_.flatbuffer_end();
      if (end > max_bytes) continue;
      const auto string_of = [&](size_t site) {
        return names_.StringOf(site, annex_begin);
      };
      const absl::StatusOr<FrontTables> built = BuildFrontTables(
          layout_, needs_copy, string_of, FrontAlignment(layout_));
      if (!built.ok()) return BecauseOfACopy(built.status());
      const FrontTables& front = *built;
      relocation.front_bytes = front.bytes.size();
      if (relocation.front_bytes + end > max_bytes) continue;

      if (const absl::Status status =
              CorrectPositions(layout_, footprint_, relocation, patch_);
          !status.ok()) {
        return front.bytes.empty() ? status : BecauseOfACopy(status);
      }
      for (size_t i = 0; i < layout_.sites.size(); ++i) {
        const NameSite& site = layout_.sites[i];
        if (front.copied[i] || string_of(i) == site.string) continue;
        patch_.Store(site.field,
                     static_cast<uint32_t>(string_of(i) - site.field));
      }
      patch_.Replace({0, 0}, front.bytes);
      if (!relocation.old_annex.empty()) {
        patch_.Replace(relocation.old_annex, "");
      }
      patch_.Replace({insertion, insertion},
                     names_.annex.Build(annex_begin, alignment));
      return std::move(patch_);
    }
    return absl::ResourceExhaustedError(absl::StrCat(
        "there is no place for the new names within the FlatBuffer's limit of ",
        max_bytes,
        " bytes; store the weights outside it, or use names no longer than the "
        "old"));
  }

 private:
  bool Stays(size_t site) const {
    return names_.places[site] ==
           NamePlacement::Place{false, layout_.sites[site].string};
  }

  // Sites that share a field leave it to one whose string stays, if any does.
  std::vector<bool> SitesThatNeedACopy() const {
    internal::LargeVector<std::tuple<uint32_t, bool, uint32_t>> order;
    order.reserve(layout_.sites.size());
    for (uint32_t site = 0; site < layout_.sites.size(); ++site) {
      order.emplace_back(layout_.sites[site].field, !Stays(site), site);
    }
    internal::SortByPosition(
        order, [](const auto& entry) { return std::get<0>(entry); });

    std::vector<bool> needs_copy(order.size());
    uint32_t owner = std::get<2>(order.front());
    for (const auto& [field, moves, site] : order) {
      if (layout_.sites[owner].field != field) owner = site;
      needs_copy[site] =
          moves &&
          (field == 0 || !footprint_.IsExclusive({field, field + kWord}) ||
           !(names_.places[site] == names_.places[owner]));
    }
    return needs_copy;
  }

  const Layout& layout_;
  Footprint footprint_;
  Patch patch_;
  NamePlacement names_;
};

// Absent if no zip goes or comes.
std::optional<Layout> WithZipEdited(const Layout& layout,
                                    const TextEdits& edits) {
  std::optional<Layout> edited;
  if (layout.zip.has_value() && edits.Strips(LooseText::kOtherMetadata)) {
    edited.emplace(layout).file = layout.file.substr(0, layout.zip->begin);
    edited->zip.reset();
  } else if (std::any_of(edits.reinserted.begin(), edits.reinserted.end(),
                         [](const StoredText& text) {
                           return text.place == kZipPlace;
                         })) {
    edited.emplace(layout).awaits_zip = true;
  }
  return edited;
}

absl::StatusOr<Patch> PatchNames(const Module& module,
                                 const TfliteSource& source,
                                 uint64_t max_bytes) {
  const TextEdits& edits = module.text_edits();
  const std::optional<Layout> edited = WithZipEdited(source.layout, edits);
  const Layout& layout = edited.has_value() ? *edited : source.layout;
  if (std::any_of(layout.outside.begin(), layout.outside.end(),
                  [&](const OutsideData& data) {
                    return data.extent.end > layout.file.size();
                  })) {
    return absl::FailedPreconditionError(
        "the appended zip overlaps the model's data");
  }
  if (layout.file.size() < source.layout.file.size()) {
    // An annex of names may stand between the two, and may go.
    const uint64_t floor = layout.survey.end_without_names;
    const absl::StatusOr<std::optional<ZipArchive>> earlier =
        FindZipArchive(layout.file, floor, layout.PastOutsideData(floor));
    if (!earlier.ok() || earlier->has_value()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the associated files cannot be taken out: their zip, at byte ",
          layout.file.size(), ", follows all or part of another"));
    }
  }
  Patch patch(layout.file);
  if (const auto wanted = WantedNames(module, layout)) {
    NK_ASSIGN_OR_RETURN(patch, PatchPlanner(layout, *wanted).Run(max_bytes));
  }
  NK_RETURN_IF_ERROR(PatchLabels(layout, edits, patch));
  return patch;
}

}  // namespace

absl::StatusOr<Patch> PlanPatch(
    const Module& module, uint64_t max_bytes, std::vector<Diagnostic>* warnings,
    absl::Span<const std::string> trusted_metadata) {
  const TfliteSource* source = TfliteSource::Of(module);
  if (source == nullptr) {
    return absl::FailedPreconditionError(
        "the module was not read from such a file");
  }
  if (module.structure_revision() == source->structure_revision) {
    NK_RETURN_IF_ERROR(CheckNames(module));
    return PatchNames(module, *source, max_bytes);
  }
  // The same bytes give the same ids.
  const auto before = std::make_shared<Module>();
  NK_ASSIGN_OR_RETURN(
      *before, ReadModel({"", source->layout.file, source->origin.file}));
  NK_RETURN_IF_ERROR(CheckStructureEdits(module, *before));
  NK_RETURN_IF_ERROR(CheckNames(module));
  NK_ASSIGN_OR_RETURN(Patch patch, PatchNames(module, *source, max_bytes));
  std::vector<Diagnostic> unheard;
  PatchEndMetadata(module, *before, patch,
                   warnings != nullptr ? *warnings : unheard);
  if (!patch.empty()) {
    // Both at once are rare enough to hold the file in memory for.
    std::string bytes;
    patch.Write([&](std::string_view piece) { bytes += piece; });
    const size_t value_count = before->value_ids().size();
    NK_ASSIGN_OR_RETURN(*before, ReadModel(file::HoldModel(std::move(bytes))));
    if (before->value_ids().size() != value_count) {
      return absl::FailedPreconditionError(
          "the metadata overlaps the model's tables");
    }
    NK_RETURN_IF_ERROR(CheckStructureEdits(module, *before));
  }
  NK_ASSIGN_OR_RETURN(patch, Restructure(module, *before, trusted_metadata));
  patch.Hold(before);
  return patch;
}

}  // namespace namekeep::tflite_format
