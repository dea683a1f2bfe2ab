#include "namekeep/matching/matcher/interface_pairs.h"

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {
namespace {

// Beyond this many, each is not compared with each.
constexpr size_t kMaxCompared = 1024;

// Converters add to a name, and replace its punctuation.
std::string Gist(std::string_view name) {
  absl::ConsumePrefix(&name, "serving_default_");
  absl::ConsumeSuffix(&name, ":0");
  std::string gist;
  for (const char c : name) {
    if (!absl::ascii_ispunct(static_cast<unsigned char>(c))) {
      gist += absl::ascii_tolower(static_cast<unsigned char>(c));
    }
  }
  return gist;
}

// What callers know each value by: its signature's names, and its own.
std::vector<std::set<std::string>> GistsOf(const Module& module,
                                           const std::vector<ValueId>& values) {
  absl::flat_hash_map<ValueId, std::set<std::string>> exposed;
  for (const SignatureId id : module.signatures()) {
    exposed[module.value(id)].insert(Gist(module.name(id)));
  }
  std::vector<std::set<std::string>> gists;
  for (const ValueId value : values) {
    gists.push_back(exposed[value]);
    gists.back().insert(Gist(module.name(value)));
    gists.back().erase("");
  }
  return gists;
}

class EndPairer {
 public:
  EndPairer(const Module& a, const Module& b, End end,
            absl::FunctionRef<Standing(ValueId, ValueId)> standing)
      : ours_(EndsOf(a, end)), theirs_(EndsOf(b, end)), standing_(standing) {}

  const std::vector<ValueId>& ours() const { return ours_; }
  const std::vector<ValueId>& theirs() const { return theirs_; }

  // Pairs the free ones that fit only each other.
  void PairUnique(absl::FunctionRef<bool(size_t, size_t)> fits) {
    if (ours_.size() > kMaxCompared || theirs_.size() > kMaxCompared) return;
    std::vector<std::pair<size_t, size_t>> found;
    std::vector<size_t> our_counts(ours_.size());
    std::vector<size_t> their_counts(theirs_.size());
    for (size_t i = 0; i < ours_.size(); ++i) {
      for (size_t j = 0; j < theirs_.size(); ++j) {
        if (!IsOpen(i, j) || !fits(i, j)) continue;
        if (our_counts[i]++ == 0) found.emplace_back(i, j);
        ++their_counts[j];
      }
    }
    for (const auto& [i, j] : found) {
      if (our_counts[i] == 1 && their_counts[j] == 1) Add(i, j);
    }
  }

  // Unless something shows that the order has changed.
  void PairInOrder(absl::FunctionRef<bool(size_t, size_t)> fits) {
    if (ours_.size() != theirs_.size()) return;
    for (size_t i = 0; i < ours_.size(); ++i) {
      const bool is_paired =
          pairs_.ArePartners(ours_[i], theirs_[i]) ||
          standing_(ours_[i], theirs_[i]) == Standing::kPartners;
      if (!is_paired && !(IsOpen(i, i) && fits(i, i))) return;
    }
    for (size_t i = 0; i < ours_.size(); ++i) Add(i, i);
  }

  void PairRest() {
    if (ours_.size() > kMaxCompared || theirs_.size() > kMaxCompared) return;
    std::set<size_t> left;
    std::set<size_t> right;
    for (size_t i = 0; i < ours_.size(); ++i) {
      for (size_t j = 0; j < theirs_.size(); ++j) {
        if (!IsOpen(i, j)) continue;
        left.insert(i);
        right.insert(j);
      }
    }
    const bool are_as_many = left.size() == right.size();
    for (const size_t i : left) {
      if (are_as_many) Add(i, right.extract(right.begin()).value());
      if (!are_as_many && right.count(i) > 0) Add(i, i);
    }
  }

  std::vector<std::pair<ValueId, ValueId>> Finish() && {
    return std::move(found_);
  }

 private:
  bool IsOpen(size_t i, size_t j) const {
    return pairs_.AreFree(ours_[i], theirs_[j]) &&
           standing_(ours_[i], theirs_[j]) == Standing::kFree;
  }
  void Add(size_t i, size_t j) {
    if (pairs_.Add(ours_[i], theirs_[j])) {
      found_.emplace_back(ours_[i], theirs_[j]);
    }
  }

  std::vector<ValueId> ours_;
  std::vector<ValueId> theirs_;
  absl::FunctionRef<Standing(ValueId, ValueId)> standing_;
  Pairs<ValueId> pairs_;
  std::vector<std::pair<ValueId, ValueId>> found_;
};

// As it is, with channels last, or with channels first.
std::optional<std::vector<int64_t>> OrderBetween(
    const std::vector<Dim>& ours, const std::vector<Dim>& theirs) {
  if (absl::c_equal(ours, theirs, SizesAgree)) return std::vector<int64_t>();
  if (ours.size() < 3) return std::nullopt;
  for (const size_t second : {size_t{2}, ours.size() - 1}) {
    std::vector<int64_t> order(ours.size());
    absl::c_iota(order, 0);
    std::rotate(order.begin() + 1,
                order.begin() + static_cast<ptrdiff_t>(second), order.end());
    if (absl::c_equal(order, theirs, [&](int64_t axis, const Dim& size) {
          return SizesAgree(ours[axis], size);
        })) {
      return order;
    }
  }
  return std::nullopt;
}

absl::flat_hash_set<std::string_view> DialectsOf(const Module& module) {
  absl::flat_hash_set<std::string_view> dialects;
  IdVector<KindId, bool> is_seen;
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node) || is_seen.GetOrDefault(module.kind_id(node))) {
      continue;
    }
    is_seen.Grow(module.kind_id(node)) = true;
    dialects.insert(module.dialect(node));
  }
  return dialects;
}

