#include "namekeep/converters/names/remap.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/testing/status_matchers.h"

namespace namekeep::remap_test {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using Text = std::string_view;

StoredMap Written(Text text) { return ValueOrDie(ParseNameMap(text)).map; }

// Entries are as in a table with a kind column.
StoredMap Recorded(Text entries, std::vector<std::string> values = {},
                   std::vector<std::string> nodes = {}) {
  StoredMap map = Written(absl::StrCat("kind,old,new\n", entries));
  map.origin.emplace().unchanged_values = std::move(values);
  map.origin->unchanged_nodes = std::move(nodes);
  return map;
}

// In `pattern`, $A and $B stand for two names that swap. All else must stay.
void ExpectSwap(Text format, Text pattern) {
  const auto file = [&](Text a, Text b) {
    return absl::StrReplaceAll(pattern, {{"$A", a}, {"$B", b}});
  };
  const RemapResult result =
      ValueOrDie(Remap(file("in:0", "a b"), Written("in:0,a b\na b,in:0\n")));
  EXPECT_EQ(result.bytes, file("a b", "in:0"));
  EXPECT_EQ(result.format, format) << pattern;
}

TEST(Remap, TensorRtCaches) {
  ExpectSwap("tensorrt",
             "TRT-8601-EntropyCalibration2\n$A: 3c010a14\n(Unnamed Layer* 4) "
             "[Shuffle]_output: 0\n$B: 3d895e44\n");
  ExpectSwap("tensorrt",
             "\uFEFFTRT-100300-MinMaxCalibration \r\n\r\n$A: 3c010a14\r\n$B: "
             "3d895e44");
  ExpectSwap("tensorrt", "1\n$A: 3c010a14\n$B: 3d895e44\n");
  ExpectSwap("tensorrt", "$A: 3c010a14\n$B: 3d895e44\n");
  EXPECT_THAT(Remap("TRT-8601-EntropyCalibration2\na: 1\nb\n", Written("a,x")),
              FailsWith("line 3: \"b\" is not `NAME: SCALE`"));
}

TEST(Remap, AimetEncodingsOfEveryVersion) {
  ExpectSwap(
      "aimet",
      R"({"activation_encodings": {"$A": [{"dtype": "a b", "scale": 1.10e-05}]},
      "param_encodings": {"$B": [{"in:0": -0.0}]}, "excluded_layers": ["in:0"], "version": "0.6.1"})");
  ExpectSwap(
      "aimet",
      R"({"version": "1.0.0", "activation_encodings": [{"bw": 8, "name": "$A", "scale": [1e-3]}],
      "param_encodings": [{"name": "$B"}], "quantizer_args": {"name": "in:0"}})");
  ExpectSwap(
      "aimet",
      R"({"version": "2.1.0", "encodings": [{"name": "$A", "y_scale": {"name": "a b"}}, {"name": "$B"}]})");
  EXPECT_EQ(
      ValueOrDie(
          Remap(
              R"({"param_encodings": [{"name": "a"}], "excluded_layers": ["a"]})",
              Recorded("value,a,v\nnode,a,n")))
          .bytes,
      R"({"param_encodings": [{"name": "v"}], "excluded_layers": ["n"]})");
}

TEST(Remap, OnnxRuntimeCalibrationTables) {
  ExpectSwap(
      "onnxruntime",
      R"({"CLS": "TensorsData", "data": {"$A": {"lowest": {"data": [-Infinity], "dtype": "a b"}},
      "$B": {"highest": {"data": [NaN]}}}, "calibration_method": {"CLS": "CalibrationMethod"}})");
  ExpectSwap("onnxruntime",
             R"({"$A": [-1.50, 2], "data": [0, 1], "$B": [0, 1E+2]})");
  ExpectSwap("onnxruntime", "$A 2.5\n$B 1e-05\n");
  EXPECT_EQ(
      ValueOrDie(
          Remap(R"({"CLS": "TensorsData", "data": {"data": {"data": 1}}})",
                Written("data,x")))
          .bytes,
      R"({"CLS": "TensorsData", "data": {"x": {"data": 1}}})");
}

TEST(Remap, PlainLists) {
  ExpectSwap("list", "$A\n$B\n$A");
  ExpectSwap("list", "# a b\r\n  $A \r\n\r\n$B\r\n");
  ExpectSwap("list", "\"$A\",\n$B,,\n$A, $B\n");
  ExpectSwap("list", "[\"$A\",\n  \"$B\"]");
  ExpectSwap("list", "- $A  # Slow.\n- '$B',\n$A, gone, $B\n");
  EXPECT_EQ(ValueOrDie(Remap("a,gone\n", Recorded("value,a,x"))).bytes,
            "x,gone\n");
  // The line may be one name, of which the map says nothing.
  EXPECT_EQ(ValueOrDie(Remap("a;b\na\n", Written("a,x"))).bytes, "a;b\nx\n");
}

