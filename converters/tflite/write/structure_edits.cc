#include "namekeep/converters/tflite/write/structure_edits.h"

#include <algorithm>
#include <limits>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/ir/report/remarks.h"

namespace namekeep::tflite_format {
namespace {

// Of the FlatBuffer that is nested in the metadata.
constexpr size_t kSubgraphMetadataSlot = 3;
constexpr size_t kInputMetadataSlot = 2;
constexpr size_t kOutputMetadataSlot = 3;

bool DiffersOnlyInSizes(const Module& module, TypeId now, const Module& before,
                        TypeId then) {
  if (!now.valid()) return false;
  if (now == then) return true;
  Type type = module.type_info(now);
  const Type& old = before.type_info(then);
  if (!type.shape.has_value() || !old.shape.has_value()) return false;
  for (const Dim& dim : *type.shape) {
    if (dim.size.value_or(0) > std::numeric_limits<int32_t>::max()) {
      return false;
    }
  }
  type.shape = old.shape;
  return type == old;
}

bool IsValueAsRead(const Module& module, const Module& before, ValueId value) {
  const ValueId old = ValueAsRead(module, before, value);
  return old.valid() &&
         DiffersOnlyInSizes(module, module.type(value), before,
                            before.type(old)) &&
         (module.data(value) == before.data(old) ||
          (!module.data(value).valid() &&
           module.kind(value) == ValueKind::kInput));
}

bool IsNodeAsRead(const Module& module, const Module& before, NodeId node) {
  const NodeId next = module.next(node);
  return node.index() < before.node_ids().size() &&
         (!next.valid() || node < next) &&
         module.kind(node) == before.kind(node) &&
         module.operands(node) == before.operands(node) &&
         module.results(node).size() == before.results(node).size() &&
         module.attributes(node) == before.attributes(node) &&
         module.regions(node).empty();
}

// A vector of tables in a FlatBuffer that has not been verified; 0 if it is
// absent or unsound.
uint32_t SoundTables(std::string_view bytes, uint32_t table, size_t slot) {
  const auto* start = reinterpret_cast<const uint8_t*>(bytes.data());
  flatbuffers::Verifier verifier(start, bytes.size());
  const Table owner(bytes, table);
  if (!owner.raw().VerifyTableStart(verifier) || owner.FieldAt(slot) == 0 ||
      verifier.VerifyOffset<uint32_t>(owner.FieldAt(slot)) == 0 ||
      !verifier.VerifyVectorOrString(start + owner.Target(slot), kWord)) {
    return 0;
  }
  const uint32_t list = owner.Target(slot);
  for (uint32_t i = 1; i <= Load<uint32_t>(bytes, list); ++i) {
    if (verifier.VerifyOffset<uint32_t>(list + i * kWord) == 0) return 0;
  }
  return list;
}

// The list at `list` of `bytes` with its entries in the order of `now`.
std::string Reordered(std::string_view bytes, uint32_t list,
                      absl::Span<const ValueId> now,
                      absl::Span<const ValueId> then) {
  const Items<Table> entries(bytes, list);
  absl::flat_hash_map<ValueId, uint32_t> targets;
  for (uint32_t i = 0; i < std::min<size_t>(entries.size(), then.size()); ++i) {
    targets.emplace(then[i], entries[i].position());
  }
  std::string offsets;
  uint32_t count = 0;
  for (; count < std::min<size_t>(now.size(), entries.size()); ++count) {
    const uint32_t place = list + kWord * (count + 1);
    if (targets[now[count]] <= place) break;
    AppendNumber(offsets, targets[now[count]] - place);
  }
  std::string result;
  AppendNumber(result, count);
  return result + offsets;
}

}  // namespace

ValueId ValueAsRead(const Module& module, const Module& before, ValueId value) {
  if (value.index() < before.value_ids().size()) return value;
  const NodeId node = module.producer(value);
  return node.valid() && node.index() < before.node_ids().size() &&
                 module.result_index(value) < before.results(node).size()
             ? before.results(node)[module.result_index(value)]
             : ValueId();
}

absl::Status CheckStructureEdits(const Module& module, const Module& before) {
  bool is_writable = module.root_graphs() == before.root_graphs();
  for (const ValueId value : module.value_ids()) {
    is_writable &=
        module.is_erased(value) || IsValueAsRead(module, before, value);
  }
  for (const NodeId node : module.node_ids()) {
    is_writable &= module.is_erased(node) || IsNodeAsRead(module, before, node);
  }
  if (is_writable) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "more than names was edited: beside those, only inputs, outputs, "
      "signatures and sizes below 2^31 can change, and parts be erased");
}

bool HasErasures(const Module& module, const Module& before) {
  bool found = module.value_ids().size() > before.value_ids().size();
  for (const ValueId value : before.value_ids()) {
    found |= module.kind(value) != before.kind(value);
  }
  for (const NodeId node : before.node_ids()) found |= module.is_erased(node);
  for (const SignatureId id : before.signature_ids()) {
    found |= module.is_erased(id);
  }
  return found;
}

void PatchEndMetadata(const Module& module, const Module& before, Patch& patch,
                      std::vector<Diagnostic>& warnings) {
  if (module.text_edits().Strips(LooseText::kOtherMetadata)) return;
  const Layout& layout = TfliteSource::Of(before)->layout;
  std::string_view stored;
  for (const Table entry : layout.model().List<Table>(ModelTable::kMetadata)) {
    if (entry.Bytes(MetadataTable::kKey) == "TFLITE_METADATA") {
      stored =
          layout.BufferBytes(entry.Number<uint32_t>(MetadataTable::kBuffer));
    }
  }
  // A copy is aligned, which the stored bytes need not be.
  const std::string bytes(stored.substr(0, kMaxFlatBufferBytes));
  if (bytes.size() < size_t{2} * kWord ||
      Load<uint32_t>(bytes, 0) >= bytes.size()) {
    return;
  }
  const Items<Table> subgraphs(
      bytes,
      SoundTables(bytes, Load<uint32_t>(bytes, 0), kSubgraphMetadataSlot));
  const auto roots = before.root_graphs();
  for (uint32_t i = 0; i < std::min<size_t>(subgraphs.size(), roots.size());
       ++i) {
    const auto edit = [&](size_t slot, absl::Span<const ValueId> now,
                          absl::Span<const ValueId> then,
                          std::string_view noun) {
      const uint32_t list = SoundTables(bytes, subgraphs[i].position(), slot);
      if (list == 0 || now == then) return;
      const std::string reordered = Reordered(bytes, list, now, then);
      const uint64_t start = layout.ExtentOf(stored).begin + list;
      patch.Replace({start, start + reordered.size()}, reordered);
      const uint32_t count = Load<uint32_t>(reordered, 0);
      if (count == now.size()) return;
      warnings.push_back(internal::NotKept(absl::StrCat(
          "the metadata describes only the first ", count, " of the ",
          now.size(), " ", noun, " now, and a Task library needs them all")));
    };
    edit(kInputMetadataSlot, module.inputs(roots[i]), before.inputs(roots[i]),
         "inputs");
    edit(kOutputMetadataSlot, module.outputs(roots[i]),
         before.outputs(roots[i]), "outputs");
  }
}

}  // namespace namekeep::tflite_format
