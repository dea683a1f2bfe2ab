#include "namekeep/converters/tflite/write/restructure.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/layout/footprint.h"
#include "namekeep/converters/tflite/layout/zip_archive.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/range_checks.h"
#include "namekeep/converters/tflite/schema/validator.h"
#include "namekeep/converters/tflite/write/kept_extents.h"
#include "namekeep/converters/tflite/write/metadata_edits.h"
#include "namekeep/converters/tflite/write/relocation.h"
#include "namekeep/converters/tflite/write/structure_edits.h"
#include "namekeep/converters/tflite/write/survivors.h"
#include "namekeep/converters/tflite/write/table_copier.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

// Empty unless the table says where data outside the FlatBuffer lies. Its size
// stands in the next slot.
Extent OutsideIn(const Layout& layout, Table table, size_t slot) {
  const auto position = table.Number<uint64_t>(slot);
  if (position < kFirstPosition || position > layout.file.size()) return {};
  return layout.ExtentOf(
      layout.file.substr(position, table.Number<uint64_t>(slot + 1)));
}

// With its length.
Extent InsideOf(const Layout& layout, Table buffer) {
  const Extent data = layout.ExtentOf(buffer.Bytes(BufferTable::kData));
  return data.empty() ? data : Extent{data.begin - kWord, data.end};
}

class TableBuilder {
 public:
  // Without `kept`, the whole old file stays behind the tables.
  TableBuilder(const Module& module, const Module& before,
               const Survivors& survivors, const NewMetadata& metadata,
               const KeptExtents* kept, uint64_t front_bytes)
      : module_(module),
        before_(before),
        survivors_(survivors),
        metadata_(metadata),
        kept_(kept),
        front_bytes_(front_bytes),
        copier_(layout_, /*copies_all=*/kept != nullptr) {}

  absl::StatusOr<std::string> Build(uint64_t alignment) && {
    Changes changes;
    if (kept_ != nullptr) {
      NK_RETURN_IF_ERROR(AddList(changes, ModelTable::kOperatorCodes, Codes()));
    }
    if (kept_ != nullptr || !metadata_.empty()) {
      NK_RETURN_IF_ERROR(AddList(changes, ModelTable::kBuffers, Buffers()));
    }
    if (!metadata_.empty()) {
      NK_RETURN_IF_ERROR(AddList(changes, ModelTable::kMetadata, Metadata()));
    }
    NK_RETURN_IF_ERROR(AddList(changes, ModelTable::kSubgraphs, Subgraphs()));
    if (module_.signature_ids().size() > 0) {
      NK_RETURN_IF_ERROR(
          AddList(changes, ModelTable::kSignatures, Signatures()));
    }
    NK_ASSIGN_OR_RETURN(const Object root,
                        copier_.Copy(spec_, model_, changes));
    return copier_.Finish(root, alignment);
  }

 private:
  using Object = TableCopier::Object;
  using Objects = std::vector<Object>;
  using Changes = TableCopier::Changes;

  absl::Status AddList(Changes& changes, size_t slot,
                       const absl::StatusOr<Objects>& objects) {
    NK_RETURN_IF_ERROR(objects.status());
    NK_ASSIGN_OR_RETURN(const Object list, copier_.List(*objects));
    changes.push_back({slot, list});
    return absl::OkStatus();
  }

  Object Numbers(absl::Span<const ValueId> values) {
    std::vector<int32_t> numbers;
    for (const ValueId value : values) {
      numbers.push_back(value.valid() ? survivors_.tensor_numbers[value]
                                      : kOmitted);
    }
    return copier_.Integers(numbers);
  }

  void MoveOutside(Changes& changes, Table table, size_t slot) const {
    if (table.Number<uint64_t>(slot) < kFirstPosition) return;
    const Extent data = OutsideIn(layout_, table, slot);
    changes.push_back(
        {slot, data.empty() ? 0 : front_bytes_ + kept_->Moved(data.begin)});
  }

