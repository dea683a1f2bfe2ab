// namekeep._native: the library's calls, one for one. The package in
// ../namekeep gives them keywords, and keeps two threads from using one model.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "namekeep/api/files.h"
#include "namekeep/api/model.h"
#include "namekeep/api/model_set.h"
#include "namekeep/cli/main.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"
#include "namekeep/python/native/comparison.h"
#include "namekeep/python/native/interpreter.h"
#include "namekeep/python/native/onnx_ir_names.h"
#include "namekeep/python/native/results.h"

namespace namekeep::python {
namespace {

using Settings = std::vector<std::pair<std::string, std::vector<std::string>>>;
using Positions = std::vector<std::pair<size_t, std::string>>;

constexpr ReportOptions kEverything = {true, true};
// A pass's further renames are described only if Python asks for them.
constexpr ReportOptions kAllDiagnostics = {false, true};

void Set(const Options& options, const Settings& given) {
  std::vector<Setting> settings;
  for (const auto& [key, words] : given) settings.push_back({key, words});
  Require(Configure(options, settings));
}

template <typename Target>
Target Configured(const Settings& settings) {
  Target target;
  Set(OptionsOf(target), settings);
  return target;
}

template <typename Work>
nb::object Reported(const Work& work, bool calls_python = false) {
  return Results().Of(Require(WithoutGil(work, calls_python)));
}

// A mapped file that shrinks would kill the interpreter.
LoadOptions Loading(const Settings& settings) {
  auto options = Configured<LoadOptions>(settings);
  options.copies_files = true;
  return options;
}

CheckOptions Checking(const Settings& settings) {
  const auto request = Configured<CheckRequest>(settings);
  return Require(WithoutGil([&] { return request.Get(kEverything); }));
}

template <typename Report>
nb::object ByPath(const ModelSet& set, const std::vector<Report>& reports) {
  const Results results;
  nb::dict all;
  for (size_t i = 0; i < reports.size(); ++i) {
    all[nb::cast(set.path(i))] = results.Of(reports[i]);
  }
  return all;
}

nb::object RunOn(Model& model, const PassRequest& pass, bool calls_python) {
  return Reported([&] { return model.Run(pass, kAllDiagnostics); },
                  calls_python);
}

nb::object RunOn(ModelSet& set, const PassRequest& pass, bool calls_python) {
  return ByPath(set,
                Require(WithoutGil([&] { return set.Run(pass, kEverything); },
                                   calls_python)));
}

class CalledGenerator : public DefaultNameGenerator {
 public:
  explicit CalledGenerator(nb::handle function) : function_(function) {}

  std::string GenerateNodeName(const Module& module, NodeId node) override {
    return Ask("node", module.name(node), module.op(node),
               DefaultNameGenerator::GenerateNodeName(module, node));
  }
  std::string GenerateValueName(const Module& module, ValueId value) override {
    const NodeId producer = module.producer(value);
    return Ask("value", module.name(value),
               producer.valid() ? module.op(producer) : "",
               DefaultNameGenerator::GenerateValueName(module, value));
  }

 private:
  std::string Ask(const char* kind, std::string_view name, std::string_view op,
                  const std::string& stem) const {
    const nb::object request = results_.Make(
        "NameRequest", kind, std::string(name), std::string(op), stem);
    return nb::cast<std::optional<std::string>>(Call(function_, request))
        .value_or(stem);
  }

