#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/api/files/inputs.h"
#include "namekeep/api/model/state.h"
#include "namekeep/api/reports/describe.h"
#include "namekeep/converters/dot/dot.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/packed_renames.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/matching/interfaces.h"
#include "namekeep/matching/restore.h"
#include "namekeep/support/file/journal.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

class RequestedPass : public Pass {
 public:
  RequestedPass(const PassRequest& request, PassContext& context)
      : request_(request), context_(context) {}

  std::string_view name() const override { return request_.name; }
  absl::StatusOr<PassResult> Run(Module& /*module*/) override {
    NK_RETURN_IF_ERROR(request_.check());
    return request_.run(context_);
  }

 private:
  const PassRequest& request_;
  PassContext& context_;
};

// Our own passes are spared the time that the checks take.
absl::StatusOr<PassResult> RunOutsiders(Pass& pass, Module& module) {
  PipelineOptions options;
  options.names_failing_pass = false;
  return RunChecked(pass, module, options);
}

absl::Status CheckConversion(const ConvertOptions& given, bool draws,
                             bool lowers) {
  if (given.around.has_value() && (!draws || given.around->empty())) {
    return InvalidArgument(CiteOption("around") +
                           " takes a name, and is only for a .dot output");
  }
  if (given.depth.has_value() && !given.around.has_value()) {
    return InvalidArgument(CiteOption("depth") + " goes with " +
                           CiteOption("around", "NAME"));
  }
  if (lowers || (!given.lowering.from_signature &&
                 !given.lowering.signature.has_value() &&
                 !given.lowering.opset.has_value())) {
    return absl::OkStatus();
  }
  return InvalidArgument(
      CiteOption("from-signature") + ", " + CiteOption("signature") + " and " +
      CiteOption("opset") + " are only for TFLite or Circle to ONNX");
}

}  // namespace

Model::Model(Module module)
    : state_(std::make_unique<State>(std::move(module))) {}
Model::Model(Model&&) noexcept = default;
Model& Model::operator=(Model&&) noexcept = default;
Model::~Model() = default;

absl::StatusOr<Model> Model::State::Read(ModelFile file,
                                         internal::FileGuard guard,
                                         const LoadOptions& options) {
  NK_ASSIGN_OR_RETURN(internal::OpenedModel opened,
                      OpenGuardedModel(std::move(file), guard, options));
  NK_ASSIGN_OR_RETURN(Module module,
                      ReadGuardedModel(opened, internal::kTheModel, guard));
  Model model(std::move(module));
  model.state_->opened = std::move(opened);
  model.state_->loading = options;
  model.state_->guard = std::move(guard);
  return model;
}

absl::StatusOr<Model> Model::Load(const std::string& path,
                                  const LoadOptions& options) {
  constexpr int kMaxAttempts = 10;
  file::Descriptor turn =
      options.takes_turn ? file::WaitForTurn(path) : file::Descriptor();
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    const std::string state = internal::StateOf(path);
    internal::FileGuard guard(options.copies_files);
    NK_ASSIGN_OR_RETURN(ModelFile file,
                        OpenGuardedFile(path, internal::kTheModel, guard));
    absl::StatusOr<Model> model =
        State::Read(std::move(file), std::move(guard), options);
    // A run that has moved the model's other files meanwhile moves this one
    // last, so what was read may be a mixture.
    NK_RETURN_IF_ERROR(file::Settle(file::FolderOf(path)));
    if (internal::StateOf(path) != state) continue;
    if (model.ok()) {
      model->state_->path = path;
      model->state_->turn = std::move(turn);
    }
    return model;
  }
  return file::AtPath(
      path, absl::AbortedError("the file keeps changing while it is read"));
}

absl::StatusOr<Model> Model::FromBytes(std::string bytes,
                                       const LoadOptions& options) {
  return State::Read(file::HoldModel(std::move(bytes)),
                     internal::FileGuard(options.copies_files), options);
}

const Module& Model::module() const { return state_->module; }

const Format& Model::format() const {
  return state_->target_format != nullptr ? *state_->target_format
                                          : FormatOf(module());
}

CheckReport Model::Check(const CheckOptions& options) const {
  return internal::DescribeFaults(module(), state_->path, options);
}

void Model::ForEachName(absl::FunctionRef<void(const ListedName&)> visit,
                        const ListOptions& options) const {
  internal::DescribeNames(module(), options, visit);
}

DiffReport Model::Diff(const Model& other, const ReportOptions& options,
                       bool only_interface) const {
  return internal::DescribeDiff(
      (only_interface ? DiffInterfaces : namekeep::Diff)(module(),
                                                         other.module()),
      module(), other.module(), options);
}

std::vector<PairedValue> Model::PairValues(const Model& other) const {
  std::vector<PairedValue> pairs;
  for (const ValuePair& pair : namekeep::PairValues(module(), other.module())) {
    pairs.push_back({pair, std::string(module().name(pair.first)),
                     std::string(other.module().name(pair.second))});
  }
  return pairs;
}

absl::Status Model::State::Health() const {
  if (module.revision() == sound_revision) return absl::OkStatus();
  return FailedPrecondition("load the model again, since a pass failed halfway",
                            failure.ok() ? "" : ": ", failure);
}

const MapRecorder& Model::State::Recorder() {
  return recorder.has_value() ? *recorder : recorder.emplace(module);
}

