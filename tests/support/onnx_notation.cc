#include "namekeep/tests/support/onnx_notation.h"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "namekeep/tests/support/onnx_bytes.h"

namespace namekeep::onnx_bytes {
namespace {

// Each step takes from the text, so no expression may hold two of them.
class Notation {
 public:
  explicit Notation(Text text) : rest_(text) {}

  std::string ReadModel() {
    std::string model = Int(1, 10) + ReadFields();
    model += Bytes(7, ReadGraph());
    while (Take("function")) model += Bytes(25, ReadFunction());
    if (!Next().empty()) Fail("the end");
    model += Opset("", 18);
    for (const std::string& domain : domains_) model += Opset(domain, 1);
    return model;
  }

 private:
  static constexpr int kFloat = 1;

  struct Value {
    std::string name;
    int element = kFloat;  // 0 for no type.
    std::string dims = "2";
    std::string more;
  };

  [[noreturn]] void Fail(Text wanted) const {
    std::cerr << "expected " << wanted << " at: " << rest_ << "\n";
    std::abort();
  }

  Text Next() {
    while (absl::ConsumePrefix(&rest_, ",") ||
           absl::ConsumePrefix(&rest_, " ") ||
           absl::ConsumePrefix(&rest_, "\n")) {
    }
    return rest_;
  }
  bool Take(Text token) {
    Next();
    return absl::ConsumePrefix(&rest_, token);
  }
  void Expect(Text token) {
    if (!Take(token)) Fail(token);
  }
  bool Sees(Text token) { return absl::StartsWith(Next(), token); }

  std::string ReadWord() {
    size_t size = 0;
    std::string word;
    if (Take("\"")) {
      while (rest_.at(size) != '"') size += rest_[size] == '\\' ? 2 : 1;
      if (!absl::CUnescape(rest_.substr(0, size++), &word)) Fail("an escape");
    } else {
      while (size < rest_.size() && (absl::ascii_isalnum(rest_[size]) ||
                                     absl::StrContains("_./-?", rest_[size]))) {
        word += rest_[size++];
      }
      if (size == 0) Fail("a word");
    }
    rest_.remove_prefix(size);
    return word;
  }

  std::string ReadNamesUntil(Text end, uint32_t number) {
    std::string fields;
    while (!Take(end)) fields += Bytes(number, ReadWord());
    return fields;
  }

  std::string ReadFields() {
    std::string fields;
    while (Take("@")) {
      const uint32_t number = std::stoi(ReadWord());
      if (Take("{")) {
        fields += Bytes(number, ReadFields());
        Expect("}");
      } else {
        fields += Sees("\"") ? Bytes(number, ReadWord())
                             : Int(number, std::stoll(ReadWord()));
      }
    }
    return fields;
  }

  void ReadType(Value& value) {
    const std::map<std::string, int> elements = {
        {"?", 0},     {"float", kFloat}, {"uint8", 2},    {"int32", 6},
        {"int64", 7}, {"bool", 9},       {"float16", 10}, {"double", 11}};
    value.element = elements.at(ReadWord());
    if (value.element == 0) return;
    Expect("[");
    for (value.dims.clear(); !Take("]");) value.dims += ReadWord() + " ";
    absl::StripTrailingAsciiWhitespace(&value.dims);
  }

  Value ReadValue() {
    Value value;
    value.name = ReadWord();
    if (Take(":")) ReadType(value);
    value.more = ReadFields();
    return value;
  }

  std::string ReadInfo(uint32_t number) {
    const Value value = ReadValue();
    const std::string type =
        value.element ? Bytes(2, TensorType(value.dims, value.element)) : "";
    return Bytes(number, Bytes(1, value.name) + type + value.more);
  }

  // The fields of a TensorProto. Floats are a list as long as their data.
  std::string ReadData(const Value& value) {
    if (Take("file")) return ExternalTensor(value.name, ReadWord());
    Expect("{");
    std::vector<float> numbers;
    while (!Take("}")) numbers.push_back(std::stof(ReadWord()));
    if (value.element == kFloat) return FloatTensor(value.name, numbers);
    std::string fields;
    for (const Text dim : absl::StrSplit(value.dims, ' ', absl::SkipEmpty())) {
      fields += Int(1, std::stoi(std::string(dim)));
    }
    std::string packed;
    for (const float number : numbers) {
      packed += Varint(static_cast<int64_t>(number));
    }
    return fields + Int(2, value.element) +
           Bytes(value.element == 7 ? 7 : 5, packed) + Bytes(8, value.name);
  }

  std::string ReadAttribute() {
    const std::string name = ReadWord();
    Expect("=");
    if (Sees("(")) return Subgraph(name, ReadGraph());
    if (Sees("\"")) return Attribute(name, 3, Bytes(4, ReadWord()));
    if (Take("[")) {
      std::string list;
      while (!Take("]")) list += Int(8, std::stoll(ReadWord()));
      return Attribute(name, 7, list);
    }
    if (Sees("-") || absl::ascii_isdigit(Next().at(0))) {
      return Attribute(name, 2, Int(3, std::stoll(ReadWord())));
    }
    Value value;
    if (!Sees("{")) ReadType(value);
    return Attribute(name, 4, Bytes(5, ReadData(value)));
  }

  std::string ReadNode() {
    const std::string name = Take("[") ? ReadNamesUntil("]", 3) : "";
    const std::string outputs = ReadNamesUntil("=", 2);
    std::string op = ReadWord();
    std::string more;
    if (Take("::")) {
      domains_.insert(op);
      more = Domain(op);
      op = ReadWord();
    }
    if (Take("<")) {
      while (!Take(">")) more += ReadAttribute();
    }
    Expect("(");
    const std::string inputs = ReadNamesUntil(")", 1);
    return inputs + outputs + name + Bytes(4, op) + more + ReadFields();
  }

  std::string ReadGraph() {
    std::string ends;
    Expect("(");
    while (!Take(")")) ends += ReadInfo(11);
    Expect("=> (");
    while (!Take(")")) ends += ReadInfo(12);
    Expect("{");
    ends += ReadFields();
    std::string body;
    while (!Take("}")) {
      if (Take("init ")) {
        const Value value = ReadValue();
        Expect("=");
        body += Bytes(5, ReadData(value) + value.more);
      } else {
        body += Take("info ") ? ReadInfo(13) : Bytes(1, ReadNode());
      }
    }
    return body + Bytes(2, "g") + ends;
  }

  std::string ReadFunction() {
    std::string fields = Bytes(1, ReadWord());
    Expect("(");
    fields += ReadNamesUntil(")", 4);
    Expect("=> (");
    fields += ReadNamesUntil(")", 5);
    Expect("{");
    fields += ReadFields();
    while (!Take("}")) {
      fields += Take("info ") ? ReadInfo(12) : Bytes(7, ReadNode());
    }
    return fields + Opset("", 18, 9) + Opset("local", 1, 9) +
           Bytes(10, "local");
  }

  Text rest_;
  std::set<std::string> domains_;
};

}  // namespace
}  // namespace namekeep::onnx_bytes

namespace namekeep {

std::string OnnxFrom(std::string_view notation) {
  return onnx_bytes::Notation(notation).ReadModel();
}

}  // namespace namekeep
