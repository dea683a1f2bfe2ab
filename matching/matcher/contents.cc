#include "namekeep/matching/matcher/contents.h"

#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>

#include "absl/base/casts.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/dialects/caffe2.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/source.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/matcher/fingerprint.h"

namespace namekeep::matching {
namespace {

uint64_t OfBytes(std::string_view bytes) {
  return Fingerprint().AddBytes(bytes).value();
}

void AddType(const Type& type, std::string_view spelling, Fingerprint& print) {
  print.Add(static_cast<uint64_t>(type.kind))
      .Add(static_cast<uint64_t>(type.element))
      .AddBytes(spelling);
  if (!type.shape.has_value()) return;
  print.Add(type.shape->size());
  for (const Dim& dim : *type.shape) {
    print.Add(dim.size.has_value() ? 0
              : dim.symbol.valid() ? 1
                                   : 2)
        .Add(static_cast<uint64_t>(dim.size.value_or(0)));
  }
}

// As Contents::Of gives it for the tensor of those numbers. Absent for another
// attribute.
template <typename Stored, typename Given>
std::optional<uint64_t> AsTensor(const AttributeValue& value,
                                 ElementType element) {
  const auto* one = std::get_if<Given>(&value);
  const auto* many = std::get_if<std::vector<Given>>(&value);
  if (one == nullptr && many == nullptr) return std::nullopt;
  std::string bytes;
  for (const Given number : one != nullptr ? absl::MakeConstSpan(one, 1)
                                           : absl::MakeConstSpan(*many)) {
    const auto stored = static_cast<Stored>(number);
    if (stored != number) return std::nullopt;
    bytes.append(reinterpret_cast<const char*>(&stored), sizeof(stored));
  }
  Fingerprint type;
  AddType(one != nullptr
              ? Type::Dense(element, {})
              : Type::Dense(element, {static_cast<int64_t>(many->size())}),
          "", type);
  return Fingerprint().Add(type.value()).Add(OfBytes(bytes)).value();
}

template <typename T>
struct IsList : std::false_type {};
template <typename T>
struct IsList<std::vector<T>> : std::true_type {};

template <typename T>
void AddItem(Contents& contents, const T& item, Fingerprint& print) {
  if constexpr (IsList<T>::value) {
    print.Add(item.size());
    for (const auto& each : item) AddItem(contents, each, print);
  } else if constexpr (std::is_arithmetic_v<T>) {
    print.Add(absl::bit_cast<uint64_t>(item));
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    print.AddBytes(item);
  } else if constexpr (std::is_same_v<T, OpaqueAttribute>) {
    print.AddBytes(item.bytes);
  } else if constexpr (std::is_same_v<T, TextAttribute>) {
    print.AddBytes(internal::RespelledClasses(contents.module(),
                                              contents.symbols(), item.text));
  } else if constexpr (!std::is_same_v<T, UseId>) {
    print.Add(contents.Of(item));
  }
}

}  // namespace

uint64_t Contents::Of(TypeId type) {
  if (!type.valid()) return 0;
  if (const uint64_t known = types_.GetOrDefault(type); known != 0) {
    return known;
  }
  Fingerprint print;
  for (TypeId part = type; part.valid(); part = module_.type_info(part).inner) {
    const Type& info = module_.type_info(part);
    AddType(info, internal::RespelledClasses(module_, symbols_, info.spelling),
            print);
  }
  return types_.Grow(type) = print.value();
}

uint64_t Contents::OfLasting(std::string_view bytes) {
  constexpr size_t kCheaperToHashAgain = 256;
  if (bytes.size() <= kCheaperToHashAgain) return OfBytes(bytes);
  const auto [entry, is_new] =
      by_address_.try_emplace({bytes.data(), bytes.size()});
  if (is_new) entry->second = OfBytes(bytes);
  return entry->second;
}

uint64_t Contents::BytesOf(TensorId tensor) {
  if (const uint64_t known = bytes_.GetOrDefault(tensor); known != 0) {
    return known;
  }
  Fingerprint print;
  std::string storage;
  if (const Tensor& parts = module_.tensor(tensor);
      parts.sparse_values.valid()) {
    print.Add(Of(parts.sparse_values)).Add(Of(parts.sparse_indices));
  } else if (const absl::StatusOr<std::string_view> bytes =
                 module_.TensorBytes(tensor, storage);
             bytes.ok()) {
    return bytes_.Grow(tensor) =
               storage.empty() ? OfLasting(*bytes) : OfBytes(*bytes);
  } else {
    print.Add(Details(Holder(tensor)));
    if (!absl::IsUnimplemented(bytes.status())) {
      if (unread_.empty()) why_unread_ = bytes.status().message();
      unread_.insert(tensor);
    }
  }
  return bytes_.Grow(tensor) = print.value();
}

uint64_t Contents::Of(TensorId tensor) {
  return tensor.valid() ? Fingerprint()
                              .Add(Of(module_.tensor(tensor).type))
                              .Add(BytesOf(tensor))
                              .value()
                        : 0;
}

uint64_t Contents::Of(NodeId node, AttributeId attribute) {
  if (dialects::IsDefault(module_, node, attribute)) return 0;
  const AttributeValue& value = module_.attribute_value(attribute);
  Fingerprint print;
  print.AddBytes(module_.attribute_name(attribute)).Add(value.index());
  if (const auto member = internal::MemberIn(module_, node, attribute)) {
    return print.AddBytes(symbols_.Of(Symbol::kMember, *member)).value();
  }
  std::visit([&](const auto& item) { AddItem(*this, item, print); }, value);
  return print.value();
}

uint64_t Contents::Of(NodeId node) {
  uint64_t attributes = 0;
  for (const AttributeId id : module_.attributes(node)) {
    attributes += Of(node, id);
  }
  return Fingerprint()
      .AddBytes(KindOf(node))
      .Add(attributes)
      .Add(module_.regions(node).size())
      .value();
}

uint64_t Contents::OfQuantization(TypeId type) {
  if (!type.valid() || !module_.type_info(type).quantization.has_value()) {
    return 0;
  }
  const Quantization& given = *module_.type_info(type).quantization;
  uint64_t& known = quantizations_.Grow(type);
  if (known != 0) return known;
  Fingerprint print;
  print.AddBytes(given.scale_bytes());
  AddItem(*this, given.zero_points, print);
  AddItem(*this, std::vector{given.axis, given.block_size}, print);
  AddItem(*this, std::vector{given.block_scales, given.block_zero_points},
          print);
  return known = print.value();
}

uint64_t Contents::Details(Holder holder) {
  Fingerprint print;
  if (holder.value().valid()) {
    print.Add(OfQuantization(module_.type(holder.value())));
  }
  const auto add = [&](std::string_view bytes) {
    if (!bytes.empty()) print.AddBytes(bytes);
  };
  if (holder.node().valid()) {
    add(dialects::WithoutDebugInfo(
        module_.note(holder.node(), NodeNote::kUnmodelled)));
  }
  if (holder.graph().valid()) {
    add(module_.unmodelled(holder.graph()));
  }
  if (const Source* source = module_.source()) {
    source->ForEachDetail(holder, add);
  }
  return print.value();
}

TensorId Contents::TensorOf(ValueId constant) const {
  const NodeId node = module_.producer(constant);
  if (!node.valid()) return module_.data(constant);
  if (!module_.operands(node).empty()) return {};
  const std::vector<TensorId> tensors =
      internal::AttributeTensors(module_, node);
  return tensors.size() == 1 ? tensors.front() : TensorId();
}

TypeId Contents::TypeOf(ValueId constant) const {
  const TensorId tensor = TensorOf(constant);
  return tensor.valid() ? module_.tensor(tensor).type : TypeId();
}

uint64_t Contents::DataOf(ValueId constant) {
  const TensorId tensor = TensorOf(constant);
  const NodeId node = module_.producer(constant);
  std::optional<uint64_t> data;
  if (tensor.valid()) {
    data = Of(tensor);
  } else if (module_.attributes(node).size() == 1) {
    const AttributeValue& value =
        module_.attribute_value(module_.attributes(node)[0]);
    data = AsTensor<int64_t, int64_t>(value, ElementType::kInt64);
    if (!data.has_value()) {
      data = AsTensor<float, double>(value, ElementType::kFloat32);
    }
  }
  return Fingerprint()
      .Add(data.has_value() ? *data : Of(node))
      .Add(Details(Holder(constant)))
      .value();
}

}  // namespace namekeep::matching
