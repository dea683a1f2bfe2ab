#include "namekeep/converters/dot/dot.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/types/span.h"
#include "namekeep/converters/dot/excerpt.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/ir/walk.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep {
namespace {

using dot_format::Excerpt;

constexpr size_t kLineBytes = 48;
constexpr size_t kMaxShownBytes = 4 * kLineBytes;
constexpr std::string_view kRed =
    R"(, color="#cf222e", fontcolor="#cf222e", penwidth=2)";

// In a label Graphviz reads backslashes, and entities such as &amp;. SVG cannot
// hold U+FFFE and U+FFFF.
std::string Lines(std::string_view name) {
  std::string text;
  for (std::string_view rest = internal::TruncateUtf8(name, kMaxShownBytes);
       !rest.empty();) {
    std::string_view line = internal::TruncateUtf8(rest, kLineBytes);
    if (line.empty()) line = rest.substr(0, kLineBytes);
    rest.remove_prefix(line.size());
    absl::StrAppend(
        &text,
        absl::StrReplaceAll(Escape(line), {{"\\", "\\\\"},
                                           {"\"", "\\\""},
                                           {"&", "&amp;"},
                                           {"\xEF\xBF\xBE", "\\\\ufffe"},
                                           {"\xEF\xBF\xBF", "\\\\uffff"}}),
        rest.empty() ? "" : "\\n");
  }
  return name.size() > kMaxShownBytes ? text + "..." : text;
}

class Drawing {
 public:
  Drawing(const Module& module, const Excerpt& excerpt,
          const std::vector<Holder>& highlighted, PieceSink sink)
      : module_(module), excerpt_(excerpt), sink_(sink) {
    for (const Holder holder : highlighted) is_red_.Set(holder, true);
  }

  // Edges come last, since one inside a cluster would pull both its ends into
  // it.
  void Draw() {
    Put("digraph {\ncompound=true;\ngraph [fontname=Helvetica, fontsize=11, "
        "ranksep=0.3];\n"
        "node [fontname=Helvetica, fontsize=11, shape=box, height=0.3];\nedge "
        "[fontname=Helvetica, fontsize=10];\n");
    for (const WalkStep& step : Walk(module_)) {
      if (!excerpt_.Has(step.graph)) continue;
      if (step.event == WalkStep::kEnterGraph) EnterGraph(step.graph);
      if (step.event == WalkStep::kEnterNode) DrawNode(step.node);
      if (step.event == WalkStep::kLeaveGraph &&
          step.graph != module_.main_graph()) {
        Put("}\n");
      }
    }
    for (const ValueId value : module_.value_ids()) {
      if (module_.is_erased(value) || !excerpt_.Has(value)) continue;
      if (module_.kind(value) == ValueKind::kUndefined) {
        DrawValue("v", value.index(), value, "shape=ellipse, style=dotted");
      }
      DrawEdges(value);
    }
    Put("}\n");
    sink_(out_);
  }

 private:
  template <typename... Text>
  void Put(const Text&... text) {
    constexpr size_t kFlushBytes = size_t{1} << 16;
    (absl::StrAppend(&out_, text), ...);
    if (out_.size() >= kFlushBytes) sink_(std::exchange(out_, {}));
  }

  template <typename Tag>
  std::string_view Colour(Id<Tag> id) const {
    return is_red_.Get(Holder(id)) ? kRed : "";
  }

  std::string Label(ValueId value) const {
    const TypeId type = module_.type(value);
    const std::string name = module_.name_id(value).valid()
                                 ? Lines(module_.name(value))
                                 : "(unnamed)";
    return type.valid()
               ? absl::StrCat(
                     name, "\\n",
                     Lines(TypeText(module_, type) + ShapeText(module_, type)))
               : name;
  }

  void DrawValue(std::string_view prefix, uint32_t number, ValueId value,
                 std::string_view style) {
    Put(prefix, number, " [label=\"", Label(value), "\", ", style,
        Colour(value), "];\n");
  }