absl::StatusOr<PassReport> Model::State::Edit(
    std::string_view name, const ReportOptions& options,
    absl::FunctionRef<absl::StatusOr<PassResult>(PassContext&)> edit) {
  NK_RETURN_IF_ERROR(Health());
  Recorder();
  if (!opened.has_value() && !source_errors.has_value()) {
    source_errors = internal::KnownErrors::Of(module);
  }
  last_renames = {};
  PassContext context = {module, guard, options.per_code()};
  module.SetRunningPass(name);
  absl::StatusOr<PassResult> result = edit(context);
  module.SetRunningPass("");
  failure = result.status();
  NK_RETURN_IF_ERROR(result.status());
  is_edited |=
      std::exchange(sound_revision, module.revision()) != module.revision();
  PassReport report = internal::DescribePass(module, *result, options);
  last_renames = std::move(result->renames);
  return report;
}

absl::StatusOr<PassReport> Model::State::RunOwn(Pass& pass,
                                                const ReportOptions& options) {
  return Edit(pass.name(), options,
              [&](PassContext& context) { return pass.Run(context.module); });
}

ChangeList Model::LastRenames() const {
  return internal::DescribePass(module(), {true, state_->last_renames, {}},
                                {/*all_renames=*/true})
      .renames;
}

absl::StatusOr<PassReport> Model::Run(std::string_view pass,
                                      absl::Span<const Setting> settings,
                                      const ReportOptions& options) {
  NK_ASSIGN_OR_RETURN(const PassRequest request,
                      PassRequest::For(pass, settings));
  return Run(request, options);
}

absl::StatusOr<PassReport> Model::Run(const PassRequest& pass,
                                      const ReportOptions& options) {
  return state_->Edit(pass.name, options, [&](PassContext& context) {
    RequestedPass requested(pass, context);
    return pass.is_built_in ? requested.Run(context.module)
                            : RunOutsiders(requested, context.module);
  });
}

absl::StatusOr<PassReport> Model::Run(Pass& pass,
                                      const ReportOptions& options) {
  return state_->Edit(pass.name(), options, [&](PassContext& context) {
    return RunOutsiders(pass, context.module);
  });
}

absl::StatusOr<PassReport> Model::RunPipeline(
    absl::Span<const PassRequest> passes, const PipelineOptions& pipeline,
    const ReportOptions& options) {
  return state_->Edit("", options, [&](PassContext& context) {
    Pipeline all(pipeline);
    for (const PassRequest& pass : passes) {
      all.Add(std::make_unique<RequestedPass>(pass, context));
    }
    return all.Run(context.module);
  });
}

absl::StatusOr<PassReport> Model::Restore(const Model& reference,
                                          const ReportOptions& options) {
  if (&reference == this) return PassReport();
  state_->guard.AddInputsOf(reference.state_->guard, internal::kTheReference);
  RestorePass pass(reference.module(), {options.per_code()});
  return state_->RunOwn(pass, options);
}

absl::StatusOr<PassReport> Model::Convert(std::string_view format,
                                          const ConvertOptions& conversion,
                                          const ReportOptions& options) {
  NK_ASSIGN_OR_RETURN(const Format* target, internal::RequireFormat(format));
  const bool lowers = format == "onnx" && (module().format() == "tflite" ||
                                           module().format() == "circle");
  NK_RETURN_IF_ERROR(
      CheckConversion(conversion, /*draws=*/target->read == nullptr, lowers));
  if (!lowers) {
    NK_RETURN_IF_ERROR(
        file::AtPath(state_->path, CheckTakes(*target, module())));
  }
  TflToOnnxPass lowering(conversion.lowering);
  NK_ASSIGN_OR_RETURN(
      PassReport report,
      lowers ? file::AtPath(state_->path, state_->RunOwn(lowering, options))
             : PassReport());
  report.changed = true;
  state_->target_format = target;
  state_->writing.always_print = true;
  auto& drawing = state_->writing.Edit<DotOptions>();
  drawing.around = conversion.around.value_or("");
  drawing.depth = conversion.depth.value_or(DotOptions().depth);
  return report;
}

absl::StatusOr<StoredMap> Model::State::MapFor(const Format& format,
                                               const FormatOptions& options,
                                               size_t& respelled) {
  NK_RETURN_IF_ERROR(Health());
  Recorder();
  const NameMap written = format.name_as_written != nullptr
                              ? format.name_as_written(module, options)
                              : NameMap();
  respelled = written.size();
  StoredMap map = recorder->FinishPacked();
  // Those spellings are the file's, and not the model's.
  for (const Rename& rename : written) {
    internal::VisitId(rename.holder,
                      [&](auto id) { module.SetName(id, rename.from); });
  }
  sound_revision = module.revision();
  return map;
}

absl::StatusOr<StoredMap> Model::Map() const {
  size_t respelled = 0;
  NK_ASSIGN_OR_RETURN(StoredMap map,
                      state_->MapFor(format(), state_->writing, respelled));
  return internal::Unpacked(std::move(map));
}

absl::StatusOr<RemapResult> Model::Remap(std::string_view bytes,
                                         const RemapOptions& options) const {
  NK_ASSIGN_OR_RETURN(const StoredMap map, Map());
  return namekeep::Remap(bytes, map, options);
}

}  // namespace namekeep
