#ifndef NAMEKEEP_CONVERTERS_TEXT_PARSE_PARSER_H_
#define NAMEKEEP_CONVERTERS_TEXT_PARSE_PARSER_H_

#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/text/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

// `values` may be null.
absl::StatusOr<Module> Parse(
    const ModelFile& model,
    absl::flat_hash_map<std::string, ValueId>* values = nullptr);

// Whether the first thing in `bytes` that is no comment is a graph's header.
bool LooksLikeIr(std::string_view bytes);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PARSE_PARSER_H_