TEST(Remap, KeepsTheEncodingAndSpellsNewNamesAsTheFileNeeds) {
  const StoredMap map = Written(R"({"a": "é,\"", "b": "two\nlines"})");
  EXPECT_EQ(ValueOrDie(Remap(Text("\xFF\xFE\x61\0\n\0", 6), map)).bytes,
            Text("\xFF\xFE\xE9\0,\0\"\0\n\0", 10));
  EXPECT_EQ(ValueOrDie(Remap(R"(["\u0061", "b", "\/"])", map)).bytes,
            R"(["\u00E9,\"", "two\nlines", "\/"])");
  EXPECT_EQ(ValueOrDie(Remap("a,\n", map)).bytes, "\"é,\"\"\",\n");
  EXPECT_THAT(Remap("a\nb\n", map), FailsWith("line 2: this file cannot hold"));
}

TEST(Remap, ListsWhatItCannotPlaceButNotWhatNeedsNoChange) {
  const RemapResult result = ValueOrDie(
      Remap("a\nkept\nghost\ntwice\n",
            Recorded("value,a,x\nvalue,twice,twice_1", {"kept", "twice"})));
  EXPECT_EQ(result.bytes, "x\nkept\nghost\ntwice\n");
  EXPECT_EQ(result.unchanged, 1U);
  EXPECT_THAT(
      result.diagnostics,
      ElementsAre(Field(&Diagnostic::message,
                        HasSubstr("line 3: \"ghost\" is not in the map")),
                  Field(&Diagnostic::message,
                        HasSubstr("line 4: \"twice\" had several holders"))));
}

TEST(Remap, TheModelsNameHidesAFunctions) {
  StoredMap map = Recorded("value,x,image\nvalue,y,inner\nvalue,z,own", {"y"});
  map.renames[1].in_function = map.renames[2].in_function = true;
  EXPECT_EQ(ValueOrDie(Remap("x\ny\nz\n", map)).bytes, "image\ny\nown\n");
}

TEST(Remap, TellsAListOfNodesFromOneOfValues) {
  const StoredMap map = Recorded("value,conv,v0\nnode,conv,n0\nnode,relu,n1");
  EXPECT_EQ(ValueOrDie(Remap("conv\nrelu\n", map)).bytes, "n0\nn1\n");
  EXPECT_THAT(Remap("conv\n", map),
              FailsWith("‹option kind = value› or ‹option kind = node›"));
  RemapOptions options;
  options.kind = HolderKind::kValue;
  EXPECT_EQ(ValueOrDie(Remap("conv\n", map, options)).bytes, "v0\n");

  const RemapResult assumed =
      ValueOrDie(Remap("conv\n", Recorded("node,conv,n0", {"conv"})));
  EXPECT_EQ(assumed.bytes, "n0\n");
  EXPECT_THAT(assumed.diagnostics,
              ElementsAre(Field(&Diagnostic::code, "assumed-kind")));
}

TEST(Remap, FollowsTheMapBackwards) {
  RemapOptions options;
  options.reverse = true;
  EXPECT_EQ(ValueOrDie(Remap("x\n", Recorded("value,a,x"), options)).bytes,
            "a\n");
  EXPECT_THAT(Remap("x\n", Recorded("value,a,x")),
              FailsWith("‹option reverse›"));
}

TEST(Remap, RefusesWhatWouldLoseAnEntryOrIsNotItsToChange) {
  EXPECT_THAT(Remap("{\"a\": [0, 1],\n\"x\": [0, 2]}", Written("a,x")),
              FailsWith(R"(line 2: the entries "a" (line 1) and "x")"));
  EXPECT_THAT(Remap("p\nq\n", Recorded("value,a,x", {"b"})),
              FailsWith("another model"));
  EXPECT_THAT(Remap(R"({"nodes": ["a"]})", Written("a,x")),
              FailsWith("neither"));
  EXPECT_THAT(Remap(R"({"a": [0, 1)", Written("a,x")),
              FailsWith("the end of the file"));
  EXPECT_THAT(Remap(Text("\x0c\0\0\0", 4), Written("a,x")),
              FailsWith("has a NUL"));
}

}  // namespace
}  // namespace namekeep::remap_test
