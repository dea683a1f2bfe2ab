#ifndef NAMEKEEP_PASSES_AUTONAME_CLASS_PATHS_H_
#define NAMEKEEP_PASSES_AUTONAME_CLASS_PATHS_H_

#include <optional>
#include <string>
#include <string_view>

namespace namekeep::internal {

// litert-torch names a tensor for the modules that it was computed in, each by
// its class and its attribute: "timm.ViT/timm.Block_0/torch.nn.Linear_fc1;3".
// This gives their attributes, as "0.fc1", which for the model itself are none.
// Absent for any other name. Of several paths, a layer's counts, else the
// first.
std::optional<std::string> ModulePathIn(std::string_view name);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_AUTONAME_CLASS_PATHS_H_
