#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/api/files/delivery.h"
#include "namekeep/api/json.h"
#include "namekeep/api/model/state.h"
#include "namekeep/api/reports/describe.h"
#include "namekeep/api/reports/page.h"
#include "namekeep/converters/dot/dot.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/safetensors/indexes.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/matching/interfaces.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/support/arrays/background.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

using internal::Delivery;
using internal::kTheInitNet;
using internal::kTheModel;
using safetensors_format::CheckLeavesNoIndexBehind;

absl::Status CheckInPlace(const EncodedModel& encoded, bool replaces_input) {
  if (!replaces_input || encoded.why_not_in_place.empty()) {
    return absl::OkStatus();
  }
  return FailedPrecondition(
      "replacing this file would ", encoded.why_not_in_place,
      "; write the result to another with ", CiteOption("output"));
}

// A file of data is replaced only together with the model that it belongs to.
bool IsWrittenAlready(const EncodedModel::Shard& shard,
                      const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  const auto file = file::InputFile::Open(path);
  if (!file.ok()) return false;
  std::string_view rest = (*file)->bytes();
  bool is_same = true;
  shard.write([&](std::string_view piece) {
    is_same = is_same && absl::ConsumePrefix(&rest, piece);
    (*file)->Release();
  });
  return is_same && rest.empty();
}

absl::Status AddShards(const EncodedModel& encoded, const std::string& index,
                       const internal::FileGuard& inputs, Delivery& delivery,
                       SaveReport& report) {
  if (encoded.shards.empty()) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const file::OutputTarget target,
                      file::FindOutputTarget(index));
  if (target.is_stream) return file::BytesOf(encoded).status();
  const bool is_in_place = inputs.WasRead(index, kTheModel);
  for (const EncodedModel::Shard& shard : encoded.shards) {
    const std::string path =
        (file::FolderOf(index) / shard.location).lexically_normal();
    if (std::error_code error;
        std::filesystem::is_symlink(path, error) ||
        !file::ResolveInside({file::FolderOf(index)}, shard.location).ok()) {
      return file::AtPath(path,
                          absl::FailedPreconditionError(
                              "this shard is a link, as in a cache, and other "
                              "models may share it; write to another folder"));
    }
    NK_ASSIGN_OR_RETURN(const file::OutputTarget place,
                        file::FindOutputTarget(path));
    if (place.existing.has_value() && shard.may_be_shared) {
      if (IsWrittenAlready(shard, path)) continue;
      return file::AtPath(
          path,
          absl::AlreadyExistsError(
              "new data belongs here, but other models may read this file; "
              "give the output another name, or remove it if none does"));
    }
    const bool was_read = inputs.WasRead(path, internal::kTheModelsData);
    if (place.existing.has_value() &&
        (is_in_place ? !was_read : was_read || !target.existing.has_value())) {
      return file::AtPath(path,
                          absl::AlreadyExistsError(
                              "new data belongs here, but that of another "
                              "model is in the way; write to another folder"));
    }
    NK_RETURN_IF_ERROR(CheckLeavesNoIndexBehind(path, index));
    NK_RETURN_IF_ERROR(delivery.outputs().WillWrite(path, "a new shard",
                                                    internal::kTheModelsData));
    NK_RETURN_IF_ERROR(delivery.Add(
        path, [&](PieceSink sink) { shard.write(sink); },
        shard.origin->file.get()));
    if (!was_read) report.copied_files.push_back(path);
  }
  return absl::OkStatus();
}

absl::Status AddPage(internal::ShownModel first, internal::ShownModel second,
                     std::string_view report, const std::string& path,
                     Delivery& delivery) {
  NK_RETURN_IF_ERROR(delivery.WillWriteNoModel(path, "the page"));
  return delivery.AddRecord(
      path, [&](PieceSink sink) { WritePage(first, second, report, sink); });
}

// Its own extension chooses between the two forms of NetDef.
absl::Status AddInitNet(const Module& module, const ModelFile& given,
                        const std::string& path, Delivery& delivery,
                        SaveReport& report) {
  const Format* format = FormatOfExtension(path);
  if (format != nullptr && !IsNetDef(format) &&
      format != FormatOfExtension(given.path)) {
    return file::AtPath(path, absl::InvalidArgumentError(absl::StrCat(
                                  "the extension says ", format->title,
                                  ", but this would write the init net")));
  }
  if (!IsNetDef(format)) {
    format = FormatOfContent(given.bytes);
    if (!IsNetDef(format)) format = &FormatOf(module);
  }
  FormatOptions options;
  options.Edit<NetDefOptions>().encodes_init_net = true;
  NK_ASSIGN_OR_RETURN(const EncodedModel encoded,
                      file::AtPath(path, format->encode(module, options)));
  NK_RETURN_IF_ERROR(file::AtPath(
      path,
      CheckInPlace(encoded, delivery.outputs().WasRead(path, kTheInitNet))));
  return delivery.Add(
      path, [&](PieceSink sink) { report.warnings = encoded.write(sink); });
}

}  // namespace

