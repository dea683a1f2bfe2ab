#include "namekeep/converters/tflite/read/model_reader.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/sharing_limit.h"
#include "namekeep/converters/file/sniff.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/layout/outside_data.h"
#include "namekeep/converters/tflite/layout/zip_archive.h"
#include "namekeep/converters/tflite/read/flex_calls.h"
#include "namekeep/converters/tflite/read/rules.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/read/subgraph_reader.h"
#include "namekeep/converters/tflite/read/tensor_data.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/metadata_keys.h"
#include "namekeep/converters/tflite/schema/range_checks.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/schema/validator.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::tflite_format {
namespace {

constexpr size_t kIdentifierBytes = 4;
constexpr size_t kLeastBytesAside = size_t{1} << 17;

absl::Status WrongIdentifier(std::string_view bytes, Flavour wanted) {
  std::string why(file::DescribeForeignFile(bytes));
  if (bytes.size() >= kIdentifierAt + kIdentifierBytes) {
    absl::StrAppend(&why, why.empty() ? "" : "; ", "its identifier at byte ",
                    kIdentifierAt, " is ",
                    Quote(bytes.substr(kIdentifierAt, kIdentifierBytes)),
                    ", not ", Quote(IdentifierOf(wanted)));
  } else if (why.empty()) {
    why = "it is cut off before its identifier";
  }
  return absl::InvalidArgumentError(
      absl::StrCat("not a ", TitleOf(wanted), " model: ", why));
}

Capacity CapacityFor(Table model) {
  Capacity capacity;
  for (const Table subgraph : model.List<Table>(ModelTable::kSubgraphs)) {
    ++capacity.graphs;
    capacity.nodes += subgraph.List<Table>(SubgraphTable::kOperators).size();
    capacity.values += subgraph.List<Table>(SubgraphTable::kTensors).size();
  }
  capacity.uses = 2 * capacity.nodes;
  // With a new name beside each old one.
  capacity.names = 2 * (capacity.values + capacity.graphs);
  return capacity;
}

class ModelReader {
 public:
  ModelReader(Module& module, TfliteSource& source)
      : module_(module),
        source_(source),
        layout_(source.layout),
        model_(layout_.model()),
        subgraphs_(module, source) {}

  absl::Status Read() {
    layout_.sites.push_back({std::nullopt, NameId(),
                             model_.FieldAt(ModelTable::kDescription),
                             model_.Target(ModelTable::kDescription)});
    NK_RETURN_IF_ERROR(ReadBuffers());
    if (layout_.flavour == Flavour::kTflite) {
      NK_RETURN_IF_ERROR(ReadExternalBuffers());
    }
    NK_RETURN_IF_ERROR(ReadSubgraphs());
    NK_RETURN_IF_ERROR(CheckSharedData());
    PinFlexFunctions(module_);
    if (IsLanguageModel(model_)) {
      for (const ValueId value : module_.value_ids()) {
        module_.SetPinned(value, module_.name_id(value).valid() &&
                                     module_.data(value).valid());
      }
    }
    const Items<Table> signatures = model_.List<Table>(ModelTable::kSignatures);
    for (uint32_t i = 0; i < signatures.size(); ++i) {
      NK_RETURN_IF_ERROR(At("signature", i, ReadSignature(signatures[i])));
    }

    NK_ASSIGN_OR_RETURN(
        layout_.zip,
        FindZipArchive(layout_.file, layout_.survey.end,
                       layout_.PastOutsideData(layout_.survey.end)));
    return absl::OkStatus();
  }

 private:
  absl::Status ReadBuffers() {
    const Items<Table> buffers = model_.List<Table>(ModelTable::kBuffers);
    for (uint32_t i = 0; i < buffers.size(); ++i) {
      NK_RETURN_IF_ERROR(At("buffer", i, NoteBuffer(buffers[i], layout_)));
    }
    const auto check = [&](int64_t buffer) {
      return buffer == 0
                 ? absl::OkStatus()
                 : CheckIndex("its data is", buffer, "buffer", buffers.size());
    };
    const Items<Table> metadata = model_.List<Table>(ModelTable::kMetadata);
    for (uint32_t i = 0; i < metadata.size(); ++i) {
      NK_RETURN_IF_ERROR(
          At("metadata", i,
             check(metadata[i].Number<uint32_t>(MetadataTable::kBuffer))));
    }
    const Items<int32_t> unkeyed =
        model_.List<int32_t>(ModelTable::kMetadataBuffers);
    for (uint32_t i = 0; i < unkeyed.size(); ++i) {
      NK_RETURN_IF_ERROR(At("metadata buffer", i, check(unkeyed[i])));
    }
    return absl::OkStatus();
  }

  absl::Status ReadExternalBuffers() {
    const Items<Table> groups = model_.List<Table>(ModelTable::kExternalGroups);
    const Items<Table> buffers =
        model_.List<Table>(ModelTable::kExternalBuffers);
    std::vector<bool> is_listed(groups.size());
    for (uint32_t i = 0; i < buffers.size(); ++i) {
      const auto group =
          buffers[i].Number<uint32_t>(ExternalBufferTable::kGroup);
      NK_RETURN_IF_ERROR(
          At("external buffer", i,
             CheckIndex("it is in", group, "group", groups.size())));
      source_.external_buffers[buffers[i].Number<uint32_t>(
          ExternalBufferTable::kId)] = buffers[i].position();
      const std::string_view path =
          groups[group].Bytes(ExternalGroupTable::kPath);
      if (!is_listed[group] && !path.empty()) {
        source_.origin.external_files.push_back(path);
      }
      is_listed[group] = true;
    }
    return absl::OkStatus();
  }

