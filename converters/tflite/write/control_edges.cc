#include "namekeep/converters/tflite/write/control_edges.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/support/wire/encode.h"
#include "namekeep/support/wire/field.h"

// The data are varints: a version, a count of subgraphs, and for each a count
// of edges and then their ends. An end is signed, and so stands doubled.
namespace namekeep::tflite_format {
namespace {

constexpr uint64_t kEdgesVersion = 1;

using Edge = std::pair<size_t, size_t>;

std::optional<uint64_t> TakeNumber(std::string_view& data) {
  uint64_t number = 0;
  if (wire::TakeVarint(data, number) != wire::ParseError::kNone) {
    return std::nullopt;
  }
  return number;
}

// Absent unless each leads from an operator to a later one.
std::optional<std::vector<Edge>> TakeEdges(std::string_view& data,
                                           size_t operator_count) {
  const std::optional<uint64_t> count = TakeNumber(data);
  if (!count.has_value()) return std::nullopt;
  std::vector<Edge> edges;
  while (edges.size() < *count) {
    const uint64_t from = TakeNumber(data).value_or(1);
    const uint64_t to = TakeNumber(data).value_or(1);
    if (from % 2 != 0 || to % 2 != 0 || from >= to ||
        to / 2 >= operator_count) {
      return std::nullopt;
    }
    edges.emplace_back(from / 2, to / 2);
  }
  return edges;
}

std::vector<Edge> Renumbered(
    const std::vector<Edge>& edges,
    const std::vector<std::optional<size_t>>& numbers) {
  std::vector<Edge> kept;
  std::set<size_t> ends;
  for (const auto& [from, to] : edges) {
    if (numbers[from].has_value()) ends.insert(*numbers[from]);
    if (numbers[to].has_value()) ends.insert(*numbers[to]);
    if (numbers[from].has_value() && numbers[to].has_value()) {
      kept.emplace_back(*numbers[from], *numbers[to]);
    }
  }
  if (kept.size() == edges.size()) return kept;
  // An erased operator may have linked two others. A chain of all holds that
  // order too.
  kept.clear();
  std::optional<size_t> previous;
  for (const size_t end : ends) {
    if (previous.has_value()) kept.emplace_back(*previous, end);
    previous = end;
  }
  return kept;
}

}  // namespace

absl::StatusOr<std::string> RevisedControlEdges(std::string_view data,
                                                const Module& module,
                                                const Module& before) {
  const auto misfit = [] {
    return absl::InvalidArgumentError("does not fit the model's operators");
  };
  if (TakeNumber(data) != kEdgesVersion ||
      TakeNumber(data) != before.root_graphs().size()) {
    return misfit();
  }
  std::string revised;
  wire::AppendVarint(revised, kEdgesVersion);
  wire::AppendVarint(revised, before.root_graphs().size());
  for (const GraphId graph : before.root_graphs()) {
    std::vector<std::optional<size_t>> numbers;  // By the old.
    size_t next = 0;
    for (const NodeId node : before.nodes(graph)) {
      numbers.push_back(module.is_erased(node) ? std::nullopt
                                               : std::optional(next++));
    }
    const std::optional<std::vector<Edge>> edges =
        TakeEdges(data, numbers.size());
    if (!edges.has_value()) return misfit();
    const std::vector<Edge> kept = Renumbered(*edges, numbers);
    wire::AppendVarint(revised, kept.size());
    for (const auto& [from, to] : kept) {
      wire::AppendVarint(revised, 2 * from);
      wire::AppendVarint(revised, 2 * to);
    }
  }
  if (!data.empty()) return misfit();
  return revised;
}

}  // namespace namekeep::tflite_format
