#include "namekeep/tests/support/tflite_bytes.h"

#include <algorithm>
#include <map>
#include <type_traits>

#include "flatbuffers/flatbuffers.h"
#include "flatbuffers/flexbuffers.h"

namespace namekeep::tflite_bytes {
namespace {

Fields Joined(Fields fields, const Fields& more) {
  fields.insert(fields.end(), more.begin(), more.end());
  return fields;
}

}  // namespace

struct Builder::State {
  flatbuffers::FlatBufferBuilder out;
  std::vector<Ref> codes;
  std::vector<Ref> buffers;
};

Builder::Builder() : state_(std::make_unique<State>()) {
  state_->out.ForceDefaults(true);
  Buffer(Fields());
}

Builder::~Builder() = default;

Ref Builder::String(std::string_view text) {
  return {state_->out.CreateString(text.data(), text.size()).o};
}

Ref Builder::Bytes(std::string_view bytes) {
  state_->out.ForceVectorAlignment(bytes.size(), 1, 16);
  return {state_->out
              .CreateVector(reinterpret_cast<const uint8_t*>(bytes.data()),
                            bytes.size())
              .o};
}

Ref Builder::Ints(const std::vector<int32_t>& numbers) {
  return {state_->out.CreateVector(numbers).o};
}

Ref Builder::List(const std::vector<Ref>& tables) {
  std::vector<flatbuffers::Offset<void>> offsets;
  offsets.reserve(tables.size());
  for (const Ref table : tables) offsets.emplace_back(table.place);
  return {state_->out.CreateVector(offsets).o};
}

Ref Builder::Table(const Fields& fields) {
  std::map<int, Field> by_slot;
  for (const Field& field : fields) by_slot[field.slot] = field;
  flatbuffers::FlatBufferBuilder& out = state_->out;
  const uint32_t start = out.StartTable();
  for (const auto& [slot, field] : by_slot) {
    const auto entry = static_cast<flatbuffers::voffset_t>(4 + 2 * slot);
    std::visit(
        [&](auto value) {
          if constexpr (std::is_same_v<decltype(value), Ref>) {
            out.AddOffset(entry, flatbuffers::Offset<void>(value.place));
          } else {
            out.AddElement(entry, value);
          }
        },
        field.value);
  }
  return {out.EndTable(start)};
}

Ref Builder::Tensor(const char* name, const Fields& more) {
  return Table(Joined(
      {{0, Ints({2})}, {kTensorName, name != nullptr ? String(name) : Ref()}},
      more));
}

Ref Builder::OperatorWithCode(const Fields& code,
                              const std::vector<int32_t>& inputs,
                              const std::vector<int32_t>& outputs,
                              const Fields& more) {
  const auto index = static_cast<int32_t>(state_->codes.size());
  state_->codes.push_back(Table(code));
  return Table(
      Joined({{0, index}, {1, Ints(inputs)}, {2, Ints(outputs)}}, more));
}

Ref Builder::Operator(int32_t code, const std::vector<int32_t>& inputs,
                      const std::vector<int32_t>& outputs, const Fields& more) {
  return OperatorWithCode(
      {{0, static_cast<int8_t>(std::min(code, 127))}, {3, std::max(code, 0)}},
      inputs, outputs, more);
}

Ref Builder::Custom(std::string_view name, const std::vector<int32_t>& inputs,
                    const std::vector<int32_t>& outputs, const Fields& more) {
  return OperatorWithCode({{0, int8_t{kCustom}}, {1, String(name)}}, inputs,
                          outputs, more);
}

Ref Builder::Subgraph(const char* name, const std::vector<Ref>& tensors,
                      const std::vector<int32_t>& inputs,
                      const std::vector<int32_t>& outputs,
                      const std::vector<Ref>& operators) {
  return Table({{0, List(tensors)},
                {1, Ints(inputs)},
                {2, Ints(outputs)},
                {3, List(operators)},
                {4, name != nullptr ? String(name) : Ref()}});
}

Ref Builder::Chain(const std::vector<Ref>& tensors) {
  const auto last = static_cast<int32_t>(tensors.size()) - 1;
  std::vector<Ref> operators;
  operators.reserve(tensors.size());
  for (int32_t i = 0; i < last; ++i) {
    operators.push_back(Operator(kAdd, {i, i}, {i + 1}));
  }
  return Subgraph("main", tensors, {0}, {last}, operators);
}

Ref Builder::Signature(const char* key, int32_t subgraph, const Ends& inputs,
                       const Ends& outputs) {
  const auto list = [&](const Ends& ends) {
    std::vector<Ref> tables;
    tables.reserve(ends.size());
    for (const auto& [name, tensor] : ends) {
      tables.push_back(
          Table({{0, name != nullptr ? String(name) : Ref()}, {1, tensor}}));
    }
    return List(tables);
  };
  return Table({{0, list(inputs)},
                {1, list(outputs)},
                {2, key != nullptr ? String(key) : Ref()},
                {4, subgraph}});
}

int32_t Builder::Buffer(const Fields& fields) {
  state_->buffers.push_back(Table(fields));
  return static_cast<int32_t>(state_->buffers.size()) - 1;
}

Ref Builder::Metadata(std::string_view key, std::string_view data) {
  return Table({{0, String(key)}, {1, Buffer(data)}});
}

std::string Builder::Model(const std::vector<Ref>& subgraphs,
                           const Fields& more, const char* identifier) {
  const Ref root = Table(Joined({{0, 3},
                                 {1, List(state_->codes)},
                                 {2, List(subgraphs)},
                                 {4, List(state_->buffers)}},
                                more));
  state_->out.Finish(flatbuffers::Offset<void>(root.place), identifier);
  return {reinterpret_cast<const char*>(state_->out.GetBufferPointer()),
          state_->out.GetSize()};
}

std::string DispatchOptions(uint64_t position, uint64_t size) {
  flexbuffers::Builder out;
  out.ForceMinimumBitWidth(flexbuffers::BIT_WIDTH_64);
  out.Map([&] {
    out.UInt("bytecode_size", size);
    out.UInt("bytecode_offset", position);
    out.String("name", "partition");
  });
  out.Finish();
  return {out.GetBuffer().begin(), out.GetBuffer().end()};
}

}  // namespace namekeep::tflite_bytes
