#ifndef NAMEKEEP_CONVERTERS_NETDEF_ARGUMENT_READER_H_
#define NAMEKEEP_CONVERTERS_NETDEF_ARGUMENT_READER_H_

#include <string_view>

#include "namekeep/converters/netdef/blobs.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::netdef_format {

// The value of an Argument that holds no net. One that has several sorts of
// value, or what the IR does not model, is opaque. One with nothing but its
// name is an empty list.
AttributeValue ReadArgument(std::string_view message, Module& module);

// Ties and pins the blobs whose names the node uses in ways that its operands
// and attributes do not show, and notes its database keys.
void ReadHiddenUses(std::string_view type, NodeId node, Module& module,
                    Blobs& blobs);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_ARGUMENT_READER_H_
