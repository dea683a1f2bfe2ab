#ifndef NAMEKEEP_CONVERTERS_TEXT_PARSE_OWN_STATEMENTS_H_
#define NAMEKEEP_CONVERTERS_TEXT_PARSE_OWN_STATEMENTS_H_

#include <cstddef>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/text/parse/attribute_parser.h"
#include "namekeep/converters/text/parse/value_scope.h"
#include "namekeep/ir/core/pending_name.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

// A line that has the form of a node.
struct Statement {
  struct Definition {
    // Empty for an omitted slot. The rest of the line hides its cache miss.
    internal::PendingName name;
    TypeId type;
  };

  size_t position = 0;  // Of its kind.
  std::string_view kind;
  absl::InlinedVector<Definition, 2> results;
  absl::InlinedVector<ParsedAttribute, 2> attributes;
  absl::InlinedVector<Mention, 8> operands;
};

// Carries out a statement of the dialect "namekeep", other than a companion.
// Returns the value that it defines, or the invalid id.
absl::StatusOr<ValueId> RunOwnStatement(const Statement& statement,
                                        GraphId graph, Module& module);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PARSE_OWN_STATEMENTS_H_
