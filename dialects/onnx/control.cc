// Operators with regions, and those on sequences and optional values.

#include "namekeep/dialects/rules/control.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/dialects/onnx/rows.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {
namespace {

using Members = std::vector<Sizes>;

InferredType ScalarOf(ElementType element) {
  InferredType type;
  type.element = element;
  type.shape.emplace();
  return type;
}

// With a further axis, for the steps of a loop.
InferredType Stacked(NodeFacts& op, const InferredType& each, int64_t axis,
                     Size count) {
  if (!each.shape.has_value()) return WithShape(each, std::nullopt);
  return WithShape(
      each,
      each.shape->Spliced(op.Axis(axis, each.shape->size() + 1), 0, {count}));
}

bool IsTrue(const Module& module, const InferredType& condition) {
  const Elements elements = condition.elements != nullptr
                                ? *condition.elements
                                : ElementsIn(module, condition.data);
  return elements.size() == 1 && elements[0].whole == 1;
}

void Loops(NodeFacts& op) {
  const GraphId body = RegionOf(op, "body");
  Types start = OperandsFrom(op, 1);
  if (start.empty()) return op.GiveUp();
  if (!op.HasOperand(1)) {
    start[0] = ScalarOf(ElementType::kBool);
    start[0].elements = std::make_shared<const Elements>(1, Element{1, {}});
  }
  // onnxruntime gives the first two the rank that the body states.
  const auto inputs =
      body.valid() ? op.module().inputs(body) : absl::Span<const ValueId>();
  const auto shaped = [&](InferredType type, size_t input) {
    const TypeId stated =
        input < inputs.size() ? op.module().type(inputs[input]) : TypeId();
    const std::optional<Sizes> shape = op.host().FromType(stated).shape;
    if (shape.has_value()) type.shape = Sizes::Repeated(shape->size(), 1);
    return type;
  };
  Types last;
  const Types state = Settle(op, start, [&](Types given) {
    given[0] = shaped(given[0], 1);
    given.insert(given.begin(), shaped(ScalarOf(ElementType::kInt64), 0));
    return last = op.host().Run(body, given, /*is_reached=*/true);
  });
  Steer(op, op.In(0));
  Steer(op, state[0]);
  const bool never_stops = !last.empty() && IsTrue(op.module(), last[0]) &&
                           IsTrue(op.module(), start[0]);
  const Size count =
      op.HasOperand(0) && never_stops ? Max(op.Scalar(0), 0) : Size();
  Types results(state.begin() + 1, state.end());
  for (size_t i = state.size(); i < last.size(); ++i) {
    results.push_back(Stacked(op, last[i], 0, count));
  }
  GiveAll(op, results);
}

// In opset 8 every tensor had a first axis for the batch.
void Scans(NodeFacts& op) {
  const bool has_batch = op.opset() == 8;
  Types given = OperandsFrom(op, has_batch ? 1 : 0);
  const auto scanned = static_cast<size_t>(op.Int("num_scan_inputs"));
  if (scanned == 0 || scanned > given.size()) return op.GiveUp();
  const size_t carried = given.size() - scanned;
  const auto axis_of = [&](std::string_view attribute, size_t index) {
    const Integers axes = op.Has(attribute) ? op.Ints(attribute) : Integers();
    return index < axes.size() ? axes[index] : 0;
  };
  const auto take_axis = [&](InferredType& type, int64_t from) {
    const std::optional<Sizes> shape = type.shape;
    type = WithShape(type, std::nullopt);
    if (!shape.has_value()) return Size();
    const size_t axis = op.Axis(from, shape->size());
    type.shape = shape->Spliced(axis, 1, {});
    op.Mixes((*shape)[axis]);
    return (*shape)[axis];
  };
  Size batch;
  Size count;
  for (size_t i = 0; i < given.size(); ++i) {
    if (has_batch) batch = take_axis(given[i], 0);
    if (i < carried) continue;
    count = op.Same(
        count, take_axis(given[i], axis_of("scan_input_axes", i - carried)), i,
        "lengths");
  }
  const GraphId body = RegionOf(op, "body");
  Types last;
  Types results = Settle(
      op, Types(given.begin(), given.begin() + carried), [&](Types state) {
        state.insert(state.end(), given.begin() + carried, given.end());
        return last = op.host().Run(body, state, /*is_reached=*/true);
      });
  for (size_t i = carried; i < last.size(); ++i) {
    results.push_back(
        Stacked(op, last[i], axis_of("scan_output_axes", i - carried), count));
  }
  for (InferredType& result : results) {
    if (has_batch) result = Stacked(op, result, 0, batch);
  }
  GiveAll(op, results);
}

InferredType MemberOf(InferredType type) {
  type.in_sequence = false;
  type.members = nullptr;
  return type;
}

void GiveSequence(NodeFacts& op, std::optional<Sizes> each) {
  op.Out(0).in_sequence = true;
  op.Out(0).shape = std::move(each);
}

void GiveMembers(NodeFacts& op, Members members) {
  std::optional<Sizes> each;
  for (size_t i = 0; i < members.size(); ++i) {
    each = i == 0 ? members[0] : EitherShape(each, members[i]);
  }
  GiveSequence(op, std::move(each));
  if (members.size() > kMaxComputedElements) return;
  op.Out(0).members = std::make_shared<const Members>(std::move(members));
}

// The place that the operand gives among `count`; absent if it is not known.
std::optional<size_t> PlaceIn(NodeFacts& op, size_t operand, size_t count,
                              int64_t otherwise) {
  const Size given = op.HasOperand(operand) ? op.Scalar(operand) : otherwise;
  if (!given.is_number()) return std::nullopt;
  const int64_t place = *given.number();
  return place < 0 ? op.Axis(place, count) : static_cast<size_t>(place);
}

void MapsSequence(NodeFacts& op) {
  Types inputs = OperandsFrom(op, 0);
  for (InferredType& input : inputs) input = MemberOf(input);
  Types results = op.host().Run(RegionOf(op, "body"), inputs, true);
  for (InferredType& result : results) {
    // What has no text may differ from one member to the next.
    Sizes shape;
    for (const Size size : result.shape.value_or(Sizes())) {
      shape.Add(IsFrom(size, kFromUnnamed) ? Size() : size);
    }
    result =
        WithShape(result, result.shape ? std::optional(shape) : std::nullopt);
    result.in_sequence = true;
  }
  GiveAll(op, results);
}

void StartsSequence(NodeFacts& op) { GiveMembers(op, {}); }

void MakesSequence(NodeFacts& op) {
  Members members;
  members.reserve(op.operand_count());
  for (size_t i = 0; i < op.operand_count(); ++i) {
    members.push_back(op.ShapeOf(i));
  }
  GiveMembers(op, std::move(members));
}

void InsertsMember(NodeFacts& op) {
  const auto& old = op.In(0).members;
  const size_t count = old != nullptr ? old->size() : 0;
  const std::optional<size_t> place =
      old != nullptr ? PlaceIn(op, 2, count, static_cast<int64_t>(count))
                     : std::nullopt;
  if (place.value_or(SIZE_MAX) > count || !op.HasRank(1)) {
    return GiveSequence(op, old != nullptr && count == 0
                                ? op.In(1).shape
                                : EitherShape(op.In(0).shape, op.In(1).shape));
  }
  Members members = *old;
  members.insert(members.begin() + static_cast<ptrdiff_t>(*place),
                 op.ShapeOf(1));
  GiveMembers(op, std::move(members));
}

// Absent unless the sequence's members are known, and the one that is meant.
std::optional<size_t> KnownMember(NodeFacts& op) {
  const auto& members = op.In(0).members;
  if (members == nullptr || members->empty()) return std::nullopt;
  const std::optional<size_t> place = PlaceIn(op, 1, members->size(), -1);
  return place.value_or(SIZE_MAX) < members->size() ? place : std::nullopt;
}

void ErasesMember(NodeFacts& op) {
  const std::optional<size_t> place = KnownMember(op);
  if (!place.has_value()) return GiveSequence(op, op.In(0).shape);
  Members members = *op.In(0).members;
  members.erase(members.begin() + static_cast<ptrdiff_t>(*place));
  GiveMembers(op, std::move(members));
}

void TakesMember(NodeFacts& op) {
  const std::optional<size_t> place = KnownMember(op);
  op.Out(0) = MemberOf(op.In(0));
  if (place.has_value()) op.Give((*op.In(0).members)[*place]);
}

Size MemberCount(NodeFacts& op) {
  const auto& members = op.In(0).members;
  return members != nullptr ? static_cast<int64_t>(members->size()) : Size();
}

void CountsMembers(NodeFacts& op) {
  op.Give({});
  op.Generate(
      [&](const Index& /*index*/) { return Element{MemberCount(op), {}}; });
}

void JoinsMembers(NodeFacts& op) {
  const Sizes& each = op.ShapeOf(0);
  if (op.Flag("new_axis")) {
    return op.Give(each.Spliced(op.Axis(op.Int("axis"), each.size() + 1), 0,
                                {MemberCount(op)}));
  }
  const size_t axis = op.Axis(op.Int("axis"), each.size());
  Size total;
  if (op.In(0).members != nullptr) {
    total = 0;
    for (const Sizes& member : *op.In(0).members) total = total + member[axis];
  }
  op.Mixes(each[axis]);
  op.Give(each.With(axis, total));
}

void SplitsIntoSequence(NodeFacts& op) {
  op.Out(0).in_sequence = true;
  const Sizes& from = op.ShapeOf(0);
  const size_t axis = op.Axis(op.Int("axis"), from.size());
  const bool drops_axis = !op.HasOperand(1) && op.Int("keepdims") == 0;
  const auto member = [&](Size length) {
    return drops_axis ? from.Spliced(axis, 1, {}) : from.With(axis, length);
  };
  op.Mixes(from[axis]);
  Sizes lengths;
  if (op.HasOperand(1) && op.RankOf(1) > 0) {
    lengths = op.List(1);
    const Size total = std::accumulate(lengths.begin(), lengths.end(), Size(0));
    if (!op.MayEqual(total, from[axis])) {
      op.FailOnBoth(1, "differ in their lengths");
    }
  } else {
    // Runtimes differ on whether the axis then stays.
    if (op.HasOperand(1) && op.Int("keepdims") == 0) op.GiveUp();
    const Size each = op.HasOperand(1) ? op.Scalar(1) : 1;
    const int64_t count = CeilDiv(from[axis], each).number().value_or(kMaxSize);
    if (count > static_cast<int64_t>(kMaxComputedElements)) {
      return GiveSequence(
          op,
          member(ExactQuotient(from[axis], each).is_unknown() ? Size() : each));
    }
    for (int64_t i = 0; i < count; ++i) {
      lengths.Add(Min(each, from[axis] - each * i));
    }
  }
  Members members;
  members.reserve(lengths.size());
  for (const Size length : lengths) members.push_back(member(length));
  GiveMembers(op, std::move(members));
}

ElementType OfEmptySequence(NodeFacts& op, size_t /*result*/) {
  return ElementIn(op, "dtype", ElementType::kFloat32);
}

void WrapsOptional(NodeFacts& op) {
  const auto* type = std::get_if<TypeId>(op.Find("type"));
  op.Out(0) = op.HasOperand(0) || type == nullptr ? op.In(0)
                                                  : op.host().FromType(*type);
  op.Out(0).in_optional = true;
  if (op.Out(0).as_stated.valid()) op.Out(0) = InferredType();
}

void UnwrapsOptional(NodeFacts& op) {
  if (op.In(0).as_stated.valid()) return;
  op.Out(0) = op.In(0);
  op.Out(0).in_optional = false;
}

void GivesScalar(NodeFacts& op) { op.Give({}); }

}  // namespace

void AddOnnxControl(Table& table) {
  table.Add("If", Branches).Gives(nullptr).Is(kBranches).Reads({"condition"});
  table.Add("Loop", Loops).Gives(nullptr).Reads({"trip_count", "condition"});
  table.Add("Scan", Scans).Gives(nullptr);
  table.Add("SequenceMap", MapsSequence).Gives(nullptr);

  table.Add("SequenceEmpty", StartsSequence).Gives(OfEmptySequence);
  table.Add("SequenceConstruct", MakesSequence);
  table.Add("SequenceInsert", InsertsMember);
  table.Add("SequenceErase", ErasesMember);
  table.Add("SequenceAt", TakesMember);
  table.Add("SequenceLength", CountsMembers)
      .Gives(kIndices)
      .Is(Role::kShapeQuery);
  table.Add("ConcatFromSequence", JoinsMembers).Default("new_axis", 0);
  table.Add("SplitToSequence", SplitsIntoSequence)
      .Default("axis", 0)
      .Default("keepdims", 1);
  table.Add("Optional", WrapsOptional);
  table.Add("OptionalGetElement", UnwrapsOptional);
  table.Add("OptionalHasElement", GivesScalar).Gives(kBooleans);
}

}  // namespace namekeep::dialects
