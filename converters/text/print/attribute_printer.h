#ifndef NAMEKEEP_CONVERTERS_TEXT_PRINT_ATTRIBUTE_PRINTER_H_
#define NAMEKEEP_CONVERTERS_TEXT_PRINT_ATTRIBUTE_PRINTER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/text/print/value_printer.h"
#include "namekeep/converters/text/quoting.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

// Appends attributes to `out`.
class AttributePrinter {
 public:
  // All three must outlive the object.
  AttributePrinter(const Module& module, ValuePrinter& values, std::string& out)
      : module_(module), values_(values), out_(out) {}

  // In brackets; nothing if the node has none.
  void PrintAll(NodeId node);
  void Print(const AttributeValue& value);

  size_t elided_tensors() const { return elided_tensors_; }

 private:
  void Append(int64_t number) { absl::StrAppend(&out_, number); }
  void Append(double number) { AppendDouble(out_, number); }
  void Append(std::string_view text) { AppendString(out_, text); }
  void Append(TextAttribute literal) { AppendVerbatim(out_, literal.text); }
  void Append(OpaqueAttribute opaque);
  void Append(TensorId tensor);
  void Append(TypeId type);
  void Append(const std::vector<UseId>& uses);
  template <typename T>
  void Append(const std::vector<T>& items);

  const Module& module_;
  ValuePrinter& values_;
  std::string& out_;
  size_t elided_tensors_ = 0;
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PRINT_ATTRIBUTE_PRINTER_H_
