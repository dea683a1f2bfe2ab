// The IR: graphs of nodes and values in SSA form, for every format.
//
// A name is a label, never identity. Edges are ids, so a module can hold
// duplicate, missing and non-UTF-8 names, and setting one changes nothing else.
//
// Ids and string views stay valid for the module's life. Spans and references
// last until the next edit other than SetName. An id that is passed in must be
// of this module, and valid unless a comment says otherwise.

#ifndef NAMEKEEP_IR_MODULE_H_
#define NAMEKEEP_IR_MODULE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/ir/naming_rules.h"
#include "namekeep/ir/source.h"
#include "namekeep/ir/text_edits.h"
#include "namekeep/ir/types.h"
#include "namekeep/support/arrays/string_arena.h"

namespace namekeep {

namespace internal {

class ModuleSurgery;
struct Wiring;
}  // namespace internal

// What ReplaceAllUses does about names.
enum class NameHandover : uint8_t {
  kToReplacement,  // The replacement takes the old value's name.
  kOnlyIfNeeded,   // It does so if that name is fixed, or it has none itself.
};

struct ReplaceOptions {
  NameHandover handover = NameHandover::kToReplacement;
  // Nodes that go on reading the old value, such as the first of a chain that
  // computes the replacement from it. The replacement's producer always does.
  std::vector<NodeId> except;
};

// A note that one holder has taken the place of another.
struct Succession {
  Holder old;
  Holder heir;
  // Then the heir goes on as `old`, and any name of its own is the merged one.
  bool takes_name = false;
};

class Module {
 public:
  // A linked list of ids, for use in a range-based for loop.
  template <typename IdType>
  class List {
   public:
    class Iterator {
     public:
      Iterator(const Module* module, IdType id) : module_(module), id_(id) {}
      IdType operator*() const { return id_; }
      void operator++() { id_ = module_->next(id_); }
      bool operator!=(Iterator other) const { return id_ != other.id_; }

     private:
      const Module* module_;
      IdType id_;
    };

    List(const Module* module, IdType first) : module_(module), first_(first) {}
    Iterator begin() const { return {module_, first_}; }
    Iterator end() const { return {module_, IdType()}; }
    bool empty() const { return !first_.valid(); }

   private:
    const Module* module_;
    IdType first_;
  };

  // Makes a module with an empty, unnamed main graph.
  Module() : Module(NamingRules()) {}
  explicit Module(NamingRules rules);
  Module(Module&&) = default;
  Module& operator=(Module&&) = default;
  Module& operator=(const Module&) = delete;
  ~Module() = default;

  // A copy with the same ids, to edit in this one's stead. It borrows all text
  // and data, so this module must outlive it.
  Module Draft() const;

  // Grows with every edit.
  uint64_t revision() const { return revision_; }
  // Grows with every edit other than of a name, a pin or what is stripped.
  uint64_t structure_revision() const { return revision_ - label_edits_; }

  // The format that it was read from or lowered to, such as "onnx"; may be
  // empty.
  std::string_view format() const { return rules_.format; }
  const NamingRules& rules() const { return rules_; }
  void SetRules(NamingRules rules) { rules_ = std::move(rules); }

  // Every id handed out so far, erased ones too.
  IdRange<GraphId> graph_ids() const { return graphs_.ids(); }
  IdRange<NodeId> node_ids() const { return nodes_.ids(); }
  IdRange<ValueId> value_ids() const { return values_.ids(); }
  IdRange<UseId> use_ids() const { return uses_.ids(); }
  IdRange<AttributeId> attribute_ids() const { return attributes_.ids(); }
  IdRange<TensorId> tensor_ids() const { return tensors_.ids(); }
  IdRange<DimId> dim_ids() const { return dim_names_.ids(); }
  IdRange<TypeId> type_ids() const { return types_.ids(); }
  IdRange<SignatureId> signature_ids() const { return signatures_.ids(); }

  bool is_erased(GraphId graph) const { return graphs_[graph].erased; }
  bool is_erased(NodeId node) const { return !nodes_[node].graph.valid(); }
  bool is_erased(ValueId value) const {
    return kind(value) == ValueKind::kErased;
  }
  bool is_erased(UseId use) const { return kind(use) == UseKind::kErased; }
  bool is_erased(SignatureId id) const {
    return !signatures_[id].graph.valid();
  }
  bool is_erased(AttributeId id) const { return !attributes_[id].node.valid(); }