bool MayBecome(ElementType from, ElementType to) {
  return (from == ElementType::kFloat32 &&
          (to == ElementType::kInt8 || to == ElementType::kUint8 ||
           to == ElementType::kInt16 || to == ElementType::kFloat16)) ||
         (from == ElementType::kInt64 && to == ElementType::kInt32) ||
         from == ElementType::kUnknown || from == to;
}

}  // namespace

std::vector<ValueId> EndsOf(const Module& module, End end) {
  const GraphId main = module.main_graph();
  std::vector<ValueId> ends;
  absl::flat_hash_set<ValueId> seen;
  for (const ValueId value :
       end == End::kInput
           ? std::vector(module.inputs(main).begin(), module.inputs(main).end())
           : module.outputs(main)) {
    if (value.valid() && !module.data(value).valid() &&
        seen.insert(value).second) {
      ends.push_back(value);
    }
  }
  return ends;
}

std::optional<std::vector<int64_t>> OrderOfAxes(const Module& a, ValueId ours,
                                                const Module& b,
                                                ValueId theirs) {
  if (!a.type(ours).valid() || !b.type(theirs).valid()) {
    return std::vector<int64_t>();
  }
  const Type& left = a.type_info(a.type(ours));
  const Type& right = b.type_info(b.type(theirs));
  if (left.kind != right.kind || !(MayBecome(left.element, right.element) ||
                                   MayBecome(right.element, left.element))) {
    return std::nullopt;
  }
  if (!left.shape.has_value() || !right.shape.has_value()) {
    return std::vector<int64_t>();
  }
  return OrderBetween(*left.shape, *right.shape);
}

bool HasDialect(const Module& module, std::string_view dialect) {
  return DialectsOf(module).contains(dialect);
}

bool HaveNoDialectInCommon(const Module& a, const Module& b) {
  const absl::flat_hash_set<std::string_view> ours = DialectsOf(a);
  const absl::flat_hash_set<std::string_view> theirs = DialectsOf(b);
  return !ours.empty() && !theirs.empty() &&
         absl::c_none_of(ours, [&](std::string_view each) {
           return theirs.contains(each);
         });
}

std::vector<std::pair<ValueId, ValueId>> PairEnds(
    const Module& a, const Module& b, End end, Certainty certainty,
    absl::FunctionRef<Standing(ValueId, ValueId)> standing) {
  EndPairer pairer(a, b, end, standing);
  const std::vector<ValueId>& ours = pairer.ours();
  const std::vector<ValueId>& theirs = pairer.theirs();
  if (certainty == Certainty::kByName) {
    pairer.PairUnique([&](size_t i, size_t j) {
      return a.name_id(ours[i]).valid() && a.name(ours[i]) == b.name(theirs[j]);
    });
    return std::move(pairer).Finish();
  }
  if (certainty == Certainty::kByPlaceAlone) {
    pairer.PairRest();
    return std::move(pairer).Finish();
  }
  if (certainty != Certainty::kAcrossFormats) {
    const auto agree = [&](size_t i, size_t j) {
      return TypesAgree(a, a.type(ours[i]), b, b.type(theirs[j]));
    };
    if (certainty == Certainty::kByPosition) {
      pairer.PairUnique([&](size_t i, size_t j) {
        return agree(i, j) && a.name(ours[i]) == b.name(theirs[j]);
      });
      pairer.PairInOrder(agree);
    }
    pairer.PairUnique(agree);
    return std::move(pairer).Finish();
  }
  const auto look_alike = [&](size_t i, size_t j) {
    return OrderOfAxes(a, ours[i], b, theirs[j]).has_value();
  };
  const std::vector<std::set<std::string>> our_gists = GistsOf(a, ours);
  const std::vector<std::set<std::string>> their_gists = GistsOf(b, theirs);
  pairer.PairUnique([&](size_t i, size_t j) {
    return look_alike(i, j) &&
           std::any_of(our_gists[i].begin(), our_gists[i].end(),
                       [&](const std::string& gist) {
                         return their_gists[j].count(gist) > 0;
                       });
  });
  pairer.PairUnique(look_alike);
  pairer.PairUnique([&](size_t i, size_t j) {
    return look_alike(i, j) &&
           ElementOf(a, a.type(ours[i])) == ElementOf(b, b.type(theirs[j]));
  });
  return std::move(pairer).Finish();
}

}  // namespace namekeep::matching
