#include "namekeep/bench/workloads.h"

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/bench/encodings.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/lowering/tfl_to_onnx.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::bench {

struct Workload::Format {
  using Write = absl::StatusOr<std::string> (*)(const Module&);

  std::string_view name;
  Write encode;
  absl::StatusOr<Module> (*read)(std::string& bytes);
  Write write;
};

struct Workload::Stage {
  enum Start : uint8_t { kFromBytes, kFromModule, kFromRenamedModule };

  std::string_view name;
  Start start;
  absl::Status (*run)(const Format& format, Subject& subject);
};

namespace {

using Format = Workload::Format;
using Stage = Workload::Stage;

constexpr std::array kFormats = {
    Format{"onnx", WriteOnnx,
           [](std::string& bytes) { return ReadOnnx(std::move(bytes)); },
           WriteOnnx},
    Format{"tflite", EncodeAsTflite,
           [](std::string& bytes) { return ReadTflite(std::move(bytes)); },
           WriteTflite},
    Format{"netdef", EncodeAsNetDef,
           [](std::string& bytes) { return ReadNetDef(std::move(bytes)); },
           [](const Module& module) { return WriteNetDef(module); }},
    Format{"text", EncodeAsText,
           [](std::string& bytes) { return ParseIr(bytes); },
           [](const Module& module) -> absl::StatusOr<std::string> {
             return PrintIr(module);
           }}};

absl::Status Read(const Format& format, Subject& subject) {
  NK_ASSIGN_OR_RETURN(subject.module, format.read(subject.bytes));
  return absl::OkStatus();
}

absl::Status Check(const Format& /*format*/, Subject& subject) {
  const NameCheck check(subject.module);
  return absl::OkStatus();
}

template <typename PassType>
absl::Status RunPass(const Format& /*format*/, Subject& subject) {
  return PassType().Run(subject.module).status();
}

absl::StatusOr<PassResult> AddPrefix(Module& module) {
  RenameOptions options;
  options.prefix = "p_";
  options.kinds = {HolderKind::kValue, HolderKind::kNode};
  return RenamePass(options).Run(module);
}

absl::Status Prefix(const Format& /*format*/, Subject& subject) {
  return AddPrefix(subject.module).status();
}

absl::Status PrefixAndMap(const Format& /*format*/, Subject& subject) {
  const MapRecorder recorder(subject.module);
  NK_ASSIGN_OR_RETURN(const PassResult result, AddPrefix(subject.module));
  return PrintNameMap(recorder.Finish(result.renames), [](std::string_view) {});
}

absl::Status Legalize(const Format& /*format*/, Subject& subject) {
  LegalizeOptions options;
  NK_ASSIGN_OR_RETURN(options.profile, BuiltinProfile("c"));
  return LegalizePass(options).Run(subject.module).status();
}

absl::Status Write(const Format& format, Subject& subject) {
  NK_ASSIGN_OR_RETURN(subject.bytes, format.write(subject.module));
  return absl::OkStatus();
}

constexpr std::array kStages = {
    Stage{"read", Stage::kFromBytes, Read},
    Stage{"check", Stage::kFromModule, Check},
    Stage{"fix", Stage::kFromModule, RunPass<NameFixPass>},
    Stage{"prefix", Stage::kFromModule, Prefix},
    Stage{"map", Stage::kFromModule, PrefixAndMap},
    Stage{"legalize", Stage::kFromModule, Legalize},
    Stage{"autoname", Stage::kFromModule, RunPass<AutonamePass>},
    Stage{"anonymize", Stage::kFromModule, RunPass<AnonymizePass>},
    Stage{"write", Stage::kFromRenamedModule, Write}};

constexpr Stage kLower = {"lower", Stage::kFromModule, RunPass<TflToOnnxPass>};

// To build a model takes longer than most stages, so the last one is kept.
const absl::StatusOr<std::string>& ModelOf(const Format& format,
                                           const Shape& shape, size_t nodes) {
  static std::tuple<const Format*, const Shape*, size_t> kept_for;
  static absl::StatusOr<std::string> kept;
  const std::tuple wanted(&format, &shape, nodes);
  if (std::exchange(kept_for, wanted) != wanted) {
    kept = format.encode(BuildShape(shape, nodes));
  }
  return kept;
}

}  // namespace

std::vector<Workload> Workload::All() {
  std::vector<Workload> all;
  for (const Format& format : kFormats) {
    for (const Shape& shape : Shapes()) {
      for (const Stage& stage : kStages) {
        all.push_back(Workload(stage, format, shape));
      }
      if (format.name == "tflite" && !shape.has_regions) {
        all.push_back(Workload(kLower, format, shape));
      }
    }
  }
  return all;
}

std::string Workload::name() const {
  return absl::StrCat(stage_->name, "/", format_->name, "/", shape_->name);
}

absl::Status Workload::Prepare(size_t nodes, Subject& subject) const {
  subject = {};
  NK_ASSIGN_OR_RETURN(subject.bytes, ModelOf(*format_, *shape_, nodes));
  if (stage_->start == Stage::kFromBytes) return absl::OkStatus();
  NK_RETURN_IF_ERROR(Read(*format_, subject));
  if (stage_->start == Stage::kFromModule) return absl::OkStatus();
  NK_RETURN_IF_ERROR(RunPass<NameFixPass>(*format_, subject));
  return Prefix(*format_, subject);
}

absl::Status Workload::Run(Subject& subject) const {
  return stage_->run(*format_, subject);
}

}  // namespace namekeep::bench