  void EnterGraph(GraphId graph) {
    if (graph != module_.main_graph()) {
      const std::string label = Lines(module_.label(graph));
      Put("subgraph cluster", graph.index(), " {\ngraph [label=\"", label,
          module_.name_id(graph).valid() && !label.empty() ? ": " : "",
          Lines(module_.name(graph)), "\", style=rounded",
          is_red_.Get(Holder(graph))
              ? kRed
              : ", color=gray50, fontcolor=black, penwidth=1",
          "];\n");
    }
    ForEachDefinition(module_, graph, [&](ValueId value) {
      if (module_.producer(value).valid() || !excerpt_.Has(value)) return;
      DrawValue("v", value.index(), value,
                module_.kind(value) == ValueKind::kInput
                    ? "shape=ellipse"
                    : "shape=note, style=filled, fillcolor=gray95");
    });
    for (const UseId output : module_.output_uses(graph)) {
      const ValueId value = module_.value(output);
      if (value.valid() && excerpt_.Has(value)) {
        DrawValue("o", output.index(), value, "shape=ellipse, peripheries=2");
      }
    }
  }

  bool IsDrawn(NodeId node) const {
    const absl::Span<const ValueId> results = module_.results(node);
    return excerpt_.Has(node) ||
           std::any_of(results.begin(), results.end(), [&](ValueId value) {
             return value.valid() && excerpt_.Has(value);
           });
  }

  // One that only produces a value of the excerpt shows where that is cut off.
  void DrawNode(NodeId node) {
    if (!IsDrawn(node)) return;
    Put("n", node.index(), " [label=\"", Lines(module_.op(node)),
        module_.name_id(node).valid() ? "\\n" : "", Lines(module_.name(node)),
        excerpt_.Has(node) ? "\", style=rounded"
                           : "\", style=\"rounded,dashed\"",
        Colour(node), "];\n");
  }

  void DrawEdges(ValueId value) {
    const NodeId producer = module_.producer(value);
    const std::string from = producer.valid()
                                 ? absl::StrCat("n", producer.index())
                                 : absl::StrCat("v", value.index());
    const std::string label = producer.valid() ? Label(value) : "";
    bool is_shown = !producer.valid();
    for (const UseId use : module_.uses(value)) {
      if (module_.kind(use) == UseKind::kOutput &&
          excerpt_.Has(module_.graph(use))) {
        Put(from, " -> o", use.index(), ";\n");
        const NodeId owner = module_.parent_node(module_.graph(use));
        if (owner.valid() && IsDrawn(owner)) {
          Put("o", use.index(), " -> n", owner.index(), " [style=dashed];\n");
        }
        is_shown = true;
      } else if (IsRead(module_.kind(use)) && module_.user(use).valid() &&
                 excerpt_.Has(module_.user(use))) {
        Put(from, " -> n", module_.user(use).index(), " [label=\" ", label,
            "\"", Colour(value), "];\n");
        is_shown = true;
      }
    }
    if (is_shown) return;
    DrawValue("v", value.index(), value, "shape=plaintext");
    Put(from, " -> v", value.index(), " [style=dotted];\n");
  }

  const Module& module_;
  const Excerpt& excerpt_;
  PieceSink sink_;
  internal::HolderTable<bool> is_red_;
  std::string out_;
};

absl::StatusOr<EncodedModel> EncodeDot(const Module& module,
                                       const DotOptions& options) {
  NK_ASSIGN_OR_RETURN(Excerpt excerpt,
                      Excerpt::Of(module, options.around, options.depth));
  return EncodedModel{[&module, excerpt = std::move(excerpt),
                       highlighted = options.highlighted](PieceSink sink) {
    Drawing(module, excerpt, highlighted, sink).Draw();
    return std::vector<Diagnostic>();
  }};
}

}  // namespace

absl::StatusOr<std::string> PrintDot(const Module& module,
                                     const DotOptions& options) {
  return file::BytesOf(EncodeDot(module, options));
}

absl::StatusOr<WriteResult> WriteDotFile(const Module& module,
                                         const std::string& path,
                                         const DotOptions& options) {
  return file::WriteModel(module, EncodeDot(module, options), path, options);
}

Format DotFormat() {
  const auto encode = [](const Module& module, const FormatOptions& options) {
    return EncodeDot(module, options.Get<DotOptions>());
  };
  return {"dot", "DOT", {".dot", ".gv"}, nullptr, nullptr, encode, {"*"}};
}

}  // namespace namekeep