  // Names. `id` is a graph, node, value, dimension, tensor or signature; a
  // tensor's own name binds nothing. Empty text and the invalid NameId mean
  // unnamed.

  NameTable& names() { return names_; }
  const NameTable& names() const { return names_; }

  template <typename Tag>
  NameId name_id(Id<Tag> id) const {
    return NameField(*this, id);
  }
  template <typename Tag>
  std::string_view name(Id<Tag> id) const {
    return names_.text(name_id(id));
  }

  template <typename Tag>
  void SetName(Id<Tag> id, NameId name) {
    AssignLabel(NameField(*this, id), name);
  }
  template <typename Tag>
  void SetName(Id<Tag> id, std::string_view name) {
    SetName(id, names_.Intern(name));
  }

  // Graphs.

  GraphId main_graph() const { return roots_.front(); }
  // The graphs that no other encloses, the main one first.
  absl::Span<const GraphId> root_graphs() const { return roots_; }
  GraphRole role(GraphId graph) const { return graphs_[graph].role; }
  // What the graph is to its owner: "then_branch", or a function's identity.
  std::string_view label(GraphId graph) const {
    return symbols_.text(graphs_[graph].label);
  }
  // The two parts of a function's label: the kind of its calls, and its
  // overload.
  std::pair<std::string_view, std::string_view> function_label(
      GraphId function) const;
  void SetFunctionLabel(GraphId function, std::string_view kind,
                        std::string_view overload);
  // That kind without its dialect. Invalid for a graph that is no function.
  NameId function_name(GraphId graph) const {
    return graphs_[graph].function_name;
  }
  // Its place among the regions of that label, where they form a list.
  std::optional<int> list_index(GraphId graph) const;
  // The graph whose values this one sees. Invalid for a root.
  GraphId enclosing_graph(GraphId graph) const {
    return graphs_[graph].enclosing;
  }
  GraphId root_graph(GraphId graph) const { return graphs_[graph].root; }
  // Whether callers run the graph: it is the main one, or has a signature.
  bool is_entry(GraphId graph) const {
    return graph == main_graph() || graphs_[graph].has_signature;
  }
  // Invalid for a root or a companion.
  NodeId parent_node(GraphId graph) const { return graphs_[graph].parent; }
  // Graphs that see this one's values but belong to none of its nodes.
  absl::Span<const GraphId> companions(GraphId graph) const {
    return graphs_[graph].companions;
  }

  absl::Span<const ValueId> inputs(GraphId graph) const {
    return graphs_[graph].inputs;
  }
  // The values with data, inputs that have a default among them.
  absl::Span<const ValueId> initializers(GraphId graph) const {
    return graphs_[graph].initializers;
  }
  // Its variables and scratch values.
  absl::Span<const ValueId> storage(GraphId graph) const {
    return graphs_[graph].storage;
  }
  std::vector<ValueId> outputs(GraphId graph) const;
  absl::Span<const UseId> output_uses(GraphId graph) const {
    return graphs_[graph].outputs;
  }
  // Its declarations, annotations and bindings, erased ones too.
  absl::Span<const UseId> references(GraphId graph) const {
    return graphs_[graph].references;
  }
  // In order. The loop may add nodes, and erase any, the current one included.
  List<NodeId> nodes(GraphId graph) const {
    return {this, graphs_[graph].first_node};
  }

  // The operator sets in force: the enclosing function's, else the module's.
  absl::Span<const DialectVersion> dialects(GraphId graph) const;
  std::optional<int64_t> dialect_version(GraphId graph,
                                         std::string_view dialect) const;
  void SetDialectVersion(GraphId graph, std::string_view dialect,
                         int64_t version);
  // Replaces those of the main graph or of a function.
  void SetDialects(GraphId root, std::vector<DialectVersion> dialects);

