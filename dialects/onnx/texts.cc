// Operators that part and count words.

#include <algorithm>

#include "namekeep/dialects/onnx/rows.h"

namespace namekeep::dialects {
namespace {

void SplitsStrings(NodeFacts& op) {
  op.Give(op.ShapeOf(0).Then({Size()}));
  op.Give(op.ShapeOf(0), 1);
}

// It drops or counts the words of each row.
void ChangesLastAxis(NodeFacts& op) {
  op.Mixes(op.ShapeOf(0).FromEnd(1));
  op.Give(op.ShapeOf(0).WithoutLast(1).Then({Size()}));
}

void CountsTerms(NodeFacts& op) {
  ChangesLastAxis(op);
  const Integers places = op.Ints("ngram_indexes");
  if (places.empty()) return;
  const Size last = *std::max_element(places.begin(), places.end());
  op.Give(op.ShapeOf(0).WithoutLast(1).Then({last + 1}));
}

}  // namespace

void AddOnnxTexts(Table& table) {
  table.Add("StringNormalizer", ChangesLastAxis)
      .Default("case_change_action", "NONE")
      .Default("is_case_sensitive", 0);
  table.Add("StringSplit", SplitsStrings)
      .Gives(LikeFirstThen<ElementType::kInt64>);
  table.Add("TfIdfVectorizer", CountsTerms).Gives(kFloats);
}

}  // namespace namekeep::dialects