  absl::Status ReadSubgraphs() {
    const Items<Table> subgraphs = model_.List<Table>(ModelTable::kSubgraphs);
    if (subgraphs.size() == 0) {
      return absl::InvalidArgumentError("the model has no subgraph");
    }
    for (uint32_t i = 1; i < subgraphs.size(); ++i) {
      module_.AddGraph(GraphRole::kSubgraph, absl::StrCat("subgraph.", i));
    }
    for (uint32_t i = 0; i < subgraphs.size(); ++i) {
      absl::StatusOr<std::vector<ValueId>> values =
          subgraphs_.Read(subgraphs[i], module_.root_graphs()[i]);
      if (!values.ok()) return At("subgraph", i, values.status());
      values_.push_back(*std::move(values));
    }
    return absl::OkStatus();
  }

  // Plain weights may be shared freely, as real models do, but not in part.
  absl::Status CheckSharedData() const {
    file::SharingLimit limit(layout_.file.size());
    bool fits = true;
    for (const TensorId id : module_.tensor_ids()) {
      const std::string_view stored =
          StoredBytes(layout_, Table(layout_.file, source_.tensor_tables[id]));
      fits &= module_.tensor(id).bytes.has_value()
                  ? limit.SpendOnce(stored)
                  : limit.SpendIfLong(stored.size());
    }
    for (const OutsideData& data : layout_.outside) {
      fits &= data.kind != OutsideData::kOptions ||
              limit.SpendIfLong(data.extent.size());
    }
    return fits ? absl::OkStatus()
                : absl::ResourceExhaustedError(
                      "model.buffers passes the limit on sharing: the data of "
                      "tensors and operators overlaps, and takes many times "
                      "the file's size");
  }

  absl::Status ReadSignature(Table signature) {
    const auto number = signature.Number<uint32_t>(SignatureTable::kSubgraph);
    NK_RETURN_IF_ERROR(
        CheckIndex("it runs", number, "subgraph", values_.size()));
    const SignatureId key =
        module_.AddSignature(module_.root_graphs()[number], "");
    subgraphs_.ReadName(signature, SignatureTable::kKey, Holder(key));
    for (const size_t slot :
         {SignatureTable::kInputs, SignatureTable::kOutputs}) {
      const bool is_input = slot == SignatureTable::kInputs;
      const Items<Table> ends = signature.List<Table>(slot);
      for (uint32_t i = 0; i < ends.size(); ++i) {
        const auto tensor =
            ends[i].Number<uint32_t>(SignatureEndTable::kTensor);
        NK_RETURN_IF_ERROR(
            At(is_input ? "input" : "output", i,
               CheckIndex("it is", tensor, "tensor", values_[number].size())));
        const ValueId value = values_[number][tensor];
        const SignatureId end =
            is_input ? module_.AddSignatureInput(key, "", FirstOf(value))
                     : module_.AddSignatureOutput(key, "", value);
        subgraphs_.ReadName(ends[i], SignatureEndTable::kName, Holder(end));
      }
    }
    return absl::OkStatus();
  }

  ValueId FirstOf(ValueId value) const {
    return module_.tied_values(value).empty()
               ? value
               : module_.tied_values(value).front();
  }

  Module& module_;
  TfliteSource& source_;
  Layout& layout_;
  Table model_;
  SubgraphReader subgraphs_;
  std::vector<std::vector<ValueId>> values_;  // By subgraph and tensor.
};

}  // namespace

std::optional<Flavour> FlavourOf(std::string_view bytes) {
  for (const Flavour flavour : {Flavour::kTflite, Flavour::kCircle}) {
    if (bytes.size() > kIdentifierAt &&
        absl::StartsWith(bytes.substr(kIdentifierAt), IdentifierOf(flavour))) {
      return flavour;
    }
  }
  return std::nullopt;
}

absl::StatusOr<Module> ReadModel(const ModelFile& model,
                                 std::optional<Flavour> wanted) {
  const auto source = std::make_shared<TfliteSource>();
  source->origin = file::ModelOrigin(model);
  Layout& layout = source->layout;
  layout.file = model.bytes;
  const std::optional<Flavour> flavour = FlavourOf(layout.file);
  if (!flavour.has_value() || (wanted.has_value() && wanted != flavour)) {
    return WrongIdentifier(layout.file, wanted.value_or(Flavour::kTflite));
  }
  layout.flavour = *flavour;
  NK_ASSIGN_OR_RETURN(
      layout.survey,
      VerifyModel(layout.file, layout.flavour, [&](Part, Extent extent) {
        if (extent.size() >= kLeastBytesAside &&
            source->origin.file != nullptr) {
          source->origin.file->SetAside(
              layout.file.substr(extent.begin, extent.size()));
        }
      }));

  Module module(TfliteRules(*flavour, IsLanguageModel(layout.model())));
  const Capacity capacity = CapacityFor(layout.model());
  layout.sites.reserve(capacity.values + capacity.graphs + 1);

  module.Adopt(source, capacity);
  NK_RETURN_IF_ERROR(ModelReader(module, *source).Read());
  source->structure_revision = module.structure_revision();
  return module;
}

}  // namespace namekeep::tflite_format