  GraphId AddRegion(NodeId node, std::string_view label,
                    std::optional<int> list_index = std::nullopt);
  // Adds a root, or with `enclosing` a companion of that graph.
  GraphId AddGraph(GraphRole role, std::string_view label,
                   GraphId enclosing = GraphId());
  ValueId AddInput(GraphId graph, std::string_view name,
                   TypeId type = TypeId());
  ValueId AddInitializer(GraphId graph, std::string_view name, TensorId data);
  ValueId AddVariable(GraphId graph, std::string_view name, TypeId type);
  ValueId AddScratch(GraphId graph, std::string_view name, TypeId type);
  UseId AddOutput(GraphId graph, ValueId value);
  absl::Status RemoveOutput(UseId output);
  void RemoveOutputs(GraphId graph);
  // Each puts the items at the `first` positions first, in that order.
  void OrderInputs(GraphId graph, absl::Span<const size_t> first);
  void OrderOutputs(GraphId graph, absl::Span<const size_t> first);

  // Moves the nodes, constants and declarations of a region that takes no
  // inputs out, to before its owner. The region keeps only its outputs.
  void HoistRegion(GraphId region);
  // Erases roots other than the main one, and their companions. It does not
  // look for calls of them.
  void EraseGraphs(absl::Span<const GraphId> graphs);
  // Makes `root` the main graph, and erases every other.
  void KeepOnlyRoot(GraphId root);

  // Signatures.

  // Every key, input and output that is not erased.
  std::vector<SignatureId> signatures() const;
  SignatureRole role(SignatureId id) const { return signatures_[id].role; }
  // The signature that an input or output belongs to; for a key, itself.
  SignatureId key(SignatureId id) const { return signatures_[id].key; }
  GraphId graph(SignatureId id) const { return signatures_[id].graph; }
  // What an input or output stands for. Invalid for a key.
  ValueId value(SignatureId id) const {
    return use_values_.GetOrDefault(signatures_[id].use);
  }

  // `graph` must be a root, and `value` one of its own.
  SignatureId AddSignature(GraphId graph, std::string_view key);
  SignatureId AddSignatureInput(SignatureId key, std::string_view name,
                                ValueId value);
  SignatureId AddSignatureOutput(SignatureId key, std::string_view name,
                                 ValueId value);

  // For a signature's input or output.
  void EraseSignatureEnd(SignatureId end);
  // Erases the others, with their inputs and outputs.
  void KeepOnlySignatures(absl::FunctionRef<bool(SignatureId key)> keeps);

  // Nodes.

  // Qualified by its dialect, such as "onnx::Conv".
  std::string_view kind(NodeId node) const {
    return kinds_[kind_id(node)].whole;
  }
  // For a table of what holds for every node of a kind.
  KindId kind_id(NodeId node) const { return nodes_[node].kind; }
  // The parts of the kind before and after its first "::".
  std::string_view dialect(NodeId node) const {
    return kinds_[kind_id(node)].dialect;
  }
  std::string_view op(NodeId node) const { return kinds_[kind_id(node)].op; }
  GraphId graph(NodeId node) const { return nodes_[node].graph; }
  // Invalid after the graph's last node.
  NodeId next(NodeId node) const;

  // In both, an invalid id is an omitted optional slot.
  absl::Span<const ValueId> operands(NodeId node) const {
    return {use_values_.data() + nodes_[node].first_operand,
            nodes_[node].operand_count};
  }
  absl::Span<const ValueId> results(NodeId node) const {
    return {results_.data() + nodes_[node].first_result,
            nodes_[node].result_count};
  }
  UseId operand_use(NodeId node, size_t index) const {
    return UseId(nodes_[node].first_operand + index);
  }
  absl::Span<const GraphId> regions(NodeId node) const {
    return Extra(node, &internal::NodeExtras::regions);
  }
  // Its uses other than operands, erased ones too.
  absl::Span<const UseId> references(NodeId node) const {
    return Extra(node, &internal::NodeExtras::references);
  }

