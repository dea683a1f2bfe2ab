#ifndef NAMEKEEP_API_MODEL_SET_H_
#define NAMEKEEP_API_MODEL_SET_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/api/model.h"

namespace namekeep {

// Models that work together, such as an encoder and its decoders, and are
// edited and saved all or none.
class ModelSet {
 public:
  // A folder stands for the models below it, as in CheckFiles. A file that is
  // given twice counts once.
  static absl::StatusOr<ModelSet> Load(absl::Span<const std::string> paths,
                                       const LoadOptions& options = {});

  ModelSet(ModelSet&&) = default;
  ModelSet& operator=(ModelSet&&) = default;
  ~ModelSet() = default;

  absl::Span<const Model> models() const { return models_; }
  const std::string& path(size_t model) const;

  // With a report for each model. A rule of "rename" must match in at least
  // one, and "rename" and "legalize" give a shared name one new name. If it
  // fails after one has changed, none can be saved.
  absl::StatusOr<std::vector<PassReport>> Run(
      const PassRequest& pass, const ReportOptions& options = {});

  // One map for them all.
  absl::StatusOr<StoredMap> Map() const;

  // As Model::Save, into `folder`, which is made if need be. Each has the path
  // there that it had from the folder that was given. With no `folder`, each
  // that has changed replaces its own file.
  absl::StatusOr<std::vector<SaveReport>> Save(const std::string& folder,
                                               const SaveOptions& options = {});

 private:
  // Where a model was loaded from.
  struct Place {
    std::string folder;  // The real path of the one that was given, or its own.
    std::string relative_path;
  };

  ModelSet() = default;

  std::vector<Model> models_;
  std::vector<Place> places_;
  absl::Status health_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_API_MODEL_SET_H_
