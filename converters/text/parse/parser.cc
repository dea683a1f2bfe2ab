#include "namekeep/converters/text/parse/parser.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/text/parse/attribute_parser.h"
#include "namekeep/converters/text/parse/directives.h"
#include "namekeep/converters/text/parse/own_statements.h"
#include "namekeep/converters/text/parse/value_scope.h"
#include "namekeep/converters/text/python_kind.h"
#include "namekeep/converters/text/rules.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/converters/text/source.h"
#include "namekeep/converters/text/syntax.h"
#include "namekeep/converters/text/type_syntax.h"
#include "namekeep/ir/core/pending_name.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/unicode.h"

namespace namekeep::text_format {
namespace {

using Definitions = absl::InlinedVector<Statement::Definition, 2>;
using ValueMap = absl::flat_hash_map<std::string, ValueId>;

// Blocks end with "->" and graphs with "return", so indentation is not needed,
// and is not looked at.
class Parser {
 public:
  Parser(Module& module, TextSource& source, ValueMap* values)
      : module_(module),
        source_(source),
        values_(values),
        scanner_(source.text),
        types_(module),
        scope_(scanner_, module),
        attributes_(scanner_, types_, scope_, module),
        directives_(scanner_, scope_, module) {}

  absl::Status Run() {
    ParseRoot(module_.main_graph());
    while (!scanner_.AtEnd()) {
      if (!scanner_.TakeWord("with")) {
        scanner_.FailExpecting("\"with\" or the end of the text");
      }
      const std::string_view label =
          scanner_.AtString() ? scanner_.TakeString() : scanner_.TakeWord();
      scanner_.Expect('=');
      ParseRoot(module_.AddGraph(GraphRole::kFunction, label));
    }
    source_.lost_comments += scanner_.skipped_comments();
    return scanner_.status();
  }

 private:
  void ParseRoot(GraphId root) {
    if (scanner_.TakeWord().empty()) scanner_.FailExpecting("\"graph(\"");
    scope_.Enter();
    const Directives directives = ParseHeader(root);
    const bool is_main = root == module_.main_graph();
    if (directives.label.has_value() || directives.index.has_value() ||
        directives.role == GraphRole::kRegion ||
        (is_main && directives.role.has_value())) {
      scanner_.FailAt(directives.position,
                      "this graph can have no such label, index or role");
    } else if (!is_main) {
      module_.Relabel(root, directives.role.value_or(GraphRole::kFunction),
                      module_.label(root), std::nullopt);
    }
    if (!directives.dialects.empty()) {
      module_.SetDialects(root, directives.dialects);
    }
    ParseBody(root, 0);
    scope_.Finish(root, values_);
    directives_.Apply(root);
    scope_.Leave();
  }

  // From the "(" on.
  Directives ParseHeader(GraphId graph) {
    scanner_.Expect('(');
    scanner_.TakeList(')', [&] {
      const Statement::Definition definition = TakeDefinition(graph, ",)");
      if (!scanner_.ok()) return;
      const ValueId input = module_.AddInput(graph, "", definition.type);
      module_.SetName(input, definition.name.Intern());
      scope_.Define(input);
    });
    scanner_.Expect(':');
    if (!TakeComment().empty()) ++source_.lost_comments;
    Directives directives = directives_.Take(/*is_graph=*/true);
    module_.SetName(graph, directives.name);
    if (!directives.fields.empty()) {
      module_.SetUnmodelled(graph, directives.fields);
    }
    return directives;
  }

  void ParseBody(GraphId graph, int depth) {
    while (scanner_.ok() &&
           !(depth == 0 ? scanner_.TakeWord("return") : scanner_.Take("->"))) {
      ParseStatement(graph, depth);
    }
    scanner_.Expect('(');
    scanner_.TakeList(')', [&] {
      scope_.Bind(module_.AddOutput(graph, ValueId()), scope_.TakeMention());
    });
  }

  Statement::Definition TakeDefinition(GraphId graph, std::string_view stops) {
    scanner_.Expect('%');
    const internal::PendingName name(module_.names(), scanner_.TakeName());
    return {name, scanner_.Take(':') ? types_.Take(scanner_, stops, graph)
                                     : TypeId()};
  }

