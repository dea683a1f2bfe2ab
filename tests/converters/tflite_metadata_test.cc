// Metadata that counts tensors or operators by position stays true.

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/cut.h"
#include "namekeep/passes/interface.h"
#include "namekeep/passes/pass.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/tflite_cases.h"

namespace namekeep::tflite_metadata_test {
namespace {

using testing::HasSubstr;

constexpr const char* kPlan = "OfflineMemoryAllocation";
constexpr const char* kEdges = "model_control_dependencies";

CutPass Between(const char* input, const char* output) {
  CutOptions options;
  options.inputs = {input};
  options.outputs = {output};
  return CutPass(options);
}

InterfacePass Exposing(const char* name) {
  InterfaceOptions options;
  options.exposed = {name};
  return InterfacePass(options);
}

// What has become of the data of a model's only entry.
absl::StatusOr<std::string> After(Pass&& pass, const std::string& key,
                                  const std::string& data) {
  using namespace tflite_format;  // NOLINT(google-build-using-namespace)
  Module module = ValueOrDie(ReadTflite(DoublingsWith({{key, data}})));
  NK_RETURN_IF_ERROR(pass.Run(module).status());
  NK_ASSIGN_OR_RETURN(std::string written, WriteTflite(module));
  const Module again = ValueOrDie(ReadTflite(std::move(written)));
  const Layout& layout = TfliteSource::Of(again)->layout;
  const Table entry = layout.model().List<Table>(ModelTable::kMetadata)[0];
  return std::string(
      layout.BufferBytes(entry.Number<uint32_t>(MetadataTable::kBuffer)));
}

std::string Refusal(Pass&& pass, const std::string& key,
                    const std::string& data) {
  return std::string(After(std::move(pass), key, data).status().message());
}

TEST(TfliteMetadata, AnExposedTensorGivesUpItsSharedPlace) {
  EXPECT_EQ(
      ValueOrDie(After(Exposing("t1"), kPlan, MemoryPlan({0, 16, 0, 16, 0}))),
      MemoryPlan({0, -1, 0, 16, 0}));
}

TEST(TfliteMetadata, ThePlanFollowsTheTensorsThatACutKeeps) {
  EXPECT_EQ(ValueOrDie(After(Between("t1", "t3"), kPlan,
                             MemoryPlan({0, 16, 32, 48, 64}))),
            MemoryPlan({16, 32, 48}));
}

TEST(TfliteMetadata, ControlEdgesAreRenumberedOrDropped) {
  const std::string from_2_to_3 = "\1\1\1\4\6";
  EXPECT_EQ(ValueOrDie(After(Between("t1", "t4"), kEdges, from_2_to_3)),
            "\1\1\1\2\4");
  EXPECT_EQ(ValueOrDie(After(Between("t0", "t2"), kEdges, from_2_to_3)),
            std::string("\1\1\0", 3));
}

TEST(TfliteMetadata, WhatDoesNotFitTheModelIsNotGuessedAt) {
  EXPECT_THAT(Refusal(Exposing("t1"), kPlan, MemoryPlan({0, 16})),
              HasSubstr("is no plan for the model's tensors"));
  EXPECT_THAT(Refusal(Between("t1", "t4"), kEdges, "\1\1\1\4\x20"),
              HasSubstr("does not fit the model's operators"));
}

TEST(TfliteMetadata, ACompressionTableStaysWholeOrTheEditIsRefused) {
  const std::string key = "COMPRESSION_METADATA";
  EXPECT_EQ(ValueOrDie(After(Exposing("t1"), key, "\1\2")), "\1\2");
  EXPECT_THAT(Refusal(Between("t0", "t2"), key, "\1\2"),
              HasSubstr("would not stay true"));
}

TEST(TfliteMetadata, OfUnknownEntriesOnlyRemarksPass) {
  for (const char* remark : {"made with care", "1.5.0", "2024-01-31"}) {
    EXPECT_EQ(ValueOrDie(After(Exposing("t1"), "mine", remark)), remark);
  }
  for (const char* table : {"\3\1", "1,2", "[3]", R"({"op": 2})"}) {
    EXPECT_THAT(Refusal(Exposing("t1"), "mine", table),
                HasSubstr("may count tensors or operators"));
  }
}

}  // namespace
}  // namespace namekeep::tflite_metadata_test
