#include "namekeep/api/reports/page.h"

#include <filesystem>
#include <string>

#include "absl/strings/str_replace.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/support/text/json_writer.h"

namespace namekeep::internal {

extern const char kPageTemplate[];  // The build makes it of ../page.

namespace {

// The main graph. A value is its place in "values", and a weight is left out.
void PutGraph(file::JsonWriter& json, ShownModel model) {
  const Module& module = model.module;
  json.BeginObject();
  // The page may be passed on, and the folders are nobody's business.
  json.String("file", std::filesystem::path(model.path).filename().string());
  json.BeginArray("values");
  for (const ValueId value : module.value_ids()) {
    json.String("", module.name(value));
  }
  json.End();
  json.BeginArray("nodes");
  for (const NodeId node : module.nodes(module.main_graph())) {
    json.BeginObject();
    json.String("op", module.op(node));
    json.String("name", module.name(node));
    for (const auto& [key, values] : {std::pair("in", module.operands(node)),
                                      std::pair("out", module.results(node))}) {
      json.BeginArray(key);
      for (const ValueId value : values) {
        if (value.valid() && !dialects::ConstantData(module, value).valid()) {
          json.Number("", value.index());
        }
      }
      json.End();
    }
    json.BeginArray("weights");
    for (const ValueId value : module.operands(node)) {
      if (value.valid() && dialects::ConstantData(module, value).valid()) {
        json.Number("", value.index());
      }
    }
    json.End();
    json.End();
  }
  json.End();
  json.End();
}

}  // namespace

void WritePage(ShownModel first, ShownModel second, std::string_view report,
               PieceSink sink) {
  // JSON has this character only in strings, where it could end the element.
  const auto put_data = [&](std::string_view piece) {
    sink(absl::StrReplaceAll(piece, {{"<", "\\u003C"}}));
  };
  constexpr std::string_view kSlot = "@DATA@";
  const std::string_view page = static_cast<const char*>(kPageTemplate);
  const size_t slot = page.find(kSlot);
  sink(page.substr(0, slot));
  sink("[");
  put_data(report);
  sink(",");
  {
    file::JsonWriter json(put_data, /*is_spaced=*/false);
    json.BeginArray("graphs");
    PutGraph(json, first);
    PutGraph(json, second);
  }
  sink("]");
  sink(page.substr(slot + kSlot.size()));
}

}  // namespace namekeep::internal