absl::StatusOr<const Format*> Model::State::FormatFor(const std::string& output,
                                                      bool converts) const {
  if (target_format != nullptr && converts) return target_format;
  const Format* own =
      target_format != nullptr ? target_format : &FormatOf(module);
  const Format* named = FormatOfExtension(output);
  // ONNX files end in ".pb" too, and a file may keep a misleading extension.
  if (named == nullptr || named == own ||
      (own->name == "onnx" && named->name == "netdef") ||
      (own == source_format && named == FormatOfExtension(path))) {
    return own;
  }
  const auto is_flexible = [](const Format* format) {
    return format->name == "ir" || IsNetDef(format);
  };
  if (converts || (is_flexible(own) && is_flexible(named))) return named;
  return file::AtPath(
      output, InvalidArgument("the extension says ", named->title,
                              ", but this would write ", own->title, "; ",
                              Cite(Action::kConvert), " changes the format"));
}

absl::Status Model::State::CheckNoErrorIsAdded() const {
  return internal::CheckNoErrorIsAdded(
      module, [this]() -> absl::StatusOr<internal::KnownErrors> {
        if (source_errors.has_value()) return *source_errors;
        NK_ASSIGN_OR_RETURN(const Module source, opened->Read());
        return internal::KnownErrors::Of(source);
      });
}

absl::StatusOr<EncodedModel> Model::State::Encode(const Format& format,
                                                  FormatOptions options) const {
  NK_RETURN_IF_ERROR(Health());
  options.Edit<NetDefOptions>().op_prefix = loading.op_prefix;
  if (format.read == nullptr) {
    const NameCheck check(module);
    for (size_t fault = 0; fault < check.fault_count(); ++fault) {
      for (const Holder holder : check.holders(fault)) {
        options.Edit<DotOptions>().highlighted.push_back(holder);
      }
    }
  }
  // A format that takes any module is for looking at it, faults and all.
  const bool only_shows =
      &format != &FormatOf(module) &&
      std::count(format.takes.begin(), format.takes.end(), "*") > 0;
  const bool is_checked = is_edited && !only_shows;
  auto is_suspect =
      internal::InBackground(is_checked ? module.value_ids().size() : 0, [&] {
        return is_checked &&
               internal::MayHaveAddedErrors(
                   module, module.structure_revision() == source_structure);
      });
  NK_ASSIGN_OR_RETURN(EncodedModel encoded,
                      EncodeModule(module, format, options));
  if (is_suspect.get()) NK_RETURN_IF_ERROR(CheckNoErrorIsAdded());
  return encoded;
}

absl::StatusOr<std::string> Model::ToBytes(
    std::vector<Diagnostic>* warnings) const {
  if (!state_->loading.init_net.empty() && IsNetDef(&format())) {
    return FailedPrecondition(
        "a net and its init net are two files; save them, with " +
        CiteOption("init-net-out", "FILE"));
  }
  return file::BytesOf(state_->Encode(format(), state_->writing), warnings);
}

absl::StatusOr<SaveReport> Model::Save(const std::string& path,
                                       const SaveOptions& options) {
  Delivery delivery(state_->guard, options);
  NK_ASSIGN_OR_RETURN(SaveReport report,
                      state_->Stage(path, options, delivery));
  NK_RETURN_IF_ERROR(delivery.Finish());
  return report;
}

