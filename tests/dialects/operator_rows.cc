// Usage: operator_rows DIALECT...
// Prints the rows of those operator sets as JSON, for the conformance tests.

#include <cstdint>
#include <iostream>
#include <string_view>
#include <variant>
#include <vector>

#include "namekeep/dialects/operators.h"
#include "namekeep/support/text/json_writer.h"

namespace {

using namekeep::file::JsonWriter;

void AddValue(const namekeep::AttributeValue& value, JsonWriter& json) {
  if (const auto* whole = std::get_if<int64_t>(&value)) {
    json.Number("value", *whole);
  } else if (const auto* real = std::get_if<double>(&value)) {
    json.Real("value", *real);
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    json.String("value", *text);
  } else if (const auto* list = std::get_if<std::vector<int64_t>>(&value)) {
    json.BeginArray("value");
    for (const int64_t each : *list) json.Number("", each);
    json.End();
  } else {
    json.BeginArray("value");
    for (const auto each : std::get<std::vector<std::string_view>>(value)) {
      json.String("", each);
    }
    json.End();
  }
}

void AddRows(std::string_view dialect, JsonWriter& json) {
  const namekeep::dialects::Table* table = namekeep::dialects::TableOf(dialect);
  if (table == nullptr) return;
  for (const auto& [op, row] : table->rows()) {
    json.BeginObject();
    json.String("dialect", dialect);
    json.String("op", op);
    json.Bool("has_rule", row.shapes != nullptr);
    json.BeginArray("defaults");
    for (const auto& usual : row.defaults) {
      json.BeginObject();
      json.String("name", usual.name);
      json.Number("since", usual.first_opset);
      AddValue(usual.value, json);
      json.End();
    }
    json.End();
    json.End();
  }
}

}  // namespace

int main(int argc, char** argv) {
  JsonWriter json([](std::string_view text) { std::cout << text; },
                  /*is_spaced=*/false);
  json.BeginArray("rows");
  for (int i = 1; i < argc; ++i) AddRows(argv[i], json);
}
