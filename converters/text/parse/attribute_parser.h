#ifndef NAMEKEEP_CONVERTERS_TEXT_PARSE_ATTRIBUTE_PARSER_H_
#define NAMEKEEP_CONVERTERS_TEXT_PARSE_ATTRIBUTE_PARSER_H_

#include <optional>
#include <string_view>
#include <vector>

#include "namekeep/converters/text/parse/value_scope.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/converters/text/type_syntax.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

struct ParsedAttribute {
  std::string_view name;
  AttributeValue value;  // For a list of values, one of uses that is empty.
  std::vector<Mention> mentions;
};

class AttributeParser {
 public:
  AttributeParser(Scanner& scanner, TypeParser& types, ValueScope& scope,
                  Module& module)
      : scanner_(scanner), types_(types), scope_(scope), module_(module) {}

  // Takes NAME=LITERAL. A literal that is not modelled is kept as text.
  ParsedAttribute Take(GraphId graph);

 private:
  // Each gives nothing for text of another form, and may have moved on by then.
  std::optional<AttributeValue> TakeItem();
  std::optional<AttributeValue> TakeNumber();
  std::optional<AttributeValue> TakeList(std::vector<Mention>& mentions);
  std::optional<AttributeValue> TakeEmptyList();
  bool TakeCall(std::string_view function);
  AttributeValue TakeText();

  Scanner& scanner_;
  TypeParser& types_;
  ValueScope& scope_;
  Module& module_;
  GraphId graph_;
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PARSE_ATTRIBUTE_PARSER_H_
