// What a "# namekeep:" comment says, of a node or a graph and its values.

#ifndef NAMEKEEP_CONVERTERS_TEXT_PARSE_DIRECTIVES_H_
#define NAMEKEEP_CONVERTERS_TEXT_PARSE_DIRECTIVES_H_

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/converters/text/parse/value_scope.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

struct Directives {
  size_t position = 0;
  std::string_view name;
  std::string_view fields;
  // Of a graph.
  std::optional<std::string_view> label;
  std::optional<int> index;
  std::optional<GraphRole> role;
  std::vector<DialectVersion> dialects;
};

// Those about values wait, since they may name one that comes later.
class DirectiveParser {
 public:
  DirectiveParser(Scanner& scanner, ValueScope& scope, Module& module)
      : scanner_(scanner), scope_(scope), module_(module) {}

  // Takes such a comment if the line goes on with one.
  Directives Take(bool is_graph);

  // Call it when the root graph has been read, before leaving its scope.
  void Apply(GraphId root);

 private:
  bool TakeOne(std::string_view word, Directives& directives);
  bool TakeOneOfGraph(std::string_view word, Directives& directives);
  std::string_view TakeName();
  template <typename T>
  T TakeNumber();

  Scanner& scanner_;
  ValueScope& scope_;
  Module& module_;
  std::vector<std::pair<Mention, Mention>> ties_;
  std::vector<Mention> pinned_;
  std::vector<Mention> undeclared_;
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PARSE_DIRECTIVES_H_
