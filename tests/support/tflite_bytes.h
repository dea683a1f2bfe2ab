// Spells out TFLite files table by table, with no code from the converter. An
// object that is used twice is shared.

#ifndef NAMEKEEP_TESTS_SUPPORT_TFLITE_BYTES_H_
#define NAMEKEEP_TESTS_SUPPORT_TFLITE_BYTES_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace namekeep::tflite_bytes {

struct Ref {
  uint32_t place = 0;
};

struct Field {
  int slot = 0;
  std::variant<Ref, int8_t, int32_t, int64_t, float> value;
};
using Fields = std::vector<Field>;

// Codes of operators.
inline constexpr int32_t kAdd = 0;
inline constexpr int32_t kConv = 3;
inline constexpr int32_t kLstm = 16;
inline constexpr int32_t kCustom = 32;
inline constexpr int32_t kIf = 118;
inline constexpr int32_t kVarHandle = 142;

class Builder {
 public:
  Builder();
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  Ref String(std::string_view text);
  Ref Bytes(std::string_view bytes);
  Ref Ints(const std::vector<int32_t>& numbers);
  Ref List(const std::vector<Ref>& tables);
  // Of two fields for one slot, the later holds.
  Ref Table(const Fields& fields);

  // A float32[2]. With a null `name`, the field is absent.
  Ref Tensor(const char* name, const Fields& more = {});
  Ref Operator(int32_t code, const std::vector<int32_t>& inputs,
               const std::vector<int32_t>& outputs, const Fields& more = {});
  Ref Custom(std::string_view name, const std::vector<int32_t>& inputs,
             const std::vector<int32_t>& outputs, const Fields& more = {});
  Ref Subgraph(const char* name, const std::vector<Ref>& tensors,
               const std::vector<int32_t>& inputs,
               const std::vector<int32_t>& outputs,
               const std::vector<Ref>& operators = {});
  // Tensor 0 is the input, and each next one is the sum of the last with
  // itself.
  Ref Chain(const std::vector<Ref>& tensors);
  using Ends = std::vector<std::pair<const char*, int32_t>>;
  Ref Signature(const char* key, int32_t subgraph, const Ends& inputs,
                const Ends& outputs);
  // Each returns the buffer's number.
  int32_t Buffer(std::string_view data) { return Buffer({{0, Bytes(data)}}); }
  int32_t Buffer(const Fields& fields);
  Ref Metadata(std::string_view key, std::string_view data);

  std::string Model(const std::vector<Ref>& subgraphs, const Fields& more = {},
                    const char* identifier = "TFL3");

 private:
  Ref OperatorWithCode(const Fields& code, const std::vector<int32_t>& inputs,
                       const std::vector<int32_t>& outputs, const Fields& more);

  struct State;
  std::unique_ptr<State> state_;
};

// The slots that tests add most.
inline constexpr int kTensorBuffer = 2;
inline constexpr int kTensorName = 3;
inline constexpr int kModelDescription = 3;
inline constexpr int kModelMetadata = 6;
inline constexpr int kModelSignatures = 7;

std::string DispatchOptions(uint64_t position, uint64_t size);

}  // namespace namekeep::tflite_bytes

#endif  // NAMEKEEP_TESTS_SUPPORT_TFLITE_BYTES_H_
