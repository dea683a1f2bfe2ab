#ifndef NAMEKEEP_IR_CORE_PENDING_NAME_H_
#define NAMEKEEP_IR_CORE_PENDING_NAME_H_

#include <cstdint>
#include <string_view>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_table.h"

namespace namekeep::internal {

// A name that is about to be interned. Making it starts to fetch its place in
// the table, which hides the cache miss behind other work.
class PendingName {
 public:
  // Both must outlive the object.
  PendingName(NameTable& names, std::string_view text)
      : names_(&names), text_(text), hash_(names.HashAndPrefetch(text)) {}

  NameId Intern() const { return names_->Intern(text_, hash_); }

 private:
  NameTable* names_;
  std::string_view text_;
  uint32_t hash_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_CORE_PENDING_NAME_H_