absl::StatusOr<SaveReport> Model::State::Stage(const std::string& to,
                                               const SaveOptions& options,
                                               Delivery& delivery) {
  NK_RETURN_IF_ERROR(Health());
  NK_ASSIGN_OR_RETURN(const Format* format, FormatFor(to, options.converts));
  if (loading.init_net.empty() != options.init_net.empty() &&
      !(options.dry_run && options.init_net.empty())) {
    return InvalidArgument(options.init_net.empty()
                               ? "say where the init net goes, with " +
                                     CiteOption("init-net-out", "FILE")
                               : CiteOption("init-net-out") + " needs " +
                                     CiteOption("init-net", "FILE"));
  }
  if (!options.init_net.empty() && !IsNetDef(format)) {
    return file::AtPath(to,
                        absl::InvalidArgumentError(
                            "with an init net, the output must be a NetDef"));
  }
  FormatOptions encoding = writing;
  encoding.always_print |= options.converts;
  encoding.Edit<TfliteOptions>().trusted_metadata = options.trusted_metadata;
  SaveReport report;
  report.path = path;
  report.output = to;
  report.changed = is_edited || target_format != nullptr;
  const bool is_wanted = report.changed || !options.only_if_changed;
  report.written = is_wanted && !options.dry_run;

  const std::string output =
      to.empty() && options.dry_run ? "/dev/null" : internal::OutputPath(to);
  const bool replaces_input = guard.WasRead(output, kTheModel);
  if (const auto target = file::FindOutputTarget(output);
      target.ok() && !target->is_stream) {
    encoding.file_name = std::filesystem::path(output).filename();
  }
  const bool keeps_format = format == source_format;
  delivery.outputs().WillCopyDataOf(module, output);
  NK_RETURN_IF_ERROR(delivery.outputs().WillWrite(
      output, keeps_format ? "the new model" : "another format",
      keeps_format && replaces_input ? kTheModel : ""));
  if (!keeps_format && format != FormatOfExtension(to)) {
    NK_RETURN_IF_ERROR(internal::CheckReplacesNoOtherFormat(output, *format));
  }
  NK_RETURN_IF_ERROR(delivery.outputs().WillWrite(
      options.init_net, "the new init net", kTheInitNet));
  std::vector<Diagnostic> remarks;
  if (!options.map.empty()) {
    size_t respelled = 0;
    NK_ASSIGN_OR_RETURN(const StoredMap map,
                        MapFor(*format, encoding, respelled));
    if (respelled > 0) {
      remarks.push_back(internal::NotKept(
          "the text tells namesakes apart by adding \".N\" to " +
          internal::Plural(respelled, "value")));
    }

    NK_ASSIGN_OR_RETURN(report.map,
                        delivery.AddMap(options.map, map, {&Recorder()},
                                        report.changed, replaces_input));
  }
  if (is_wanted &&
      (!to.empty() || !options.dry_run || target_format != nullptr)) {
    if (!options.init_net.empty()) {
      NK_RETURN_IF_ERROR(
          AddInitNet(module, *opened->options.Get<NetDefOptions>().init_net,
                     options.init_net, delivery, report));
    }
    NK_ASSIGN_OR_RETURN(const EncodedModel encoded,
                        file::AtPath(output, Encode(*format, encoding)));
    NK_RETURN_IF_ERROR(
        file::AtPath(output, CheckInPlace(encoded, replaces_input)));
    if (format->name == "safetensors" && (is_edited || !replaces_input)) {
      NK_RETURN_IF_ERROR(CheckLeavesNoIndexBehind(output));
    }
    NK_RETURN_IF_ERROR(AddShards(encoded, output, guard, delivery, report));
    NK_ASSIGN_OR_RETURN(const WriteResult written,
                        delivery.AddModel(module, encoded, output));
    report.copied_files.insert(report.copied_files.end(),
                               written.copied_files.begin(),
                               written.copied_files.end());
    remarks.insert(remarks.end(), written.warnings.begin(),
                   written.warnings.end());
  }
  report.warnings.insert(report.warnings.begin(), remarks.begin(),
                         remarks.end());
  return report;
}

absl::Status Model::DiffAndSave(const Model& other, const DiffOptions& diffing,
                                const SaveOptions& saving,
                                const ReportOptions& options,
                                DiffReport& report) && {
  if (diffing.only_interface && !saving.map.empty()) {
    return InvalidArgument(
        CiteOption("map-out") +
        " needs the whole models compared, and goes with no " +
        CiteOption("interface"));
  }
  const std::unique_ptr<State> state = std::move(state_);
  const ModuleDiff diff =
      (diffing.only_interface ? DiffInterfaces : namekeep::Diff)(
          state->module, other.module());
  report = internal::DescribeDiff(diff, state->module, other.module(), options);
  state->guard.AddInputsOf(other.state_->guard, kTheModel);
  Delivery delivery(state->guard, saving);
  if (!diffing.page.empty()) {
    NK_RETURN_IF_ERROR(AddPage(
        {state->module, state->path}, {other.module(), other.state_->path},
        ToJson(internal::DescribeDiff(diff, state->module, other.module(),
                                      {/*all_renames=*/true})),
        diffing.page, delivery));
  }
  if (!saving.map.empty() && diff.verdict != DiffVerdict::kDifferent) {
    const MapRecorder former(state->module);
    const StoredMap map = ApplyDiff(diff, state->module, other.module());
    NK_ASSIGN_OR_RETURN(
        report.map,
        delivery.AddMap(saving.map, map, {&former}, !map.renames.empty(),
                        /*model_is_replaced=*/false));
  }
  return delivery.Finish();
}

absl::Status Model::SavePage(const Model& other, std::string_view comparison,
                             const std::string& path) const {
  internal::FileGuard guard = state_->guard;
  guard.AddInputsOf(other.state_->guard, kTheModel);
  const OutputOptions options;
  Delivery delivery(guard, options);
  NK_RETURN_IF_ERROR(AddPage({module(), state_->path},
                             {other.module(), other.state_->path}, comparison,
                             path, delivery));
  return delivery.Finish();
}

absl::Status SaveNameList(std::string_view list, const std::string& model_path,
                          const std::string& path,
                          const OutputOptions& options) {
  internal::FileGuard guard;
  guard.WillRead(model_path, kTheModel);
  Delivery delivery(guard, options);
  NK_RETURN_IF_ERROR(delivery.WillWriteNoModel(path, "the list"));
  NK_RETURN_IF_ERROR(
      delivery.AddRecord(path, [&](PieceSink sink) { sink(list); }));
  return delivery.Finish();
}

}  // namespace namekeep