  // A runtime must know every code that is listed.
  absl::StatusOr<Objects> Codes() {
    Objects codes;
    for (const Table code : model_.List<Table>(ModelTable::kOperatorCodes)) {
      code_numbers_.push_back(static_cast<uint32_t>(codes.size()));
      if (!survivors_.has_code[code_numbers_.size() - 1]) continue;
      NK_ASSIGN_OR_RETURN(
          codes.emplace_back(),
          copier_.Keep(*spec_[ModelTable::kOperatorCodes].table, code));
    }
    return codes;
  }

  // One that is not needed is left empty.
  absl::StatusOr<Object> Buffer(const TableSpec& spec, Table buffer,
                                size_t number) {
    if (kept_ == nullptr) return copier_.Keep(spec, buffer);
    if (!survivors_.has_buffer[number]) buffer = absent_;
    const Extent inside = InsideOf(layout_, buffer);
    Changes changes = {
        {BufferTable::kData,
         Object{false, inside.empty() ? 0 : kept_->Moved(inside.begin)}}};
    MoveOutside(changes, buffer, BufferTable::kPosition);
    return copier_.Copy(spec, buffer, changes);
  }

  // Each keeps its number. Those of new metadata follow, since an old one may
  // be shared.
  absl::StatusOr<Objects> Buffers() {
    const TableSpec& spec = *spec_[ModelTable::kBuffers].table;
    Objects buffers;
    for (const Table buffer : model_.List<Table>(ModelTable::kBuffers)) {
      NK_ASSIGN_OR_RETURN(const Object kept,
                          Buffer(spec, buffer, buffers.size()));
      buffers.push_back(kept);
    }
    for (const auto& [entry, bytes] : metadata_) {
      NK_ASSIGN_OR_RETURN(
          buffers.emplace_back(),
          copier_.Copy(spec, absent_,
                       {{BufferTable::kData, copier_.Data(bytes)}}));
    }
    return buffers;
  }

  absl::StatusOr<Objects> Metadata() {
    uint32_t next_buffer = model_.List<Table>(ModelTable::kBuffers).size();
    Objects entries;
    for (const Table entry : model_.List<Table>(ModelTable::kMetadata)) {
      Changes changes;
      if (metadata_.count(entries.size()) > 0) {
        changes.push_back({MetadataTable::kBuffer, next_buffer++});
      }
      NK_ASSIGN_OR_RETURN(
          entries.emplace_back(),
          copier_.Keep(*spec_[ModelTable::kMetadata].table, entry, changes));
    }
    return entries;
  }

  absl::StatusOr<Objects> Subgraphs() {
    Objects subgraphs;
    for (const Table table : model_.List<Table>(ModelTable::kSubgraphs)) {
      const absl::StatusOr<Object> made =
          Subgraph(GraphId(subgraphs.size()), table);
      if (!made.ok()) return At("subgraph", subgraphs.size(), made.status());
      subgraphs.push_back(*made);
    }
    return subgraphs;
  }

  absl::StatusOr<Object> Subgraph(GraphId graph, Table table) {
    const Survivors::Subgraph& parts = survivors_.subgraphs[graph.index()];
    Objects tensors;
    bool has_new_tensor = kept_ != nullptr;
    for (const ValueId value : parts.tensors) {
      NK_ASSIGN_OR_RETURN(tensors.emplace_back(), Tensor(value, parts));
      has_new_tensor |= tensors.back().is_new;
    }
    Changes changes;
    if (has_new_tensor) {
      NK_RETURN_IF_ERROR(AddList(changes, SubgraphTable::kTensors, tensors));
    }
    if (kept_ != nullptr || module_.inputs(graph) != before_.inputs(graph)) {
      changes.push_back(
          {SubgraphTable::kInputs, Numbers(module_.inputs(graph))});
    }
    if (kept_ != nullptr || module_.outputs(graph) != before_.outputs(graph)) {
      changes.push_back(
          {SubgraphTable::kOutputs, Numbers(module_.outputs(graph))});
    }
    if (kept_ != nullptr) {
      NK_RETURN_IF_ERROR(
          AddList(changes, SubgraphTable::kOperators, Operators(parts)));
    }
    return copier_.Keep(subgraph_spec_, table, changes);
  }

