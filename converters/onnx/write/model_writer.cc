// The functions of ModelWriter for the model, and for what is copied.

#include "namekeep/converters/onnx/write/model_writer.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/text_fields.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/converters/onnx/write/reinsertion.h"
#include "namekeep/converters/onnx/write/writability.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::onnx_format {
namespace {

// The oldest IR version that has `opset`, but at least 4, before which every
// initializer had to be an input.
uint64_t IrVersionFor(int64_t opset) {
  constexpr std::array<int64_t, 9> kFirstOpsetOfVersion5On = {
      10, 11, 12, 15, 19, 21, 23, 24, 25};
  uint64_t version = 4;
  for (const int64_t first : kFirstOpsetOfVersion5On) {
    version += opset >= first ? 1 : 0;
  }
  return version;
}

}  // namespace

ModelWriter::ModelWriter(const Module& module, const TextEdits& edits,
                         DataPlaces moved)
    : module_(module),
      source_(OnnxSource::Of(module) != nullptr ? *OnnxSource::Of(module)
                                                : no_source_),
      edits_(edits),
      moved_(std::move(moved)) {}

bool ModelWriter::IsUnedited() const {
  return &source_ != &no_source_ && module_.revision() == source_.revision;
}

absl::Status ModelWriter::Prepare() {
  if (IsUnedited()) {
    EmitModel();
  } else {
    auto forebears = internal::InBackground(module_.successions().size(), [&] {
      return FindForebears(module_, source_);
    });
    NK_RETURN_IF_ERROR(CheckWritable(module_, source_));
    auto links = internal::InBackground(module_.node_ids().size(), [&] {
      return CheckLinks(module_, source_);
    });
    if (!only_names_changed_) FindUndeclaredTypes();
    forebears_ = forebears.get();
    ChooseSites();
    EmitModel();
    NK_RETURN_IF_ERROR(links.get());
  }
  NK_RETURN_IF_ERROR(status_);
  if (size() <= wire::kMaxMessageBytes) return ReinsertText();
  return absl::ResourceExhaustedError(absl::StrCat(
      "the model would take ", size(), " bytes, over ONNX's limit of ",
      wire::kMaxMessageBytes, "; move its weights to external data"));
}

// Rare enough to hold the model in memory for.
absl::Status ModelWriter::ReinsertText() {
  if (edits_.reinserted.empty()) return absl::OkStatus();
  if (!absl::c_all_of(edits_.reinserted, IsOfTheModelItself) &&
      edits_.reinserted_order != internal::OrderDigest(module_)) {
    return absl::FailedPreconditionError(
        "a map has put back doc strings or metadata, which go by position, and "
        "nodes or values have moved since; save the model before further "
        "passes");
  }
  std::string bytes;
  Write([&](std::string_view piece) { bytes += piece; });
  NK_ASSIGN_OR_RETURN(with_text_, ReinsertFields(bytes, edits_.reinserted));
  return absl::OkStatus();
}

bool ModelWriter::MayHaveChanged(const Site& site) const {
  if (site.kind == Site::kAttribute) {
    return module_.is_erased(AttributeId(site.id));
  }
  return site.kind != Site::kAnnotation || module_.is_erased(UseId(site.id));
}

void ModelWriter::ChooseSites() {
  std::copy_if(source_.sites.begin(), source_.sites.end(),
               std::back_inserter(sites_),
               [&](const Site& site) { return MayHaveChanged(site); });
  if (edits_.stripped == 0 && edits_.respelled.table.empty()) return;
  if (edits_.stripped != 0) {
    ForEachLooseField(source_.contents, [&](LooseText kind,
                                            const Field& field) {
      if (edits_.Strips(kind)) {
        sites_.push_back({source_.OffsetOf(field.whole), 0, Site::kStripped});
      }
    });
  }
  if (!edits_.respelled.table.empty()) {
    const auto fields = RespelledFields(source_.contents, edits_.respelled);
    if (!fields.ok()) return Fail(fields.status().message());
    for (const auto& [field, text] : *fields) {
      sites_.push_back({source_.OffsetOf(field.whole),
                        static_cast<uint32_t>(spellings_.size()),
                        Site::kRespelled});
      spellings_.push_back(text);
    }
  }
  std::sort(sites_.begin(), sites_.end());
}

void ModelWriter::Write(wire::Sink sink) {
  if (!with_text_.empty()) return sink(with_text_);
  out_.StartWriting(sink);
  EmitModel();
  out_.Finish();
}