  // Without the directives that may follow.
  std::string_view TakeComment() {
    if (scanner_.AtLineEnd()) return "";
    const size_t start = scanner_.position();
    if (!scanner_.TakeOnLine("#")) return "";
    scanner_.Rewind(start);
    return scanner_.TakeUpTo(kDirectiveMark);
  }

  void TakeResults(GraphId graph, Definitions& results) {
    if (scanner_.Peek() != '%' && scanner_.Peek() != '_') {
      scanner_.Take('=');  // PyTorch prints one before a node with no results.
      return;
    }
    do {
      if (scanner_.TakeWord("_")) {
        results.push_back({{module_.names(), ""}, TypeId()});
      } else if (scanner_.Peek() == '_' && results.empty()) {
        return;
      } else {
        results.push_back(TakeDefinition(graph, ",="));
      }
    } while (scanner_.Take(','));
    scanner_.Expect('=');
  }

  // Returns whether the kind is one of namekeep's own.
  bool TakeKind(Statement& statement, std::string& storage, int depth) {
    statement.position = scanner_.NextPosition();
    if (scanner_.AtString() || scanner_.Peek() == '^') {
      statement.kind = scanner_.AtString() ? scanner_.TakeString()
                                           : storage = TakePythonKind(scanner_);
      return false;
    }
    statement.kind = scanner_.TakeWord();
    if (!absl::StrContains(statement.kind, "::")) {
      scanner_.Rewind(statement.position);
      scanner_.FailExpecting(!statement.results.empty()
                                 ? "an operator, such as aten::add"
                             : depth == 0 ? "a node or \"return\""
                                          : "a node or \"->\"");
    }
    return absl::StartsWith(statement.kind, kOwnDialect);
  }

  void ParseStatement(GraphId graph, int depth) {
    NodeId node;
    // The statement's memory is given back before its blocks are read.
    if (ParseLine(graph, depth, node)) {
      if (!TakeBlockLabel()) {
        return scanner_.FailExpecting("the companion's block");
      }
      return ParseBlock(module_.AddGraph(GraphRole::kAuxiliary, "", graph),
                        std::nullopt, depth + 1);
    }
    if (!node.valid()) return;
    for (int index = 0; TakeBlockLabel(); ++index) {
      ParseBlock(module_.AddRegion(node, ""), index, depth + 1);
    }
    for (const ValueId result : module_.results(node)) {
      if (result.valid()) scope_.Define(result);
    }
  }

  // Returns whether the line announces a companion. Sets `node` if it is one.
  bool ParseLine(GraphId graph, int depth, NodeId& node) {
    Statement statement;
    std::string storage;
    TakeResults(graph, statement.results);
    const bool is_own = TakeKind(statement, storage, depth);
    if (scanner_.Take('[')) {
      scanner_.TakeList(']', [&] {
        statement.attributes.push_back(attributes_.Take(graph));
      });
    }
    scanner_.Expect('(');
    scanner_.TakeList(
        ')', [&] { statement.operands.push_back(scope_.TakeMention()); });
    std::string_view scope;
    if (scanner_.TakeOnLine(",")) {
      if (!scanner_.TakeOnLine("scope:")) scanner_.FailExpecting("\"scope:\"");
      scope = absl::StripLeadingAsciiWhitespace(scanner_.TakeUpTo(" #"));
    }
    const std::string_view comment = TakeComment();
    const Directives directives = directives_.Take(/*is_graph=*/false);
    if (!scanner_.ok()) return false;

    if (!is_own) {
      node = AddNode(statement, graph);
      if (!directives.name.empty()) module_.SetName(node, directives.name);
      Note(node, NodeNote::kScope, scope);
      Note(node, NodeNote::kComment, comment);
      Note(node, NodeNote::kUnmodelled, directives.fields);
      return false;
    }
    if (!comment.empty()) ++source_.lost_comments;
    if (statement.kind == kCompanionKind && statement.results.empty()) {
      return true;
    }
    const absl::StatusOr<ValueId> value =
        RunOwnStatement(statement, graph, module_);
    if (!value.ok()) {
      scanner_.FailAt(statement.position, value.status().message());
    } else if (value->valid()) {
      scope_.Define(*value);
    }
    return false;
  }

  void Note(NodeId node, NodeNote kind, std::string_view text) {
    if (text.empty()) return;
    module_.SetNote(node, kind, text);
  }

