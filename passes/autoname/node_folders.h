// PyTorch's TorchScript exporter names a node for the modules that it is in.

#ifndef NAMEKEEP_PASSES_AUTONAME_NODE_FOLDERS_H_
#define NAMEKEEP_PASSES_AUTONAME_NODE_FOLDERS_H_

#include <string>
#include <string_view>

namespace namekeep::internal {

// "/encoder/fc1/" for "/encoder/fc1/MatMul"; empty for a name that is no path.
std::string_view FolderOf(std::string_view node_name);

// "layers.0.fc." for "/layers/layers.0/fc/": PyTorch repeats a container's name
// in those of its items.
std::string ModulePath(std::string_view folder);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_AUTONAME_NODE_FOLDERS_H_
