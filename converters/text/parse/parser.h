#ifndef NAMEKEEP_CONVERTERS_TEXT_PARSE_PARSER_H_
#define NAMEKEEP_CONVERTERS_TEXT_PARSE_PARSER_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/text/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

// Parses `source->given`, and fills in the rest of `source`, which the module
// then keeps. `values` may be null.
absl::StatusOr<Module> Parse(const std::shared_ptr<TextSource>& source,
                             absl::flat_hash_map<std::string, ValueId>* values);

absl::StatusOr<Module> Parse(file::ModelOrigin origin);

// Whether the first thing in `bytes` that is no comment is a graph's header.
bool LooksLikeIr(std::string_view bytes);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PARSE_PARSER_H_