  absl::StatusOr<Object> Tensor(ValueId value,
                                const Survivors::Subgraph& parts) {
    Changes changes;
    ValueId old = value;
    if (!source_.value_tables.contains(value)) {
      old =
          before_.results(module_.producer(value))[module_.result_index(value)];
      changes.push_back(
          {TensorTable::kName, copier_.Text(module_.name(value))});
    }
    const Table table(layout_.file, source_.value_tables[old]);
    const TableSpec& spec = *subgraph_spec_[SubgraphTable::kTensors].table;
    if (module_.type(value) != before_.type(old)) {
      SetShape(changes, table, *module_.type_info(module_.type(value)).shape);
    }
    if (before_.data(old).valid() && !module_.data(value).valid()) {
      for (const size_t slot : {TensorTable::kBuffer, TensorTable::kSparsity,
                                TensorTable::kExternalBuffer}) {
        changes.push_back({slot, Object()});
      }
    }
    if (kept_ != nullptr) {
      NK_RETURN_IF_ERROR(RenumberScales(changes, table, parts));
    }
    return copier_.Keep(spec, table, changes);
  }

  // The plain shape is what a runtime starts with, so a free size keeps its
  // own.
  void SetShape(Changes& changes, Table tensor, const std::vector<Dim>& dims) {
    const Items<int32_t> old = tensor.List<int32_t>(TensorTable::kShape);
    std::vector<int32_t> shape;
    std::vector<int32_t> signature;
    for (const Dim& dim : dims) {
      signature.push_back(static_cast<int32_t>(dim.size.value_or(-1)));
      shape.push_back(dim.size.has_value()        ? signature.back()
                      : shape.size() < old.size() ? old[shape.size()]
                                                  : 1);
    }
    changes.push_back({TensorTable::kShape, copier_.Integers(shape)});
    changes.push_back(
        {TensorTable::kShapeSignature,
         shape == signature ? Object() : copier_.Integers(signature)});
  }

  absl::Status RenumberScales(Changes& changes, Table tensor,
                              const Survivors::Subgraph& parts) {
    const Table quantization = tensor.Child(TensorTable::kQuantization);
    const TableSpec& spec = *SchemaOf(layout_.flavour).quantization;
    const TableSpec* blocks =
        spec.Member(QuantizationTable::kDetails,
                    quantization.Tag(QuantizationTable::kDetails));
    const Table details = quantization.Child(QuantizationTable::kDetails);
    if (blocks == nullptr ||
        blocks->Known(BlocksTable::kZeroPoints) == nullptr ||
        details.position() == 0) {
      return absl::OkStatus();
    }
    Changes numbers;
    for (const size_t slot : {BlocksTable::kScales, BlocksTable::kZeroPoints}) {
      const auto old = details.Number<int32_t>(slot);
      if (old == kOmitted) continue;
      numbers.push_back({slot, static_cast<uint32_t>(
                                   parts.numbers[static_cast<size_t>(old)])});
    }
    NK_ASSIGN_OR_RETURN(const Object inner,
                        copier_.Copy(*blocks, details, numbers));
    NK_ASSIGN_OR_RETURN(const Object outer,
                        copier_.Copy(spec, quantization,
                                     {{QuantizationTable::kDetails, inner}}));
    changes.push_back({TensorTable::kQuantization, outer});
    return absl::OkStatus();
  }

  absl::StatusOr<Objects> Operators(const Survivors::Subgraph& parts) {
    Objects operators;
    for (const auto& [node, table] : parts.operators) {
      Changes changes = {
          {OperatorTable::kCodeIndex,
           code_numbers_[table.Number<uint32_t>(OperatorTable::kCodeIndex)]},
          {OperatorTable::kInputs, Numbers(module_.operands(node))},
          {OperatorTable::kOutputs, Numbers(module_.results(node))}};
      std::vector<ValueId> intermediates;
      for (const UseId use : module_.references(node)) {
        intermediates.push_back(module_.value(use));
      }
      if (!intermediates.empty()) {
        changes.push_back(
            {OperatorTable::kIntermediates, Numbers(intermediates)});
      }
      MoveOutside(changes, table, OperatorTable::kLargeOptionsPosition);
      const absl::StatusOr<Object> made =
          copier_.Copy(*SchemaOf(layout_.flavour).operation, table, changes);
      if (!made.ok()) return At("operator", operators.size(), made.status());
      operators.push_back(*made);
    }
    return operators;
  }

