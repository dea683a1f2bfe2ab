#include "namekeep/tests/support/name_cases.h"

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::name_cases_test {

namespace {

std::string Faults(const Module& module, bool with_repairable = true) {
  const NameCheck check(module);
  std::vector<std::string> faults;
  for (size_t i = 0; i < check.fault_count(); ++i) {
    if (with_repairable || !check.is_repairable(i)) {
      faults.push_back(
          absl::StrCat(SeverityName(check.severity(i)), ":", check.code(i)));
    }
  }
  return absl::StrJoin(faults, " ");
}

class NameCaseTest : public testing::TestWithParam<NameCase> {
 protected:
  static const std::string& Fixed() {
    return GetParam().fixed.empty() ? GetParam().model : GetParam().fixed;
  }

  Module module_ = ValueOrDie(ReadOnnx(GetParam().model));
};

TEST_P(NameCaseTest, CheckFindsExactlyItsFaults) {
  EXPECT_EQ(Faults(module_), GetParam().faults);
}

TEST_P(NameCaseTest, FixWritesExactlyTheExpectedBytes) {
  NameFixOptions options;
  if (GetParam().is_doubtful()) {
    EXPECT_TRUE(IsRefusalToGuess(NameFixPass().Run(module_).status()));
    EXPECT_EQ(ValueOrDie(WriteOnnx(module_)), GetParam().model);
    options.bind_in_order = true;
  }
  const PassResult result = ValueOrDie(NameFixPass(options).Run(module_));
  EXPECT_THAT(Verify(module_), IsOk());
  EXPECT_EQ(ValueOrDie(WriteOnnx(module_)), Fixed());
  EXPECT_EQ(result.changed, !GetParam().fixed.empty());
  EXPECT_EQ(Codes(result.diagnostics, Severity::kWarning), GetParam().warnings);
}

TEST_P(NameCaseTest, OnlyUnrepairableFaultsRemain) {
  EXPECT_EQ(Faults(ValueOrDie(ReadOnnx(Fixed()))) +
                (GetParam().is_doubtful() ? GetParam().faults : ""),
            Faults(module_, /*with_repairable=*/false));
}

TEST_P(NameCaseTest, SecondFixChangesNothing) {
  Module fixed = ValueOrDie(ReadOnnx(Fixed()));
  EXPECT_FALSE(ValueOrDie(NameFixPass().Run(fixed)).changed);
}

// Any mention that the reader missed would keep its old name, and go stale.
TEST_P(NameCaseTest, RenamingEveryValueAndBackRestoresTheBytes) {
  Module fixed = ValueOrDie(ReadOnnx(Fixed()));
  const std::string faults = Faults(fixed);
  for (const ValueId value : fixed.value_ids()) {
    if (!fixed.is_erased(value)) {
      fixed.SetName(value,
                    absl::StrCat(std::string(200, 'p'), fixed.name(value)));
    }
  }
  Module renamed = ValueOrDie(ReadOnnx(ValueOrDie(WriteOnnx(fixed))));
  EXPECT_EQ(Faults(renamed), faults);
  for (const ValueId value : renamed.value_ids()) {
    if (!renamed.is_erased(value)) {
      renamed.SetName(value, renamed.name(value).substr(200));
    }
  }
  EXPECT_EQ(ValueOrDie(WriteOnnx(renamed)), Fixed());
}

INSTANTIATE_TEST_SUITE_P(All, NameCaseTest, testing::ValuesIn(NameCases()),
                         [](const auto& each) { return each.param.title; });

}  // namespace
}  // namespace namekeep::name_cases_test
