#include "namekeep/bench/workloads.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/api/model.h"
#include "namekeep/bench/encodings.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/converters/names/remap.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/safetensors/safetensors.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/lowering/tfl_to_onnx.h"
#include "namekeep/matching/diff.h"
#include "namekeep/matching/interfaces.h"
#include "namekeep/matching/restore.h"
#include "namekeep/matching/value_pairs.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/cut.h"
#include "namekeep/passes/dead_code.h"
#include "namekeep/passes/identity_elimination.h"
#include "namekeep/passes/interface.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/passes/rewriter.h"
#include "namekeep/passes/topological_sort.h"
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
  enum Start : uint8_t {
    kFromBytes,
    kFromModule,
    kFromFixedModule,
    kFromRenamedModule,
    kFromBothModules
  };

  std::string_view name;
  Start start;
  absl::Status (*run)(const Format& format, Subject& subject);
  // Those that it runs on, with a blank after each. Empty means all.
  std::string_view formats = {};  // NOLINT(*-redundant-member-init)
  std::string_view shapes = {};   // NOLINT(*-redundant-member-init)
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
    Format{"pbtxt", EncodeAsNetDefText,
           [](std::string& bytes) { return ReadNetDefText(std::move(bytes)); },
           [](const Module& module) { return WriteNetDefText(module); }},
    Format{"safetensors", EncodeAsSafetensors,
           [](std::string& bytes) {
             return SafetensorsFormat().read(file::HoldModel(std::move(bytes)),
                                             {});
           },
           [](const Module& module) {
             return file::BytesOf(SafetensorsFormat().encode(module, {}));
           }},
    Format{"text", EncodeAsText,
           [](std::string& bytes) {
             return IrFormat().read(file::HoldModel(std::move(bytes)), {});
           },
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
  NK_RETURN_IF_ERROR(AddPrefix(subject.module).status());
  return PrintNameMap(recorder.FinishPacked(),
                      [&](std::string_view piece) { subject.bytes += piece; });
}

absl::Status ThereAndBack(const Format& format, Subject& subject) {
  subject.bytes.clear();
  NK_RETURN_IF_ERROR(PrefixAndMap(format, subject));
  MapReadOptions reading;
  reading.packs_into = &subject.module.names();
  NK_ASSIGN_OR_RETURN(MapReadResult read, ParseNameMap(subject.bytes, reading));
  RenameOptions options;
  options.map = std::move(read.map);
  options.reverse = true;
  return RenamePass(std::move(options)).Run(subject.module).status();
}

absl::Status List(const Format& /*format*/, Subject& subject) {
  ListOptions options;
  options.with_edges = true;
  Model(std::move(subject.module))
      .ForEachName([](const ListedName&) {}, options);
  return absl::OkStatus();
}

absl::Status Compare(const Format& /*format*/, Subject& subject) {
  Diff(subject.original, subject.module);
  DiffInterfaces(subject.original, subject.module);
  return absl::OkStatus();
}

absl::Status Restore(const Format& /*format*/, Subject& subject) {
  return RestorePass(subject.original).Run(subject.module).status();
}

// One more node keeps the exact pairings from doing the work.
absl::Status MatchByEvidence(const Format& /*format*/, Subject& subject) {
  subject.module.AddNode(subject.module.main_graph(), "onnx::Constant", {});
  PairValues(subject.original, subject.module);
  return absl::OkStatus();
}

absl::Status CleanUp(const Format& format, Subject& subject) {
  NK_RETURN_IF_ERROR(RunPass<TopologicalSortPass>(format, subject));
  NK_RETURN_IF_ERROR(RunPass<IdentityEliminationPass>(format, subject));
  return RunPass<DeadCodePass>(format, subject);
}

// Each Add is a match twice: it becomes two nodes, of which one then goes.
absl::Status Rewrite(const Format& /*format*/, Subject& subject) {
  const auto split = [](Rewriter& edit, NodeRef add) {
    edit.Replace(
        edit.Add("onnx::Neg", {edit.Add("onnx::Sub", add.operands())}));
  };
  const auto fuse = [](Rewriter& edit, NodeRef neg) {
    const NodeRef sub = neg.operand(0).sole_producer("onnx::Sub");
    edit.Replace(edit.Add("onnx::Sub", {sub.operand(1), sub.operand(0)}));
  };
  return ApplyRules(subject.module, {{"onnx::Add", split}, {"onnx::Neg", fuse}})
      .status();
}

absl::Status Write(const Format& format, Subject& subject) {
  NK_ASSIGN_OR_RETURN(subject.bytes, format.write(subject.module));
  return absl::OkStatus();
}

// Keeps nearly all, and then nearly nothing.
absl::Status Cut(const Format& format, Subject& subject) {
  const Module& module = subject.module;
  const NodeId first = *module.nodes(module.main_graph()).begin();
  NodeId last;
  for (const NodeId node : module.nodes(module.main_graph())) last = node;
  for (const NodeId node : {last, first}) {
    if (module.is_erased(node)) continue;
    CutOptions options;
    options.outputs.emplace_back(module.name(module.results(node)[0]));
    NK_RETURN_IF_ERROR(CutPass(options).Run(subject.module).status());
    NK_RETURN_IF_ERROR(Write(format, subject));
  }
  return absl::OkStatus();
}

