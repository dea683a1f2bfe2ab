// All that the program does, for a model of any format.

#ifndef NAMEKEEP_API_MODEL_H_
#define NAMEKEEP_API_MODEL_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/api/passes.h"
#include "namekeep/api/reports.h"
#include "namekeep/api/requests.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/passes/pipeline.h"

namespace namekeep {

// Owns a module, and remembers the files that it came from and every rename
// since. A pass that fails after it has made edits spoils the model: all that
// would edit or write it then fails. One model is for one thread at a time.
class Model {
 public:
  // Unless it is copied, the file must not be changed in place while the model
  // lives.
  static absl::StatusOr<Model> Load(const std::string& path,
                                    const LoadOptions& options = {});
  static absl::StatusOr<Model> FromBytes(std::string bytes,
                                         const LoadOptions& options = {});
  explicit Model(Module module);
  Model(Model&&) noexcept;
  Model& operator=(Model&&) noexcept;
  ~Model();

  // To edit it, run a Pass.
  const Module& module() const;
  // What it would be saved as.
  const Format& format() const;

  CheckReport Check(const CheckOptions& options = {}) const;
  // Graph by graph, outer ones first.
  void ForEachName(absl::FunctionRef<void(const ListedName&)> visit,
                   const ListOptions& options = {}) const;
  DiffReport Diff(const Model& other, const ReportOptions& options = {},
                  bool only_interface = false) const;

  // As namekeep::PairValues, where `other` was made from this model.
  std::vector<PairedValue> PairValues(const Model& other) const;

  // As in Run("fix"), or Run("rename", {{"set", {"input.1=image"}}}).
  absl::StatusOr<PassReport> Run(std::string_view pass,
                                 absl::Span<const Setting> settings = {},
                                 const ReportOptions& options = {});
  absl::StatusOr<PassReport> Run(const PassRequest& pass,
                                 const ReportOptions& options = {});
  // With the checks of a Pipeline.
  absl::StatusOr<PassReport> Run(Pass& pass, const ReportOptions& options = {});
  absl::StatusOr<PassReport> RunPipeline(absl::Span<const PassRequest> passes,
                                         const PipelineOptions& pipeline = {},
                                         const ReportOptions& options = {});
  // As RestorePass.
  absl::StatusOr<PassReport> Restore(const Model& reference,
                                     const ReportOptions& options = {});
  // Makes `format` the one that it is saved as, and lowers TFLite and Circle if
  // that is "onnx".
  absl::StatusOr<PassReport> Convert(std::string_view format,
                                     const ConvertOptions& conversion = {},
                                     const ReportOptions& options = {});

  // All that the last pass renamed, of which its report may list only some.
  ChangeList LastRenames() const;
  // From the names that it was loaded with to those that it would be saved
  // with.
  absl::StatusOr<StoredMap> Map() const;
  // Carries a side file's bytes through that map.
  absl::StatusOr<RemapResult> Remap(std::string_view bytes,
                                    const RemapOptions& options = {}) const;

  // Writes the model, its external data, its map and its init net: all of them
  // or none. It refuses to overwrite any file that was read, but for a model
  // that replaces itself in its own format; a map that may be the only way
  // back; an input that has changed since; and a file behind a link into
  // another folder. It also refuses a model with an error that the source did
  // not have. `path` may be empty for a dry run.
  absl::StatusOr<SaveReport> Save(const std::string& path,
                                  const SaveOptions& options = {});
  // The model's own file alone. `warnings` gains what that does not hold.
  absl::StatusOr<std::string> ToBytes(
      std::vector<Diagnostic>* warnings = nullptr) const;

  // As Diff, and saves a page, and the map from this model's names to `other`'s
  // unless more than names differ. `report` is filled in before
  // OutputOptions::before_commit is called.
  absl::Status DiffAndSave(const Model& other, const DiffOptions& diffing,
                           const SaveOptions& saving,
                           const ReportOptions& options, DiffReport& report) &&;

  // Saves a web page for `comparison`, the JSON that the Python package gives
  // for this model and `other`.
  absl::Status SavePage(const Model& other, std::string_view comparison,
                        const std::string& path) const;

 private:
  friend class ModelSet;

  struct State;
  std::unique_ptr<State> state_;
};

// Saves `list`, text that holds names of the model in the file at `model_path`.
// Like a map, it replaces no model, and is no more open than that file.
absl::Status SaveNameList(std::string_view list, const std::string& model_path,
                          const std::string& path,
                          const OutputOptions& options = {});

}  // namespace namekeep

#endif  // NAMEKEEP_API_MODEL_H_
