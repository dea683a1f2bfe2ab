#include "namekeep/passes/name_profile.h"

#include <array>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "namekeep/ir/escape.h"

namespace namekeep {
namespace {

// Of C23 and C++26. Those such as _Bool have a reserved form.
constexpr std::string_view kCKeywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char char16_t char32_t char8_t class co_await co_return co_yield compl "
    "concept const const_cast consteval constexpr constinit continue "
    "contract_assert decltype default delete do double dynamic_cast else enum "
    "explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq "
    "private protected public register reinterpret_cast requires restrict "
    "return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof "
    "typeof_unqual union unsigned using virtual void volatile wchar_t while "
    "xor xor_eq";

constexpr std::string_view kKeywordsOfPythonAndTorchScript =
    "False None True and as assert break class continue def del elif else for "
    "global if import in is not or pass raise return while with";

// Latin, Greek, Cyrillic, Hebrew, Arabic, kana, Han and Hangul letters that
// Python does not normalise, so that two spellings stay two identifiers.
constexpr std::array<CharacterRange, 23> kStableLetters = {{
    {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x131},    {0x134, 0x13E},
    {0x141, 0x148},   {0x14A, 0x17E},   {0x180, 0x1C3},   {0x1F4, 0x24F},
    {0x386, 0x386},   {0x388, 0x38A},   {0x38E, 0x3A1},   {0x3A3, 0x3CE},
    {0x400, 0x481},   {0x48A, 0x52F},   {0x5D0, 0x5EA},   {0x620, 0x64A},
    {0x1E00, 0x1E99}, {0x1E9C, 0x1EFF}, {0x3041, 0x3096}, {0x30A1, 0x30FA},
    {0x30FC, 0x30FE}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3},
}};

void AddKeywords(NameProfile& profile, std::string_view words) {
  for (const std::string_view word : absl::StrSplit(words, ' ')) {
    profile.keywords.emplace_back(word);
  }
}

NameProfile Identifiers(std::string_view keywords) {
  NameProfile profile;
  profile.allowed = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  profile.may_start_with_digit = false;
  AddKeywords(profile, keywords);
  return profile;
}

NameProfile C() {
  NameProfile profile = Identifiers(kCKeywords);
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    profile.reserved_prefixes.push_back({'_', letter});
  }
  profile.reserved_substrings = {"__"};
  return profile;
}

NameProfile Python() {
  NameProfile profile = Identifiers(kKeywordsOfPythonAndTorchScript);
  AddKeywords(
      profile,
      "__debug__ async await except finally from lambda nonlocal try yield");
  profile.allowed.insert(profile.allowed.end(), kStableLetters.begin(),
                         kStableLetters.end());
  return profile;
}

NameProfile TorchScript() {
  NameProfile profile = Identifiers(kKeywordsOfPythonAndTorchScript);
  AddKeywords(profile, "Ellipsis NoneType");
  profile.part_separator = '.';
  return profile;
}

NameProfile Ncnn() {
  NameProfile profile;
  // NUL, "=" and all white space.
  profile.forbidden = {{0, 0},           {'=', '='},       {'\t', '\r'},
                       {0x1C, ' '},      {0x85, 0x85},     {0xA0, 0xA0},
                       {0x1680, 0x1680}, {0x2000, 0x200A}, {0x2028, 0x2029},
                       {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}};
  profile.max_bytes = 255;
  return profile;
}

constexpr std::array<std::pair<std::string_view, NameProfile (*)()>, 4>
    kProfiles = {{{"c", C},
                  {"python", Python},
                  {"torchscript", TorchScript},
                  {"ncnn", Ncnn}}};

}  // namespace

std::vector<std::string> BuiltinProfileNames() {
  std::vector<std::string> names;
  names.reserve(kProfiles.size());
  for (const auto& [name, make] : kProfiles) names.emplace_back(name);
  return names;
}

absl::StatusOr<NameProfile> BuiltinProfile(std::string_view name) {
  for (const auto& [known, make] : kProfiles) {
    if (name != known) continue;
    NameProfile profile = make();
    profile.name = name;
    return profile;
  }
  return absl::NotFoundError(absl::StrCat(
      "unknown profile ", Quote(name),
      "; the profiles are: ", absl::StrJoin(BuiltinProfileNames(), ", ")));
}

}  // namespace namekeep