absl::Status EditInterface(const Format& format, Subject& subject) {
  const Module& module = subject.module;
  InterfaceOptions options;
  options.exposed_if = {{"all", [](std::string_view) { return true; }}};
  options.axes.emplace_back().name =
      module.name(module.inputs(module.main_graph())[0]);
  options.propagates_axes = true;
  options.skips_axis_check = true;
  NK_RETURN_IF_ERROR(InterfacePass(options).Run(subject.module).status());
  return Write(format, subject);
}

// Of each sort: its key, its start, what stands around a name, and its end.
absl::Status SideFiles(const Format& /*format*/, Subject& subject) {
  constexpr std::array<std::array<std::string_view, 5>, 6> kFiles = {{
      {"", "TRT-8601-EntropyCalibration2\n", "", ": 3c010a14\n", ""},
      {"", "", "", " 2.5\n", ""},
      {"", R"({"activation_encodings": {)", "\"", "\": [],", "}}"},
      {"", "", "output { name: \"", "\" }\n", ""},
      {"", R"({"model": {"decoder": {"outputs": {)", R"("key": ")", "\",",
       "}}}}"},
      {"skip", "skip:\n", "- ", "\n", ""},
  }};
  Module& module = subject.module;
  const MapRecorder recorder(module);
  NK_RETURN_IF_ERROR(AddPrefix(module).status());
  const StoredMap map = recorder.Finish();
  for (const auto& [key, head, before, after, tail] : kFiles) {
    std::string text(head);
    for (const StoredRename& entry : map.renames) {
      if (entry.kind == HolderKind::kValue) {
        absl::StrAppend(&text, before, entry.old_name, after);
      }
    }
    RemapOptions options;
    if (!key.empty()) options.keys.emplace_back(key);
    NK_ASSIGN_OR_RETURN(const RemapResult remapped,
                        Remap(text.append(tail), map, options));
    NK_RETURN_IF_ERROR(
        CheckSideFile(remapped.bytes, module, "", {"", options.keys}).status());
  }
  return absl::OkStatus();
}

absl::Status Legalize(const Format& /*format*/, Subject& subject) {
  LegalizeOptions options;
  NK_ASSIGN_OR_RETURN(options.profile, BuiltinProfile("c"));
  return LegalizePass(options).Run(subject.module).status();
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
    Stage{"write", Stage::kFromRenamedModule, Write},
    Stage{"lower", Stage::kFromModule, RunPass<TflToOnnxPass>, "tflite "},
    // These are the same for any format, once it has been read.
    Stage{"reverse", Stage::kFromModule, ThereAndBack, "onnx "},
    Stage{"list", Stage::kFromModule, List, "onnx "},
    Stage{"opt", Stage::kFromFixedModule, CleanUp, "onnx "},
    Stage{"rewrite", Stage::kFromFixedModule, Rewrite, "onnx "},
    Stage{"remap", Stage::kFromFixedModule, SideFiles, "onnx ", "clean "},
    Stage{"diff", Stage::kFromBothModules, Compare, "onnx safetensors "},
    Stage{"match", Stage::kFromBothModules, MatchByEvidence, "onnx "},
    Stage{"restore", Stage::kFromBothModules, Restore, "onnx safetensors "},
    Stage{"cut", Stage::kFromFixedModule, Cut, "onnx tflite "},
    Stage{"interface", Stage::kFromFixedModule, EditInterface, "onnx tflite "}};

bool RunsOn(const Stage& stage, const Format& format, const Shape& shape) {
  const auto lists = [](std::string_view names, std::string_view name) {
    return names.empty() || absl::StrContains(names, absl::StrCat(name, " "));
  };
  // The regions of these TFLite files are not wired, and a checkpoint has none.
  const bool is_flat = format.name == "safetensors" ||
                       (format.name == "tflite" && !stage.formats.empty());
  // Its module is that of `netdef`.
  if (format.name == "pbtxt" && !lists("read write ", stage.name)) return false;
  return lists(stage.formats, format.name) && lists(stage.shapes, shape.name) &&
         !(is_flat && shape.has_regions);
}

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
        if (RunsOn(stage, format, shape)) {
          all.push_back(Workload(stage, format, shape));
        }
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
  if (stage_->start == Stage::kFromFixedModule) return absl::OkStatus();
  if (stage_->start == Stage::kFromBothModules) {
    NK_RETURN_IF_ERROR(Write(*format_, subject));
    NK_ASSIGN_OR_RETURN(subject.original, format_->read(subject.bytes));
  }
  return Prefix(*format_, subject);
}

absl::Status Workload::Run(Subject& subject) const {
  return stage_->run(*format_, subject);
}

}  // namespace namekeep::bench
