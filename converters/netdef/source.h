#ifndef NAMEKEEP_CONVERTERS_NETDEF_SOURCE_H_
#define NAMEKEEP_CONVERTERS_NETDEF_SOURCE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/source.h"

namespace namekeep::netdef_format {

// A net as it was given.
struct NetFile {
  std::string_view binary() const {
    return from_text.has_value() ? *from_text : given.bytes;
  }

  ModelFile given;
  std::optional<std::string> from_text;  // If they are the text form.
};

// A model is a net, and may be given with the one that fills its weights.
enum class Net : uint8_t { kMain, kInit };

// An argument as the file had it.
struct SourceArgument {
  std::string_view field;
  uint32_t order = UINT32_MAX;  // Among all that were read.
};

struct NetDefSource final : Source {
  static constexpr std::string_view kFormat = "netdef";

  // Null unless the module was read from a NetDef.
  static const NetDefSource* Of(const Module& module) {
    const Source* source = module.source();
    return source != nullptr && source->format() == kFormat
               ? static_cast<const NetDefSource*>(source)
               : nullptr;
  }

  std::string_view format() const override { return kFormat; }
  std::string_view bytes() const override { return main.binary(); }

  const NetFile& FileOf(Net net) const {
    return net == Net::kMain ? main : *init;
  }

  NetFile main;
  std::optional<NetFile> init;
  std::string prefix;

  GraphId init_graph;     // A companion of the main graph.
  uint64_t revision = 0;  // The module's, when it had just been read.
  IdVector<AttributeId, SourceArgument> arguments;
  IdVector<GraphId, SourceArgument> net_arguments;
  IdVector<TensorId, NameId> tensor_names;
  // Python's builders give every operator a name field, mostly an empty one.
  IdVector<NodeId, bool> empty_node_names;
  IdVector<GraphId, bool> empty_graph_names;
};

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_SOURCE_H_