  // Appends an unnamed node with unnamed results.
  NodeId AddNode(GraphId graph, std::string_view kind,
                 absl::Span<const ValueId> operands, size_t result_count = 1);
  NodeId InsertNodeBefore(NodeId anchor, std::string_view kind,
                          absl::Span<const ValueId> operands,
                          size_t result_count = 1);
  // These three leave the node all else that it has. An invalid operand is an
  // omitted slot, and the new results are unnamed.
  void SetKind(NodeId node, std::string_view kind);
  void SetOperands(NodeId node, absl::Span<const ValueId> operands);
  void AddResults(NodeId node, size_t count);
  // For a node that is about to replace `old`. The two swap names, and `heir`
  // gets the other's doc string, metadata and notes, and those annotations that
  // are about its own operands and results.
  void Inherit(NodeId heir, NodeId old);
  // Moves `node` within its graph; with an invalid `anchor`, to the end.
  absl::Status MoveNodeBefore(NodeId node, NodeId anchor);
  // Erases the node with its results and regions. Refuses, changing nothing,
  // while anything else needs one of the results.
  absl::Status EraseNode(NodeId node);

  // Attributes.

  absl::Span<const AttributeId> attributes(NodeId node) const {
    return Extra(node, &internal::NodeExtras::attributes);
  }
  std::string_view attribute_name(AttributeId id) const {
    return symbols_.text(attributes_[id].name);
  }
  const AttributeValue& attribute_value(AttributeId id) const {
    return attributes_[id].value;
  }
  // Null if the node has no attribute of that name.
  const AttributeValue* FindAttribute(NodeId node, std::string_view name) const;
  // Replaces any attribute of that name. Strings are copied.
  AttributeId SetAttribute(NodeId node, std::string_view name,
                           AttributeValue value);
  // Returns whether there was one. Regions are not attributes.
  bool RemoveAttribute(NodeId node, std::string_view name);

  // Values.

  ValueKind kind(ValueId value) const { return values_[value].kind; }
  GraphId graph(ValueId value) const { return values_[value].graph; }
  // Invalid unless the value is a result.
  NodeId producer(ValueId value) const { return values_[value].producer; }
  // A result's place among those of its producer.
  size_t result_index(ValueId value) const {
    return values_[value].result_index;
  }
  // Invalid where the type is unknown.
  TypeId type(ValueId value) const { return values_[value].type; }
  void SetType(ValueId value, TypeId type) {
    Assign(values_[value].type, type);
  }
  // Invalid unless the value is an initializer.
  TensorId data(ValueId value) const { return values_[value].data; }
  // Replaces an initializer's data, or gives an input a default.
  absl::Status SetData(ValueId value, TensorId data);

  // A pinned name is one that a runtime looks up by its spelling.
  bool is_pinned(ValueId value) const { return values_[value].pinned; }
  void SetPinned(ValueId value, bool pinned) {
    AssignLabel(values_[value].pinned, pinned);
  }
  bool is_pinned(NodeId node) const { return pinned_nodes_.GetOrDefault(node); }
  bool is_pinned(GraphId graph) const { return graphs_[graph].pinned_name; }
  void Pin(NodeId node) { pinned_nodes_.Grow(node) = true; }
  void Pin(GraphId graph) { graphs_[graph].pinned_name = true; }
  // Whether the graph's owner finds its inputs and outputs by their names.
  bool has_pinned_interface(GraphId graph) const {
    return graphs_[graph].pinned_interface;
  }
  void PinInterface(GraphId graph) { graphs_[graph].pinned_interface = true; }
  // An input that the file does not list, but only reads.
  bool is_undeclared(ValueId input) const { return values_[input].undeclared; }
  void SetUndeclared(ValueId input) { values_[input].undeclared = true; }
  // Whether the value is an input or output of an entry graph or a signature.
  bool is_interface(ValueId value) const;

  // The values that must share this one's name, itself too; empty if none.
  absl::Span<const ValueId> tied_values(ValueId value) const;
  bool are_tied(ValueId a, ValueId b) const {
    return values_[a].tie.valid() && values_[a].tie == values_[b].tie;
  }
  void Tie(ValueId a, ValueId b);

  // Makes what needs `old_value` use `replacement`, and gives the replacement
  // the old type if it has none. It does not look for cycles; Pipeline and the
  // writers do.
  //
  // Where the name is handed over, the two swap names and declarations, and
  // annotations follow the name unless the replacement has its own. A fixed
  // name (the interface's, a pinned or a tied one) stays on an input and is
  // never given up by the replacement. Refuses, changing nothing, if an output
  // would so lose a fixed name or a node a pinned operand, if a function would
  // return its own input, or if a user cannot see the replacement.
  absl::Status ReplaceAllUses(ValueId old_value, ValueId replacement,
                              const ReplaceOptions& options = {});

