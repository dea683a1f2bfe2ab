#include "namekeep/passes/legalize.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/pass.h"
#include "namekeep/support/text/utf8.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "re2/re2.h"

namespace namekeep::legalize_test {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using Names = std::vector<std::string>;

NameProfile Profile(std::string_view name, size_t max_bytes = SIZE_MAX) {
  NameProfile profile =
      name.empty() ? NameProfile() : ValueOrDie(BuiltinProfile(name));
  profile.max_bytes = std::min(profile.max_bytes, max_bytes);
  return profile;
}

absl::StatusOr<PassResult> Legalize(Module& module,
                                    const NameProfile& profile) {
  LegalizeOptions options;
  options.profile = profile;
  return LegalizePass(options).Run(module);
}

Names Legalized(const NameProfile& profile, const Names& names) {
  Module module = ChainWithValueNames(names);
  ValueOrDie(Legalize(module, profile));
  return ValueNames(module);
}

TEST(Legalize, LegalNamesKeepTheirSpellingAndOthersStayApart) {
  EXPECT_THAT(Legalized(Profile("c"), {"input.1", "input_1", "input:1",
                                       "input.1.1", "input.1"}),
              ElementsAre("input_1_2", "input_1", "input_1_3", "input_1_1",
                          "input_1_2"));
}

TEST(Legalize, C) {
  EXPECT_THAT(Legalized(Profile("c"),
                        {"/conv1/Conv", "17", "int", "class", "class_", "a__b",
                         "_Big", "__x", "_small", "onnx::Add_3", "张量"}),
              ElementsAre("conv1_Conv", "v17", "int_", "class_1", "class_",
                          "a_b", "Big", "_x", "_small", "onnx_Add_3", "v"));
}

TEST(Legalize, PythonKeepsLettersThatItDoesNotNormalise) {
  EXPECT_THAT(Legalized(Profile("python"), {"lambda", "match", "__x__", "张量é",
                                            "a\uFB01b", "1st"}),
              ElementsAre("lambda_", "match", "__x__", "张量é", "a_b", "v1st"));
}

TEST(Legalize, TorchScript) {
  const Names legal = {"a.b", "a.1.2", "self.0.weight", "17", "1.2", "lambda"};
  EXPECT_THAT(Legalized(Profile("torchscript"), legal),
              ElementsAreArray(legal));
  EXPECT_THAT(Legalized(Profile("torchscript"),
                        {"a/b", "1a", "a.1a", "0.weight", "in.1", "a..b.",
                         "x.1", "x.1.", "NoneType"}),
              ElementsAre("a_b", "v1a", "a.v1a", "v0.weight", "in_.1", "a.b",
                          "x.1", "x.1.1", "NoneType_"));
}

TEST(Legalize, Ncnn) {
  const Names names = Legalized(
      Profile("ncnn"), {"/a/b:0", "a b=c", "\xFF", std::string(255, 'x'),
                        std::string(256, 'y')});
  EXPECT_THAT(names,
              ElementsAre("/a/b:0", "a_b_c", "\xFF", std::string(255, 'x'),
                          std::string(85, 'y') + "_" + std::string(169, 'y')));
}

TEST(Legalize, FollowsAProfileOfTheUsersOwn) {
  NameProfile profile = Profile("c");
  profile.forbidden.push_back({'A', 'Z'});
  profile.keywords.emplace_back("main");
  profile.reserved_prefixes.emplace_back("gl_");
  EXPECT_THAT(Legalized(profile, {"main", "gl_x", "aBc", "fine"}),
              ElementsAre("main_", "l_x", "a_c", "fine"));
}

TEST(Legalize, RefusesWhenTheNamesRunOut) {
  Names names;
  for (int i = 0; i < 60; ++i) names.push_back(absl::StrCat("name", i));
  Module module = ChainWithValueNames(names);
  EXPECT_THAT(Legalize(module, Profile("c", 1)),
              FailsWith("no legal name of at most 1 byte"));
  EXPECT_EQ(ValueNames(module), names);
}

TEST(Legalize, TheInterfacePicksFirstAndItsChangeIsAWarning) {
  Module module = ChainWithValueNames({"a.b", "a/b"});
  module.AddOutput(module.main_graph(), FindValue(module, "a/b"));
  const PassResult result = ValueOrDie(Legalize(module, Profile("c")));
  EXPECT_THAT(ValueNames(module), ElementsAre("a_b_1", "a_b"));
  EXPECT_EQ(Codes(result.diagnostics, Severity::kWarning), "interface-renamed");
}

TEST(Legalize, CheckFindsWhatItChangesAndWarnsOfPinnedNames) {
  Module module = ChainWithValueNames({"pinned.1", "a.b", "twice", "twice"});
  module.SetPinned(FindValue(module, "pinned.1"), true);
  module.AddDim(module.main_graph(), "n+1");
  {
    NameCheck check(module, Profile("c"));
    Names messages;
    for (size_t i = 0; i < check.fault_count(); ++i) {
      EXPECT_EQ(check.Describe(i).severity, check.severity(i));
      messages.push_back(check.Describe(i).message);
    }
    EXPECT_EQ(check.error_count(), 3U);
    EXPECT_THAT(messages, ElementsAre("value \"twice\" is defined twice",
                                      "value name \"a.b\" holds \".\"",
                                      "dim name \"n+1\" holds \"+\"",
                                      "value name \"pinned.1\" holds \".\""));
  }
  EXPECT_EQ(Codes(ValueOrDie(Legalize(module, Profile("c"))).diagnostics,
                  Severity::kWarning),
            "illegal-name");
  EXPECT_THAT(ValueNames(module),
              ElementsAre("pinned.1", "a_b", "twice", "twice"));
  EXPECT_EQ(NameCheck(module, Profile("c")).error_count(), 1U);
}

// Each profile again, as expressions, for the pieces that RandomNames uses.
struct Judge {
  std::string profile;
  std::string legal;
  std::string illegal;
};

Names RandomNames(uint32_t seed) {
  const Names pieces = {"a", "B", "_", "_",  ".", ".",  "1",    "0",
                        "/", " ", "=", "if", "é", "张", "\xFF", "long_piece_"};
  std::mt19937 random(seed);
  Names names(200);
  for (std::string& name : names) {
    for (size_t count = 1 + random() % 6; count > 0; --count) {
      name += pieces[random() % pieces.size()];
    }
  }
  return names;
}

TEST(Legalize, IsOneToOneAndKeepsWhatIsLegal) {
  const std::vector<Judge> judges = {
      {"c", R"([A-Za-z_]\w*)", "^_[A-Z]|__|^(if|do|or)$"},
      {"python", R"(([A-Za-z_]|é|张)(\w|é|张)*)", "^(if|as|is|or)$"},
      {"torchscript", R"([A-Za-z_]\w*(\.([A-Za-z_]\w*|\d+))*|\d+(\.\d+)*)",
       R"((^|\.)(if|as|is|or)($|\.))"},
      {"ncnn", "[^ =]+", "^$"},
      {"", ".+", "^$"},
  };
  for (const Judge& judge : judges) {
    const RE2 legal(judge.legal, RE2::Latin1);
    const RE2 illegal(judge.illegal, RE2::Latin1);
    for (uint32_t seed = 0; seed < 120; ++seed) {
      const size_t max_bytes = 2 + seed % 30;
      const auto is_legal = [&](const std::string& name) {
        return name.size() <= max_bytes && RE2::FullMatch(name, legal) &&
               !RE2::PartialMatch(name, illegal);
      };
      const Names old_names = RandomNames(seed);
      const Names new_names =
          Legalized(Profile(judge.profile, max_bytes), old_names);
      std::map<std::string, std::string> forward;
      std::map<std::string, std::string> backward;
      for (size_t i = 0; i < old_names.size(); ++i) {
        const std::string& was = old_names[i];
        const std::string& is = new_names[i];
        SCOPED_TRACE(absl::StrCat(judge.profile, " ", seed, ": ", Quote(was),
                                  " to ", Quote(is)));
        ASSERT_TRUE(is_legal(is));
        ASSERT_TRUE(is_legal(was) ? is == was : internal::IsUtf8(is));
        ASSERT_EQ(forward.emplace(was, is).first->second, is);
        ASSERT_EQ(backward.emplace(is, was).first->second, was);
      }
    }
  }
}

TEST(Legalize, KeepsTheNumbersThatTellLayersApart) {
  const Names names = {"model.decoder.layers.7.self_attn.k_proj.weight",
                       "model.decoder.layers.17.self_attn.k_proj.weight",
                       "model.decoder.layers.17.self_attn.q_proj.weight"};
  EXPECT_THAT(Legalized(Profile("c", 30), names),
              ElementsAre("model_deco_7_ttn_k_proj_weight",
                          "model_deco_17_tn_k_proj_weight",
                          "model_deco_17_tn_q_proj_weight"));
  EXPECT_THAT(Legalized(Profile("c", 12), names),
              ElementsAre("model_deco_7", "model_dec_17", "model_d_17_1"));
}

}  // namespace
}  // namespace namekeep::legalize_test
