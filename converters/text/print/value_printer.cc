#include "namekeep/converters/text/print/value_printer.h"

#include "namekeep/converters/text/quoting.h"
#include "namekeep/converters/text/type_syntax.h"

namespace namekeep::text_format {

void ValuePrinter::Name(ValueId value) {
  const std::string_view name = names_.Of(value);
  Spelling& spelling = spellings_[value];
  if (spelling == kNotSeen) spelling = IsBareName(name) ? kBare : kQuoted;
  out_ += '%';
  if (spelling == kBare) {
    out_ += name;
  } else {
    AppendString(out_, name);
  }
}

void ValuePrinter::Definitions(absl::Span<const ValueId> values,
                               std::string_view separator) {
  for (const ValueId& value : values) {
    if (&value != values.data()) out_ += separator;
    if (!value.valid()) {
      out_ += '_';
      continue;
    }
    Name(value);
    if (const TypeId type = module_.type(value); type.valid()) {
      std::string& text = types_.Grow(type);
      if (text.empty()) text = " : " + PrintType(module_, type);
      out_ += text;
    }
  }
}

void ValuePrinter::Mentions(char opener, absl::Span<const ValueId> values,
                            char closer) {
  out_ += opener;
  for (const ValueId& value : values) {
    if (&value != values.data()) out_ += ", ";
    if (!value.valid()) {
      out_ += '_';
    } else if (is_defined_[value]) {
      Name(value);
    } else {
      out_ += "later(";
      Name(value);
      out_ += ')';
    }
  }
  out_ += closer;
}

void ValuePrinter::NoteDefined(absl::Span<const ValueId> values) {
  for (const ValueId value : values) {
    if (value.valid()) is_defined_[value] = true;
  }
}

}  // namespace namekeep::text_format