  NodeId AddNode(Statement& statement, GraphId graph) {
    absl::InlinedVector<ValueId, 8> values;
    for (const Mention& operand : statement.operands) {
      values.push_back(operand.value);
    }
    const NodeId node = module_.AddNode(graph, statement.kind, values,
                                        statement.results.size());
    for (size_t i = 0; i < values.size(); ++i) {
      if (statement.operands[i].later.valid()) {
        scope_.Bind(module_.operand_use(node, i), statement.operands[i]);
      }
    }
    values.clear();
    for (size_t i = 0; i < statement.results.size(); ++i) {
      const ValueId result = module_.results(node)[i];
      const NameId name = statement.results[i].name.Intern();
      module_.SetName(result, name);
      module_.SetType(result, statement.results[i].type);
      if (!name.valid()) values.push_back(result);
    }
    if (!values.empty()) module_.EraseValues(values).IgnoreError();
    for (ParsedAttribute& attribute : statement.attributes) {
      if (auto* uses = std::get_if<std::vector<UseId>>(&attribute.value)) {
        for (const Mention& mention : attribute.mentions) {
          scope_.Bind(uses->emplace_back(
                          module_.AddReference(node, UseKind::kAttribute)),
                      mention);
        }
      }
      module_.AppendAttribute(node, attribute.name, std::move(attribute.value));
    }
    return node;
  }

  bool TakeBlockLabel() {
    if (!IsWordCharacter(scanner_.Peek())) return false;
    const size_t start = scanner_.position();
    const std::string_view word = scanner_.TakeWord();
    if (word != "return" && !absl::StrContains(word, "::") &&
        scanner_.Peek() == '(') {
      return true;
    }
    scanner_.Rewind(start);
    return false;
  }

  // `place` is among its node's blocks; a companion has none.
  void ParseBlock(GraphId block, std::optional<int> place, int depth) {
    if (depth > kMaxNesting) {
      return scanner_.FailAt(
          scanner_.position(),
          absl::StrCat("blocks nest deeper than the limit of ", kMaxNesting),
          absl::StatusCode::kResourceExhausted);
    }
    scope_.Enter();
    {
      const Directives directives = ParseHeader(block);
      const GraphRole role = directives.role.value_or(module_.role(block));
      if (!directives.dialects.empty() ||
          (role != GraphRole::kRegion &&
           (place.has_value() || role != GraphRole::kAuxiliary))) {
        scanner_.FailAt(directives.position,
                        "a block can have no such role or dialect");
      }
      module_.Relabel(block, role, directives.label.value_or(kBlockLabel),
                      directives.label.has_value() ? directives.index : place);
    }
    ParseBody(block, depth);
    scope_.Leave();
  }

  Module& module_;
  TextSource& source_;
  ValueMap* values_;
  Scanner scanner_;
  TypeParser types_;
  ValueScope scope_;
  AttributeParser attributes_;
  DirectiveParser directives_;
};

Capacity CapacityFor(std::string_view text) {
  // No node takes fewer bytes, so blank lines cannot ask for much.
  constexpr size_t kLeastNodeBytes = 16;
  size_t lines = 0;
  for (size_t at = 0; at < text.size();
       at = text.find('\n', at + kLeastNodeBytes)) {
    ++lines;
  }
  // With a name for the node beside its result's.
  return {1, lines, lines, 2 * lines, 2 * lines};
}

}  // namespace

absl::StatusOr<Module> Parse(const ModelFile& model, ValueMap* values) {
  const auto source = std::make_shared<TextSource>();
  source->origin = file::ModelOrigin(model);
  source->given = model.bytes;
  NK_ASSIGN_OR_RETURN(source->text,
                      file::AsUtf8(source->given, source->decoded));
  if (values != nullptr) values->clear();
  Module module(TextRules());
  module.Adopt(source, CapacityFor(source->text));
  absl::Status status = Parser(module, *source, values).Run();
  if (!status.ok()) {
    if (values != nullptr) values->clear();
    return status;
  }
  source->revision = module.revision();
  return module;
}

bool LooksLikeIr(std::string_view bytes) {
  std::string storage;
  Scanner scanner(file::AsUtf8(bytes, storage).value_or(""));
  return scanner.TakeWord("graph") && scanner.Take('(');
}

}  // namespace namekeep::text_format