  nb::handle function_;
  Results results_;
};

template <typename Target>
nb::object RunPass(Target& model, const std::string& name,
                   const Settings& settings,
                   const std::optional<nb::callable>& generator) {
  const PassRequest pass = Require(PassRequest::For(name));
  Set(pass.options, settings);
  if (generator.has_value() && pass.fix != nullptr) {
    pass.fix->generator = std::make_shared<CalledGenerator>(*generator);
  }
  return RunOn(model, pass, generator.has_value());
}

template <typename Target>
nb::object RunRename(Target& model, const Settings& settings,
                     const Positions& inputs, const Positions& outputs,
                     const std::optional<nb::callable>& rule,
                     const StoredMap* map) {
  const PassRequest pass = Require(PassRequest::For("rename"));
  Set(pass.options, settings);
  for (const auto& [at, name] : inputs) {
    pass.rename->inputs.push_back({at, name});
  }
  for (const auto& [at, name] : outputs) {
    pass.rename->outputs.push_back({at, name});
  }
  if (map != nullptr) pass.rename->map = *map;
  if (rule.has_value()) {
    pass.rename->rewrites.push_back(
        {"the function", [&rule](std::string_view name) {
           return nb::cast<std::optional<std::string>>(
               Call(*rule, std::string(name)));
         }});
  }
  return RunOn(model, pass, rule.has_value());
}

void DefineLooking(nb::class_<Model>& type) {
  type.def("format", [](const Model& model) { return model.format().name; });
  // Each as it is called in the file that was read, and as it would be saved.
  type.def("external_files", [](const Model& model) {
    std::set<std::pair<std::string, std::string>> files;
    const Module& module = model.module();
    if (module.source() == nullptr) return files;
    for (const std::string_view file : module.source()->external_files()) {
      files.emplace(file,
                    module.text_edits().respelled.Of(Symbol::kFile, file));
    }
    return files;
  });
  type.def("check", [](const Model& model, const Settings& settings) {
    const CheckOptions options = Checking(settings);
    const CheckReport report = WithoutGil([&] { return model.Check(options); });
    Require(report.unreadable);
    return Results().Of(report.diagnostics);
  });
  type.def("names", [](const Model& model, const Settings& settings) {
    auto options = Configured<ListOptions>(settings);
    options.with_edges = true;
    std::vector<ListedName> names;
    WithoutGil([&] {
      model.ForEachName([&](const ListedName& name) { names.push_back(name); },
                        options);
    });
    return Results().Of(names);
  });
  type.def(
      "diff", [](const Model& model, const Model& other, bool only_interface) {
        return Results().Of(WithoutGil(
            [&] { return model.Diff(other, kEverything, only_interface); }));
      });
  type.def("last_renames", [](const Model& model) {
    return Results().Of(WithoutGil([&] { return model.LastRenames().listed; }));
  });
}

template <typename Target>
void DefinePasses(nb::class_<Target>& type) {
  type.def("run", RunPass<Target>, nb::arg(), nb::arg(), nb::arg().none());
  type.def("rename", RunRename<Target>, nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg().none());
  type.def("map", [](const Target& target) {
    return Require(WithoutGil([&] { return target.Map(); }));
  });
}

void DefineSet(nb::class_<ModelSet> type) {
  DefinePasses(type);
  type.def("paths", [](const ModelSet& set) {
    std::vector<std::string> paths;
    while (paths.size() < set.models().size()) {
      paths.push_back(set.path(paths.size()));
    }
    return paths;
  });
  type.def("save", [](ModelSet& set, const std::string& folder,
                      const Settings& settings, bool dry_run) {
    auto options = Configured<SaveOptions>(settings);
    options.dry_run = dry_run;
    return ByPath(
        set, Require(WithoutGil([&] { return set.Save(folder, options); })));
  });
}

void DefineEditing(nb::class_<Model>& type) {
  DefinePasses(type);
  type.def("run_pipeline", [](Model& model, const std::string& text) {
    const std::vector<PassRequest> passes = Require(ParsePipeline(text));
    return Reported(
        [&] { return model.RunPipeline(passes, {}, kAllDiagnostics); });
  });
  type.def("restore", [](Model& model, const Model& reference) {
    return Reported([&] { return model.Restore(reference, kAllDiagnostics); });
  });
  type.def("convert", [](Model& model, const std::string& format,
                         const Settings& settings) {
    const auto options = Configured<ConvertOptions>(settings);
    return Reported(
        [&] { return model.Convert(format, options, kAllDiagnostics); });
  });
}

void DefineWriting(nb::class_<Model>& type) {
  type.def("save",
           [](Model& model, const std::string& path, const Settings& settings,
              bool dry_run, bool only_if_changed) {
             auto options = Configured<SaveOptions>(settings);
             options.dry_run = dry_run;
             options.only_if_changed = only_if_changed;
             return Reported([&] { return model.Save(path, options); });
           });
  type.def("to_bytes", [](const Model& model) {
    std::vector<Diagnostic> warnings;
    const std::string bytes =
        Require(WithoutGil([&] { return model.ToBytes(&warnings); }));
    return nb::make_tuple(nb::bytes(bytes.data(), bytes.size()),
                          Results().Of(warnings));
  });
  type.def("to_text", [](const Model& model) {
    return WithoutGil([&] { return PrintIr(model.module()); });
  });
  // The model is used up.
  type.def("diff_and_save",
           [](Model& model, const Model& other, const Settings& diffing,
              const Settings& saving) {
             const auto what = Configured<DiffOptions>(diffing);
             const auto where = Configured<SaveOptions>(saving);
             DiffReport report;
             Require(WithoutGil([&] {
               return std::move(model).DiffAndSave(other, what, where,
                                                   kEverything, report);
             }));
             return Results().Of(report);
           });
}

void DefineFiles(nb::module_& module) {
  module.def("load", [](const std::string& path, const Settings& settings) {
    const LoadOptions options = Loading(settings);
    return Require(WithoutGil([&] { return Model::Load(path, options); }));
  });
  module.def("load_all", [](const std::vector<std::string>& paths,
                            const Settings& settings) {
    const LoadOptions options = Loading(settings);
    return Require(WithoutGil([&] { return ModelSet::Load(paths, options); }));
  });
  module.def(
      "from_bytes", [](const nb::bytes& bytes, const Settings& settings) {
        const LoadOptions options = Loading(settings);
        const std::string_view view(bytes.c_str(), bytes.size());
        return Require(WithoutGil(
            [&] { return Model::FromBytes(std::string(view), options); }));
      });
  module.def("check_files", [](const std::vector<std::string>& paths,
                               const Settings& loading, const Settings& profile,
                               size_t jobs) {
    CheckFilesOptions options = {Checking(profile), Loading(loading), {}, {}};
    if (jobs > 0) options.jobs = jobs;
    std::vector<CheckReport> reports;
    const CheckSummary summary = WithoutGil([&] {
      return CheckFiles(paths, options, [&](const CheckReport& report) {
        reports.push_back(report);
      });
    });
    const Results results;
    return results.Make("CheckSummary", results.Of(reports), summary.skipped);
  });
  module.def(
      "remap",
      [](const std::string& path, const std::string& output,
         const Settings& settings, const StoredMap* map, bool only_if_changed) {
        auto request = Configured<RemapRequest>(settings);
        request.map_in_memory = map;
        request.output.dry_run = output.empty();
        request.output.only_if_changed = only_if_changed;
        RemapReport report;
        Require(WithoutGil(
            [&] { return RemapFile(path, output, request, report); }));
        return Results().Of(report);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
}

void DefineMap(nb::class_<StoredMap> type) {
  type.def("renames",
           [](const StoredMap& map) { return Results().Of(map.renames); });
  type.def("losses",
           [](const StoredMap& map) { return Results().Of(map.losses); });
  type.def("to_json", [](const StoredMap& map) {
    std::string text;
    Require(WithoutGil([&] {
      return PrintNameMap(map, [&](std::string_view piece) { text += piece; });
    }));
    return text;
  });
}

// By key, for all that the package's calls can set.
std::map<std::string, std::string_view> OptionTypes() {
  std::map<std::string, std::string_view> types;
  const auto add = [&](const Options& options) {
    for (const Option& each : options) {
      const bool is_list = each.type == OptionType::kPath && each.repeats;
      types.emplace(each.key, is_list ? "paths" : OptionTypeName(each.type));
    }
  };
  for (const PassRequest& pass : AllPasses()) add(pass.options);
  std::tuple<LoadOptions, CheckRequest, ListOptions, DiffOptions,
             ConvertOptions, SaveOptions, RemapRequest>
      targets;
  std::apply([&](auto&... each) { (add(OptionsOf(each)), ...); }, targets);
  return types;
}

int RunProgram(const std::vector<std::string>& arguments) {
  std::vector<const char*> words;
  words.reserve(arguments.size());
  for (const std::string& argument : arguments) {
    words.push_back(argument.c_str());
  }
  return Main(static_cast<int>(words.size()), words.data());
}

}  // namespace

NB_MODULE(_native, module) {
  // A model that a daemon thread still holds at exit is no leak.
  nb::set_leak_warnings(false);
  nb::class_<Model> model(module, "Model");
  DefineLooking(model);
  DefineEditing(model);
  DefineWriting(model);
  DefineComparison(module, model);
  DefineSet({module, "ModelSet"});
  DefineMap({module, "StoredMap"});
  DefineFiles(module);
  module.def("passes", [] { return Results().Of(AllPasses()); });
  module.def("option_types", [] {
    nb::dict types;
    for (const auto& [key, type] : OptionTypes()) types[key.c_str()] = type;
    return types;
  });
  module.def("fix_onnx_ir_names", FixOnnxIrNames, nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("parse_map", [](const std::string& text) {
    return Require(WithoutGil([&] { return ParseNameMap(text); })).map;
  });
  module.def("main", RunProgram);
  module.attr("VERSION") = kVersion;
}

}  // namespace namekeep::python
