#ifndef NAMEKEEP_CONVERTERS_NETDEF_BLOB_NAMES_H_
#define NAMEKEEP_CONVERTERS_NETDEF_BLOB_NAMES_H_

#include <string_view>

#include "absl/status/status.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_table.h"

namespace namekeep::netdef_format {

// The blob that each value is to be. The unnamed get numbers.
class BlobNames {
 public:
  explicit BlobNames(const Module& module);

  // Empty for an omitted slot.
  std::string_view Of(ValueId value) const {
    if (!value.valid()) return "";
    return module_.name_id(value).valid()
               ? module_.name(value)
               : numbers_.text(given_.GetOrDefault(value));
  }

 private:
  const Module& module_;
  NameTable numbers_;
  IdVector<ValueId, NameId> given_;
};

// Fails, naming the place, where a read would find another value by that name.
absl::Status CheckNamesLinkAsEdgesDo(const Module& module);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_BLOB_NAMES_H_