  // These change what defines a value. It keeps its id, and with that its name,
  // its type and its uses.

  // Both must be results in one graph. Each takes the other's place.
  void SwapResults(ValueId a, ValueId b);
  // The result leaves an omitted slot behind.
  void MakeInitializer(ValueId result, TensorId data);
  // For those of the graph's scratch values for which `data_of` has data.
  void MakeInitializers(GraphId graph,
                        absl::FunctionRef<TensorId(ValueId)> data_of);
  // Each initializer that is no input becomes the result of a node of `kind`,
  // at the start of the graph, with the data in the attribute "value".
  void MakeConstantNodes(GraphId graph, std::string_view kind);
  // Appends the values, which are of that graph, to its inputs, without data.
  // Each result leaves its slot to a new value of its type, with no name.
  void MakeInputs(GraphId graph, absl::Span<const ValueId> values);

  // Erases values, and makes results omitted slots. Refuses, changing nothing,
  // while anything needs one of them. A call is linear in the graph's values
  // that are no results, so erase many at once.
  absl::Status EraseValues(absl::Span<const ValueId> values);

  // Uses.

  // Newest first. The loop must not edit them.
  List<UseId> uses(ValueId value) const {
    return {this, values_[value].first_use};
  }
  UseId next(UseId use) const { return uses_[use].next; }
  UseKind kind(UseId use) const { return uses_[use].kind; }
  // Invalid for an omitted slot.
  ValueId value(UseId use) const { return use_values_[use]; }
  // Invalid where a graph owns the use.
  NodeId user(UseId use) const;
  GraphId graph(UseId use) const;
  // An invalid `value` omits the slot.
  void SetUse(UseId use, ValueId value);
  // For a use that is neither an operand, an output nor a signature's.
  void EraseReference(UseId use) { DropUse(use); }
  // Whether `graph` is the value's own graph or is enclosed by it.
  bool IsVisible(ValueId value, GraphId graph) const;

  // Types and tensors.

  // Equal types get equal ids.
  TypeId InternType(const Type& type);
  const Type& type_info(TypeId type) const { return types_[type]; }
  // Adds a symbolic dimension for `graph`'s root and all that it encloses.
  DimId AddDim(GraphId graph, std::string_view name);
  GraphId graph(DimId dim) const { return dim_roots_[dim]; }

  // The bytes are copied.
  TensorId AddTensor(const Tensor& tensor);
  const Tensor& tensor(TensorId id) const { return tensors_[id]; }
  // The elements of a dense tensor, packed and little-endian; each string is
  // led by its length in 8 bytes. The result may point into `storage`.
  absl::StatusOr<std::string_view> TensorBytes(TensorId id,
                                               std::string& storage) const;

  // What became of names. NameHistory reads these notes.

  // ReplaceAllUses and Inherit make their own. Both holders are of one kind. A
  // node is written with the doc strings and metadata of those it succeeds.
  void NoteSuccession(Succession succession);
  absl::Span<const Succession> successions() const { return successions_; }
  // What is erased from now on is put down to this pass. Returns the last one.
  std::string_view SetRunningPass(std::string_view name) {
    return symbols_.text(std::exchange(running_pass_, symbols_.Intern(name)));
  }
  std::string_view running_pass() const { return symbols_.text(running_pass_); }
  // The pass that was running when the holder was erased; may be empty.
  std::string_view eraser(Holder holder) const;

  // Room that stays untouched costs nothing, and growing would cost a copy.
  void Reserve(const Capacity& capacity);

  // For readers and writers of formats.

  // Null for a module that was built by hand.
  const Source* source() const { return source_.get(); }
  // Keeps `source`, and makes room for what it holds.
  void Adopt(std::shared_ptr<const Source> source,
             const Capacity& capacity = {});
  const TextEdits& text_edits() const { return text_edits_; }
  // Counts as an edit that leaves the structure alone.
  TextEdits& EditText();