void ModelWriter::EmitModel() {
  if (IsUnedited()) return out_.Copy(source_.contents);
  const GraphId main = module_.main_graph();
  if (&source_ == &no_source_) {
    out_.Varint(
        ModelProto::kIrVersion,
        IrVersionFor(
            module_.dialect_version(main, kStandardDialect).value_or(0)));
    out_.Bytes(ModelProto::kProducerName, "namekeep");
    EmitGraph(main, ModelProto::kGraph, nullptr);
  }
  const auto dialects = module_.dialects(main);
  const auto emit_opset = [&](size_t i, const Field*) {
    EmitOpset(ModelProto::kOpsetImport, dialects[i]);
  };
  bool drops_training = false;
  for (const GraphId graph : module_.graph_ids()) {
    drops_training |= module_.is_erased(graph) &&
                      module_.role(graph) == GraphRole::kAuxiliary;
  }
  Rewrite({{&source_.contents, 1}},
          {FieldPlan::ListIf(DialectsChanged(main), ModelProto::kOpsetImport,
                             dialects.size(), emit_opset),
           FieldPlan::ListIf(drops_training, ModelProto::kTrainingInfo, 0,
                             [](size_t, const Field*) {})});
}

bool ModelWriter::DialectsChanged(GraphId root) const {
  const auto as_read = source_.dialects.find(root);
  if (as_read == source_.dialects.end()) return true;
  const auto dialects = module_.dialects(root);
  return !std::equal(
      dialects.begin(), dialects.end(), as_read->second.begin(),
      as_read->second.end(),
      [&](const DialectVersion& now, const DialectVersion& then) {
        return now.version == then.version &&
               now.dialect ==
                   edits_.respelled.Of(Symbol::kDialect, then.dialect);
      });
}

void ModelWriter::EmitOpset(uint32_t tag, const DialectVersion& dialect) {
  out_.Message(tag, nullptr, [&] {
    out_.Bytes(OpsetProto::kDomain, DomainOf(dialect.dialect));
    out_.Varint(OpsetProto::kVersion, static_cast<uint64_t>(dialect.version));
  });
}

void ModelWriter::Rewrite(Message source,
                          std::initializer_list<FieldPlan> plans) {
  wire::Rewrite(out_, source, plans,
                [this](const Field& field) { Keep(field); });
}

// Copies a field of the source, bringing up to date any sites inside it.
void ModelWriter::Keep(const Field& field) {
  const Site* site = FirstSiteIn(field.whole);
  if (site == nullptr) return out_.Copy(field.whole);
  if (site->offset == source_.OffsetOf(field.whole)) {
    return EmitSite(*site, field);
  }
  out_.Message(field.tag, &field, [&] { KeepAll(field.payload); });
}

void ModelWriter::KeepAll(std::string_view fields) {
  if (FirstSiteIn(fields) == nullptr) return out_.Copy(fields);
  for (const Field& field : wire::Fields(fields)) Keep(field);
}

const Site* ModelWriter::FirstSiteIn(std::string_view fields) {
  const uint32_t offset = source_.OffsetOf(fields);
  const absl::Span<const Site> sites = sites_;
  const auto is_answer = [&](size_t i) {
    return i <= sites.size() &&
           (i == sites.size() || sites[i].offset >= offset) &&
           (i == 0 || sites[i - 1].offset < offset);
  };
  // Fields mostly come in file order, so the answer is the last one or the
  // next.
  if (!is_answer(site_hint_)) ++site_hint_;
  if (!is_answer(site_hint_)) {
    const auto found = std::partition_point(
        sites.begin(), sites.end(),
        [&](const Site& site) { return site.offset < offset; });
    site_hint_ = static_cast<size_t>(found - sites.begin());
  }
  const bool found = site_hint_ < sites.size() &&
                     sites[site_hint_].offset - offset < fields.size();
  return found ? &sites[site_hint_] : nullptr;
}

void ModelWriter::EmitSite(const Site& site, const Field& field) {
  switch (site.kind) {
    case Site::kGraph:
    case Site::kTensor:
      EmitPart(site, field);
      break;
    case Site::kAttribute:
    case Site::kAnnotation:
    case Site::kStripped:
      break;
    case Site::kUseName:
      out_.Bytes(field.tag, NameOrEmpty(module_.value(UseId(site.id))), &field);
      break;
    case Site::kRespelled:
      out_.Bytes(field.tag, spellings_[site.id], &field);
      break;
    case Site::kDimName:
      out_.Bytes(field.tag, module_.name(DimId(site.id)), &field);
      break;
  }
}

// `field` holds a graph or a tensor, or one of its parts.
void ModelWriter::EmitPart(const Site& site, const Field& field) {
  const bool is_graph = site.kind == Site::kGraph;
  if (is_graph && module_.is_erased(GraphId(site.id))) return;
  const wire::Parts& parts = is_graph ? source_.graphs[GraphId(site.id)]
                                      : source_.tensors[TensorId(site.id)];
  Part part;
  if (parts.size() <= kMostPartsKeptApart) {
    part = 0;
    while (parts[*part].data() != field.payload.data()) ++*part;
  } else if (parts.front().data() != field.payload.data()) {
    return;
  }
  is_graph ? EmitGraph(GraphId(site.id), field.tag, &field, part)
           : EmitTensor(TensorId(site.id), OwnName(TensorId(site.id)),
                        field.tag, &field, part);
}

void ModelWriter::Fail(std::string_view why) {
  status_.Update(absl::FailedPreconditionError(why));
}

}  // namespace namekeep::onnx_format
