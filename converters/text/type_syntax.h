// Types, both ways.

#ifndef NAMEKEEP_CONVERTERS_TEXT_TYPE_SYNTAX_H_
#define NAMEKEEP_CONVERTERS_TEXT_TYPE_SYNTAX_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"

namespace namekeep::text_format {

// The invalid id is "Any" here; a definition leaves its type out instead.
std::string PrintType(const Module& module, TypeId type);

class TypeParser {
 public:
  explicit TypeParser(Module& module) : module_(module) {}

  // Takes a type that ends before one of `stops`. One that is not modelled, or
  // not wholly, keeps its spelling. `graph` says whose dimensions it names.
  TypeId Take(Scanner& scanner, std::string_view stops, GraphId graph);

 private:
  std::optional<Type> Parse(Scanner& scanner, int depth);
  std::optional<Type> ParseTensor(Scanner& scanner, std::string_view word);
  bool ParseDims(Scanner& scanner, std::vector<Dim>& shape);
  // Takes what follows "{".
  Quantization TakeQuantization(Scanner& scanner);

  Module& module_;
  bool may_be_quantized_ = true;  // Scales may not, which bounds the depth.
  // These three hold for one root graph.
  GraphId root_;
  absl::flat_hash_map<std::string_view, TypeId> types_;
  absl::flat_hash_map<std::string, DimId> dims_;
  // Of the type that is being parsed.
  bool says_more_ = false;
  bool has_symbol_ = false;
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_TYPE_SYNTAX_H_