  // The setters copy the text.
  std::string_view note(NodeId node, NodeNote kind) const {
    return node_notes_[static_cast<size_t>(kind)].GetOrDefault(node);
  }
  void SetNote(NodeId node, NodeNote kind, std::string_view text) {
    node_notes_[static_cast<size_t>(kind)].Grow(node) = arena_.Keep(text);
  }
  // Whether its kind or its slots are no longer those that it was made with.
  bool is_rebuilt(NodeId node) const {
    return rebuilt_nodes_.GetOrDefault(node);
  }
  // As NodeNote::kUnmodelled.
  std::string_view unmodelled(GraphId graph) const {
    return graph_notes_.GetOrDefault(graph);
  }
  void SetUnmodelled(GraphId graph, std::string_view fields) {
    graph_notes_.Grow(graph) = arena_.Keep(fields);
  }

  // For a reader that learns these only after it has added the graph.
  void Relabel(GraphId graph, GraphRole role, std::string_view label,
               std::optional<int> list_index);
  // For a reader that binds operands later, and meets each kind many times.
  KindId InternKind(std::string_view kind);
  NodeId AddUnboundNode(GraphId graph, KindId kind, size_t operand_count,
                        size_t result_count) {
    return NewBareNode(graph, NodeId(), kind, operand_count, result_count);
  }
  // As SetUse, for a use that has no value yet.
  void Retarget(UseId use, ValueId value);
  // Adds a use that is neither an operand nor an output, with no value yet.
  UseId AddReference(GraphId graph, UseKind kind);
  UseId AddReference(NodeId node, UseKind kind);
  ValueId AddUndefinedValue(GraphId root, NameId name) {
    return NewValue(ValueKind::kUndefined, root, name);
  }
  // Unlike SetAttribute, keeps other attributes of the same name.
  AttributeId AppendAttribute(NodeId node, std::string_view name,
                              AttributeValue value);

 private:
  friend class internal::ModuleSurgery;
  friend struct internal::Wiring;

  Module(const Module&) = default;

  template <typename Self>
  static auto& NameField(Self& self, GraphId id) {
    return self.graphs_[id].name;
  }
  template <typename Self>
  static auto& NameField(Self& self, NodeId id) {
    return self.nodes_[id].name;
  }
  template <typename Self>
  static auto& NameField(Self& self, ValueId id) {
    return self.values_[id].name;
  }
  template <typename Self>
  static auto& NameField(Self& self, DimId id) {
    return self.dim_names_[id];
  }
  template <typename Self>
  static auto& NameField(Self& self, TensorId id) {
    return self.tensor_names_[id];
  }

  template <typename Self>
  static auto& NameField(Self& self, SignatureId id) {
    return self.signatures_[id].name;
  }

  template <typename T>
  void AssignLabel(T& field, T value) {
    label_edits_ += field == value ? 0 : 1;
    Assign(field, value);
  }
  template <typename T>
  void Assign(T& field, T value) {
    if (field == value) return;
    field = value;
    ++revision_;
  }

  template <typename T>
  absl::Span<const T> Extra(
      NodeId node, internal::SmallList<T> internal::NodeExtras::* list) const {
    const internal::ExtrasId id = nodes_[node].extras;
    if (!id.valid()) return {};
    return extras_[id].*list;
  }

  // Comes before each edit of the structure.
  void Touch() {
    if (awaited_wiring_ != nullptr) RecordWiring();
    ++revision_;
  }
  void RecordWiring();
  void NoteErased(Holder holder);

  internal::NodeExtras& MutableExtras(NodeId node);
  void SetLabel(GraphId graph, std::string_view label, size_t overload_bytes);
  void NoteRebuilt(NodeId node);
  ValueId NewResult(NodeId node, size_t index);
  GraphId NewGraph(GraphRole role, std::string_view label, GraphId enclosing);
  ValueId NewValue(ValueKind kind, GraphId graph, NameId name);
  ValueId NewStorage(ValueKind kind, GraphId graph, std::string_view name,
                     TypeId type);
  SignatureId NewSignatureEnd(SignatureRole role, SignatureId key,
                              std::string_view name, ValueId value);
  UseId NewUse(UseKind kind, uint32_t owner, ValueId value);
  NodeId NewNode(GraphId graph, NodeId anchor, std::string_view kind,
                 absl::Span<const ValueId> operands, size_t result_count);
  // Its operands are omitted slots.
  NodeId NewBareNode(GraphId graph, NodeId anchor, KindId kind,
                     size_t operand_count, size_t result_count);

