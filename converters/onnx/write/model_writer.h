#ifndef NAMEKEEP_CONVERTERS_ONNX_WRITE_MODEL_WRITER_H_
#define NAMEKEEP_CONVERTERS_ONNX_WRITE_MODEL_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/converters/onnx/write/forebears.h"
#include "namekeep/converters/onnx/write/kept_data.h"
#include "namekeep/ir/module.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/field.h"
#include "namekeep/support/wire/rewriter.h"

namespace namekeep::onnx_format {

// Encodes a module as ONNX. What was read from a file is written as it stood
// there, but for the edits; what was added is encoded from the IR.
// It recurses into regions, which Verify has kept within kMaxNesting.
class ModelWriter {
 public:
  // The module must not change while the writer lives.
  explicit ModelWriter(const Module& module, DataPlaces moved = {})
      : ModelWriter(module, module.text_edits(), std::move(moved)) {}
  // With `edits`, which must outlive it, in place of the module's own.
  ModelWriter(const Module& module, const TextEdits& edits, DataPlaces moved);

  // Finds every reason to refuse, before a byte is written.
  absl::Status Prepare();

  // Both require that Prepare succeeded. Write may be called once.
  uint64_t size() const {
    return with_text_.empty() ? out_.size() : with_text_.size();
  }
  void Write(wire::Sink sink);

  // Where external data is to be shed: the tensors that are written.
  absl::Span<const TensorId> kept_tensors() const { return kept_tensors_; }

 private:
  using Field = wire::Field;
  using FieldPlan = wire::FieldPlan;
  using Message = wire::SourceMessage;
  using Part = std::optional<size_t>;  // As in SourceMessage.

  // Each part costs a scan of them all, so more are written as one.
  static constexpr size_t kMostPartsKeptApart = 16;

  // A ValueInfoProto to write.
  struct ValueInfo {
    bool is_qualified() const {
      return as_read != nullptr && as_read->is_qualified && value.valid();
    }

    ValueId value;
    const Declaration* as_read;  // Null for a new one.
  };

  // Each `place` is the source field in whose place the item stands, or null.

  // model_writer.cc: the model, and what is copied.
  bool IsUnedited() const;
  bool MayHaveChanged(const Site& site) const;
  void ChooseSites();
  absl::Status ReinsertText();
  void EmitModel();
  void Rewrite(Message source, std::initializer_list<FieldPlan> plans);
  void Keep(const Field& field);
  void KeepAll(std::string_view fields);
  const Site* FirstSiteIn(std::string_view fields);
  void EmitSite(const Site& site, const Field& field);
  void EmitPart(const Site& site, const Field& field);
  bool DialectsChanged(GraphId root) const;
  void EmitOpset(uint32_t tag, const DialectVersion& dialect);
  void Fail(std::string_view why);

  // model_writer_graphs.cc
  void FindUndeclaredTypes();
  void EmitGraph(GraphId graph, uint32_t tag, const Field* place,
                 Part part = std::nullopt);
  void EmitGraphFields(GraphId graph, Message source);
  void EmitFunctionFields(GraphId function, Message source);
  ValueInfo InfoOf(UseId use) const;
  ValueInfo InfoOf(ValueId input) const;
  std::vector<ValueInfo> ValueInfos(GraphId graph) const;
  bool NeedsNewType(const ValueInfo& info) const;
  void EmitValueInfo(const ValueInfo& info, uint32_t tag, const Field* place);

  // model_writer_nodes.cc
  void EmitNodeRun(GraphId graph, std::string_view run);
  bool HasNamesAsRead(NodeId node) const;
  void EmitNodeHead(NodeId node);
  void EmitNode(NodeId node, uint32_t tag, const Field* place);
  void EmitSourceNodeFields(NodeId node);
  void EmitNodeAnew(NodeId node);
  bool HasKindAsRead(NodeId node) const;
  void EmitInheritedFields(NodeId node);
  void EmitAdditions(NodeId node);
  std::string_view NameOrEmpty(ValueId value) const {
    return value.valid() ? module_.name(value) : std::string_view();
  }

  // model_writer_data.cc
  void EmitAttribute(AttributeId attribute);
  AttributeType EmitAttributeValue(const AttributeValue& value);
  AttributeType EmitTensors(absl::Span<const TensorId> tensors, bool is_list);
  void EmitType(TypeId id, uint32_t tag, int depth = 0);
  void EmitShape(const std::vector<Dim>& shape);
  void EmitDim(const Dim& dim);
  bool EmitWithNewDims(TypeId id, TypeId as_read, const Field* place);
  void EmitDataPlace(const DataPlace& place);
  void EmitTensor(TensorId id, std::string_view name, uint32_t tag,
                  const Field* place, Part part = std::nullopt);
  void EmitSparseFields(TensorId id, std::string_view name, Message source);
  void EmitNewDenseTensor(TensorId id, std::string_view name);
  void EmitSizes(TensorId id, uint32_t tag);
  std::string_view OwnName(TensorId id) const;

  const Module& module_;
  OnnxSource no_source_;  // Stands in for a module that was built by hand.
  const OnnxSource& source_;
  const bool only_names_changed_ = source_.HasStructureOf(module_);
  const TextEdits& edits_;
  std::vector<std::string> spellings_;  // Of the kRespelled sites.
  std::string with_text_;  // The whole model, if text was put back.
  DataPlaces moved_;
  Forebears forebears_;
  std::vector<TensorId> kept_tensors_;
  wire::Emitter out_;
  absl::Status status_;
  std::vector<Site> sites_;  // Those at which something may have changed.
  size_t site_hint_ = 0;
  // Results that were given a type, and need a value_info to keep it.
  absl::flat_hash_map<GraphId, std::vector<ValueId>> undeclared_;
};

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_WRITE_MODEL_WRITER_H_
