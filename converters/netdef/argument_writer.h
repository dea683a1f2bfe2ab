#ifndef NAMEKEEP_CONVERTERS_NETDEF_ARGUMENT_WRITER_H_
#define NAMEKEEP_CONVERTERS_NETDEF_ARGUMENT_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/converters/netdef/blob_names.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/support/wire/emitter.h"

namespace namekeep::netdef_format {

// Turns attributes into Arguments.
class ArgumentWriter {
 public:
  // `source` may be null. All must outlive the object.
  ArgumentWriter(const Module& module, const NetDefSource* source,
                 const BlobNames& names)
      : module_(module), source_(source), names_(names) {}

  // Emits what the node's attribute in `place` stands for, if that is an
  // argument. `type` is the node's. Fails if no argument can hold it.
  absl::Status Emit(wire::Emitter& out, NodeId node, std::string_view type,
                    size_t place);

  // Null unless the attribute is the node's control inputs.
  const std::vector<UseId>* ControlInputs(AttributeId id) const;

 private:
  std::string_view SourceOf(AttributeId id) const;
  std::vector<std::string_view> NamesOf(const std::vector<UseId>& uses) const;
  absl::Status EmitKeys(wire::Emitter& out, NodeId node, std::string_view type,
                        const std::vector<std::string_view>& keys) const;
  absl::Status EmitValue(wire::Emitter& out, std::string_view type,
                         std::string_view name,
                         const AttributeValue& value) const;
  absl::Status EmitTensors(wire::Emitter& out, uint32_t tag,
                           absl::Span<const TensorId> tensors) const;

  const Module& module_;
  const NetDefSource* source_;
  const BlobNames& names_;
};

// Whether a float argument would hold other numbers than the attribute does.
bool LosesPrecision(const AttributeValue& value);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_ARGUMENT_WRITER_H_