  GraphId DialectOwner(GraphId graph) const;
  void LinkNode(NodeId node, NodeId anchor);
  void UnlinkNode(NodeId node);

  bool HasFixedName(ValueId value) const;
  absl::Status CheckUnneeded(ValueId value, NodeId except_by) const;
  bool HasAnnotation(ValueId value) const;
  void DropUse(UseId use);
  void DropValue(ValueId value);
  void DropNode(NodeId node, std::vector<GraphId>& regions_to_drop);
  void DropGraph(GraphId graph, std::vector<GraphId>& regions_to_drop);

  uint64_t revision_ = 0;
  uint64_t label_edits_ = 0;  // The revisions that left the structure alone.
  std::shared_ptr<const Source> source_;
  NamingRules rules_;
  TextEdits text_edits_;

  NameTable names_;
  NameTable symbols_;  // Kinds, labels and attribute names.
  IdVector<KindId, internal::KindRecord> kinds_;
  absl::flat_hash_map<std::string_view, KindId> kind_ids_;
  internal::StringArena arena_;

  std::vector<GraphId> roots_;
  IdVector<GraphId, internal::GraphRecord> graphs_;
  absl::flat_hash_map<GraphId, std::vector<DialectVersion>> dialects_;
  IdVector<NodeId, internal::NodeRecord> nodes_;
  IdVector<internal::ExtrasId, internal::NodeExtras> extras_;
  internal::LargeVector<ValueId> results_;
  IdVector<AttributeId, internal::AttributeRecord> attributes_;
  IdVector<ValueId, internal::ValueRecord> values_;
  IdVector<internal::TieId, std::vector<ValueId>> ties_;
  IdVector<UseId, internal::UseRecord> uses_;
  IdVector<UseId, ValueId> use_values_;  // Apart, so that operands are a span.
  IdVector<TypeId, Type> types_;
  absl::flat_hash_map<Type, TypeId> type_ids_;
  TypeId last_type_;
  IdVector<DimId, NameId> dim_names_;
  IdVector<DimId, GraphId> dim_roots_;
  IdVector<TensorId, Tensor> tensors_;
  IdVector<TensorId, NameId> tensor_names_;
  IdVector<SignatureId, internal::SignatureRecord> signatures_;
  std::array<IdVector<NodeId, std::string_view>, internal::kNodeNoteCount>
      node_notes_;
  IdVector<GraphId, std::string_view> graph_notes_;
  IdVector<NodeId, bool> pinned_nodes_;
  IdVector<NodeId, bool> rebuilt_nodes_;

  internal::LargeVector<Succession> successions_;
  NameId running_pass_;  // In the table of symbols, as are the erasers.
  std::array<IdVector<Id<Holder>, NameId>, kHolderKindCount> erasers_;
  // Filled in just before the structure next changes.
  mutable std::shared_ptr<internal::Wiring> awaited_wiring_;
};

inline NodeId Module::next(NodeId node) const {
  do {
    node = nodes_[node].next;
  } while (node.valid() && is_erased(node));
  return node;
}

inline absl::Span<const ValueId> Module::tied_values(ValueId value) const {
  const internal::TieId tie = values_[value].tie;
  if (!tie.valid()) return {};
  return ties_[tie];
}

inline NodeId Module::user(UseId use) const {
  const bool is_owned_by_node = kind(use) == UseKind::kOperand ||
                                kind(use) == UseKind::kAttribute ||
                                kind(use) == UseKind::kNodeAnnotation;
  return is_owned_by_node ? NodeId(uses_[use].owner) : NodeId();
}

inline GraphId Module::graph(UseId use) const {
  if (is_erased(use)) return {};
  const NodeId node = user(use);
  return node.valid() ? graph(node) : GraphId(uses_[use].owner);
}

inline bool Module::IsVisible(ValueId value, GraphId graph) const {
  const GraphId home = values_[value].graph;
  while (graph.valid() && graph != home) graph = enclosing_graph(graph);
  return graph.valid();
}

}  // namespace namekeep

#endif  // NAMEKEEP_IR_MODULE_H_
