#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/api/reports/describe.h"
#include "namekeep/api/reports/inferred_columns.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/name_listing.h"
#include "namekeep/ir/type_text.h"

namespace namekeep::internal {
namespace {

class NameDescriber {
 public:
  NameDescriber(const Module& module, const ListOptions& options)
      : module_(module), options_(options), locator_(module) {
    if (options.infers) inferred_.emplace(module);
    for (const SignatureId id : module.signatures()) {
      if (!module.value(id).valid()) continue;
      ends_[module.value(id)].push_back(
          {std::string(module.name(module.key(id))),
           module.role(id) == SignatureRole::kInput,
           std::string(module.name(id))});
    }
  }

  bool Wants(const NameRow& row) const {
    const auto& kinds = options_.kinds;
    return (kinds.empty() ||
            std::count(kinds.begin(), kinds.end(), row.kind) > 0) &&
           (!options_.accepts || options_.accepts(row.name));
  }

  // Nodes and values take turns, and each is much like the last of its sort.
  const ListedName& Describe(const NameRow& row) {
    Last& last = row.node.valid() ? last_node_ : last_other_;
    ListedName& listed = last.listed;
    listed.name = row.name;
    if (listed.kind != row.kind) listed.kind = row.kind;
    if (std::exchange(last.graph, row.graph) != row.graph) {
      listed.scope = locator_.ScopePath(row.graph);
    }
    const bool is_typed = row.value.valid() || row.type.valid();
    if (const std::tuple type(row.type, is_typed, row.op.data());
        std::exchange(last.type, type) != type) {
      listed.type = is_typed ? TypeText(module_, row.type) : Escape(row.op);
      DescribeType(row.type, listed);
    }
    listed.is_inferred = false;
    if (inferred_.has_value() && row.value.valid()) {
      inferred_->Complete(row.value, row.type, listed);
      last.type.reset();
    }
    const NamingRules& rules = module_.rules();
    listed.lacks_name = row.name.empty() &&
                        (row.kind != "node" || rules.nodes_have_names) &&
                        (row.kind != "graph" || rules.graphs_have_names);
    listed.pinned = row.node.valid() ? module_.is_pinned(row.node)
                    : row.value.valid()
                        ? module_.is_pinned(row.value)
                        : row.kind == "graph" && module_.is_pinned(row.graph);
    listed.has_default = row.kind == "input" && module_.data(row.value).valid();
    if (module_.signature_ids().size() > 0) {
      listed.signatures.emplace();
      if (const auto found = ends_.find(row.value); found != ends_.end()) {
        listed.signatures = found->second;
      }
    }
    if (options_.with_edges) DescribeEdges(row.value, listed);
    return listed;
  }

 private:
  struct Last {
    ListedName listed;
    GraphId graph;
    std::optional<std::tuple<TypeId, bool, const char*>> type;
  };

  void DescribeType(TypeId type, ListedName& listed) const {
    listed.shape_text = ShapeText(module_, type);
    listed.quantization =
        type.valid() ? module_.type_info(type).quantization : std::nullopt;
    listed.quantization_text = QuantizationText(module_, type);
    listed.shape.clear();
    listed.has_rank = type.valid() && module_.type_info(type).shape.has_value();
    if (!listed.has_rank) return;
    for (const Dim& dim : *module_.type_info(type).shape) {
      ListedName::Dimension& shown = listed.shape.emplace_back();
      if (dim.size.has_value()) {
        shown = *dim.size;
      } else if (dim.symbol.valid()) {
        shown = std::string(module_.name(dim.symbol));
      }
    }
  }

  std::string Title(NodeId node) {
    return module_.name_id(node).valid()
               ? std::string(module_.name(node))
               : absl::StrCat(module_.op(node), "@", locator_.Position(node));
  }

  // Absent for strings, and for a size that 64 bits cannot hold.
  std::optional<uint64_t> BytesOf(TensorId data) const {
    const Tensor& tensor = module_.tensor(data);
    if (!tensor.type.valid()) return std::nullopt;
    const Type& type = module_.type_info(tensor.type);
    auto bits = static_cast<int64_t>(ElementBits(type.element));
    if (bits == 0 || !type.shape.has_value()) return std::nullopt;
    for (const Dim& dim : *type.shape) {
      if (dim.size.value_or(-1) < 0 ||
          __builtin_mul_overflow(bits, *dim.size, &bits)) {
        return std::nullopt;
      }
    }
    return (static_cast<uint64_t>(bits) + 7) / 8;
  }

  void DescribeEdges(ValueId value, ListedName& listed) {
    listed.producer.clear();
    listed.readers.clear();
    listed.data_bytes.reset();
    if (!value.valid()) return;
    const NodeId producer = module_.producer(value);
    if (producer.valid()) listed.producer = Title(producer);
    std::vector<NodeId> readers;
    for (const UseId use : module_.uses(value)) {
      if (IsRead(module_.kind(use)) && module_.user(use).valid()) {
        readers.push_back(module_.user(use));
      }
    }
    std::sort(readers.begin(), readers.end());
    readers.erase(std::unique(readers.begin(), readers.end()), readers.end());
    for (const NodeId reader : readers) listed.readers.push_back(Title(reader));
    if (const TensorId data = dialects::ConstantData(module_, value);
        data.valid()) {
      listed.data_bytes = BytesOf(data);
    }
  }

  const Module& module_;
  const ListOptions& options_;
  Locator locator_;
  absl::flat_hash_map<ValueId, std::vector<ListedName::SignatureEnd>> ends_;
  std::optional<InferredColumns> inferred_;
  Last last_node_;
  Last last_other_;
};

}  // namespace

void DescribeNames(const Module& module, const ListOptions& options,
                   absl::FunctionRef<void(const ListedName&)> visit) {
  NameDescriber describer(module, options);
  (options.only_interface ? ListInterface : ListNames)(
      module, [&](const NameRow& row) {
        if (describer.Wants(row)) visit(describer.Describe(row));
      });
}

}  // namespace namekeep::internal