  absl::StatusOr<Objects> Signatures() {
    const TableSpec& spec = *spec_[ModelTable::kSignatures].table;
    // In the order in which the reader numbered them.
    IdVector<SignatureId, uint32_t> tables;
    for (const Table signature : model_.List<Table>(ModelTable::kSignatures)) {
      tables.Add(signature.position());
      for (const size_t slot :
           {SignatureTable::kInputs, SignatureTable::kOutputs}) {
        for (const Table end : signature.List<Table>(slot)) {
          tables.Add(end.position());
        }
      }
    }
    // Copies or makes the table. One that is new gets its name too.
    const auto make = [&](const TableSpec& of, SignatureId id,
                          Changes changes) {
      if (!tables.contains(id)) {
        changes.push_back({*of.NameSlot(), copier_.Text(module_.name(id))});
      }
      return copier_.Copy(of, Table(layout_.file, tables.GetOrDefault(id)),
                          changes);
    };
    absl::flat_hash_map<std::pair<SignatureId, SignatureRole>, Objects> ends;
    for (const SignatureId id : module_.signatures()) {
      if (module_.role(id) == SignatureRole::kKey) continue;
      const auto number =
          static_cast<uint32_t>(survivors_.tensor_numbers[module_.value(id)]);
      Objects& list = ends[{module_.key(id), module_.role(id)}];
      NK_ASSIGN_OR_RETURN(list.emplace_back(),
                          make(*spec[SignatureTable::kInputs].table, id,
                               {{SignatureEndTable::kTensor, number}}));
    }
    Objects signatures;
    for (const SignatureId key : module_.signatures()) {
      if (module_.role(key) != SignatureRole::kKey) continue;
      Changes changes = {
          {SignatureTable::kSubgraph, module_.graph(key).index()}};
      NK_RETURN_IF_ERROR(AddList(changes, SignatureTable::kInputs,
                                 ends[{key, SignatureRole::kInput}]));
      NK_RETURN_IF_ERROR(AddList(changes, SignatureTable::kOutputs,
                                 ends[{key, SignatureRole::kOutput}]));
      NK_ASSIGN_OR_RETURN(signatures.emplace_back(), make(spec, key, changes));
    }
    return signatures;
  }

  const Module& module_;
  const Module& before_;
  const Survivors& survivors_;
  const NewMetadata& metadata_;
  const KeptExtents* kept_;
  uint64_t front_bytes_;
  const TfliteSource& source_ = *TfliteSource::Of(before_);
  const Layout& layout_ = source_.layout;
  const Table model_ = layout_.model();
  const Table absent_ = {layout_.file, 0};
  const TableSpec& spec_ = *SchemaOf(layout_.flavour).model;
  const TableSpec& subgraph_spec_ = *spec_[ModelTable::kSubgraphs].table;
  TableCopier copier_;
  std::vector<uint32_t> code_numbers_;
};

std::vector<Extent> NeededData(const Layout& layout,
                               const Survivors& survivors) {
  std::vector<Extent> extents;
  const auto add = [&](Extent extent) {
    if (!extent.empty()) extents.push_back(extent);
  };
  size_t number = 0;
  for (const Table buffer : layout.model().List<Table>(ModelTable::kBuffers)) {
    if (!survivors.has_buffer[number++]) continue;
    add(InsideOf(layout, buffer));
    add(OutsideIn(layout, buffer, BufferTable::kPosition));
  }
  for (const Survivors::Subgraph& subgraph : survivors.subgraphs) {
    for (const auto& [node, table] : subgraph.operators) {
      add(OutsideIn(layout, table, OperatorTable::kLargeOptionsPosition));
    }
  }
  return extents;
}

