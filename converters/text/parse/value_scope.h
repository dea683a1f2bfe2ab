#ifndef NAMEKEEP_CONVERTERS_TEXT_PARSE_VALUE_SCOPE_H_
#define NAMEKEEP_CONVERTERS_TEXT_PARSE_VALUE_SCOPE_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/names/scoped_names.h"

namespace namekeep::text_format {

// A mention of a value.
struct Mention {
  ValueId value;  // Invalid for an omitted slot, or while it is unknown.
  NameId later;   // The name of a value that the text defines further on.
  size_t position = 0;
};

// Which value each name of the text means, within one root graph at a time.
class ValueScope {
 public:
  ValueScope(Scanner& scanner, Module& module)
      : scanner_(scanner), module_(module) {}

  void Enter() { visible_.EnterScope(); }
  void Leave() { visible_.LeaveScope(); }
  void Define(ValueId value);

  // Takes "%name", "later(%name)", or "_" for an omitted slot.
  Mention TakeMention();
  // Takes "%name", for a value anywhere in the root graph.
  Mention TakeLateName();
  void Bind(UseId use, const Mention& mention);

  // Call these two once the whole root graph is read, before leaving it.
  ValueId Resolve(const Mention& mention, GraphId root);
  // Binds what came later, and adds the names to `map` if they are new to it.
  void Finish(GraphId root, absl::flat_hash_map<std::string, ValueId>* map);

 private:
  Scanner& scanner_;
  Module& module_;
  internal::ScopedNames<ValueId> visible_ = internal::ScopedNames<ValueId>(0);
  IdVector<NameId, ValueId> last_;  // In any scope.
  std::vector<std::pair<UseId, Mention>> waiting_;
  size_t first_value_ = 0;  // Of this root graph.
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PARSE_VALUE_SCOPE_H_