// Tables that `front` puts out of use at the FlatBuffer's end would seem to be
// appended to the model, and their numbers may spell the mark of a zip.
absl::Status BlankFalseZip(const Layout& layout,
                           const std::vector<Extent>& needed,
                           std::string_view front, Patch& patch) {
  const uint64_t end = layout.survey.end;
  const auto has_mark_from = [&](uint64_t begin) {
    // A mark may reach out of the last object.
    return begin < end &&
           HasZipMark(Extent{begin, end + kWord}.In(layout.file));
  };
  uint64_t used = 0;
  for (const Extent& extent : needed) used = std::max(used, extent.end);
  if (layout.zip.has_value() || !has_mark_from(used)) return absl::OkStatus();

  // That is rare enough to hold the FlatBuffer in memory for.
  NK_ASSIGN_OR_RETURN(
      const Survey edited,
      VerifyModel(absl::StrCat(front, layout.file.substr(0, end)),
                  layout.flavour, [](Part, Extent) {}));
  used = layout.PastOutsideData(std::max<uint64_t>(edited.end, front.size()) -
                                front.size());
  if (!has_mark_from(used)) return absl::OkStatus();
  if (edited.has_unknown) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the bytes from byte ", used,
        " would pass for a damaged zip, and an unknown field may need them"));
  }
  patch.Replace({used, end}, std::string(end - used, '\0'));
  return absl::OkStatus();
}

absl::Status CheckReach(uint64_t end) {
  if (end <= kMaxFlatBufferBytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the FlatBuffer would pass its limit of ",
                   kMaxFlatBufferBytes, " bytes"));
}

}  // namespace

absl::StatusOr<Patch> Restructure(
    const Module& module, const Module& before,
    absl::Span<const std::string> trusted_metadata) {
  const Layout& layout = TfliteSource::Of(before)->layout;
  const Survivors survivors(module, before);
  NK_ASSIGN_OR_RETURN(
      const NewMetadata metadata,
      ReviseMetadata(module, before, survivors, trusted_metadata));
  Patch patch(layout.file);
  std::vector<Extent> needed = NeededData(layout, survivors);
  if (!HasErasures(module, before)) {
    NK_ASSIGN_OR_RETURN(
        const std::string front,
        TableBuilder(module, before, survivors, metadata, nullptr, 0)
            .Build(FrontAlignment(layout)));
    NK_RETURN_IF_ERROR(CheckReach(front.size() + layout.survey.end));
    NK_RETURN_IF_ERROR(CorrectPositions(layout, Footprint(layout),
                                        {front.size(), {}, 0, 0}, patch));
    NK_RETURN_IF_ERROR(BlankFalseZip(layout, needed, front, patch));
    patch.Replace({0, 0}, front);
    return patch;
  }
  if (layout.has_unreadable_dispatch ||
      std::any_of(layout.outside.begin(), layout.outside.end(),
                  [](const OutsideData& data) {
                    return data.kind == OutsideData::kBytecode;
                  })) {
    return absl::FailedPreconditionError(
        "nothing can be taken out of a model with compiled code; cut it before "
        "you compile it");
  }
  const KeptExtents kept(layout, std::move(needed));
  const auto build = [&](uint64_t front_bytes) {
    return TableBuilder(module, before, survivors, metadata, &kept, front_bytes)
        .Build(KeptExtents::kAlignment);
  };
  NK_ASSIGN_OR_RETURN(std::string front, build(0));
  // Positions count from the start of the file, and have a fixed size.
  if (!layout.outside.empty()) {
    NK_ASSIGN_OR_RETURN(front, build(front.size()));
  }
  size_t number = 0;
  for (const Table buffer : layout.model().List<Table>(ModelTable::kBuffers)) {
    const Extent inside = InsideOf(layout, buffer);
    if (!survivors.has_buffer[number++] || inside.empty()) continue;
    NK_RETURN_IF_ERROR(
        CheckReach(front.size() + kept.Moved(inside.begin) + inside.size()));
  }
  NK_RETURN_IF_ERROR(kept.Apply(front, patch));
  return patch;
}

}  // namespace namekeep::tflite_format
