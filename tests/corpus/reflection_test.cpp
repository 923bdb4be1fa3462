// sheen's JSON against SPIRV-Cross's.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sheen/sheen.hpp>
#include <spirv_cross/spirv_reflect.hpp>

#include "bench/peers.h"
#include "tests/corpus/corpus.h"
#include "tests/support/environment.h"
#include "tests/support/parallel.h"
#include "tests/support/tally.h"

namespace sheen::test {
namespace {

using Json = nlohmann::json;

// Whether all that SPIRV-Cross says is said by sheen too. Ids are each tool's own, so they are followed, not compared.
class Comparison {
 public:
  Comparison(Json theirs, Json ours) : theirs_(std::move(theirs)), ours_(std::move(ours)) {}

  std::string firstDifference() {
    for (const auto& [key, list] : theirs_.items()) {
      for (const Json& item : key == "types" ? Json::array() : list) {
        auto isTwin = [&](const Json& candidate) {
          assumed_.clear();
          return agrees(item, candidate);
        };
        if (std::none_of(ours_[key].begin(), ours_[key].end(), isTwin))
          return key + " lacks " + item.dump() + " in " + ours_[key].dump();
      }
    }
    return "";
  }

 private:
  bool typesAgree(const std::string& theirs, const std::string& ours) {
    if (ours.find("64image") == 1) return theirs.ends_with(ours.substr(3));  // it knows no 64-bit images
    if (!ours.starts_with('_'))
      return theirs == ours || theirs.starts_with('_') ||
             (theirs == "accelerationStructureNV" && ours == "accelerationStructureEXT");
    if (!theirs_["types"].contains(theirs) || !assumed_.insert(theirs + ours).second) return theirs.starts_with('_');
    const Json& one = theirs_["types"][theirs];
    const Json& other = ours_["types"][ours];
    if (!one.contains("members")) return true;  // an array or pointer that it lists as a type
    return namesAgree(one["name"], other["name"]) &&
           std::equal(one["members"].begin(), one["members"].end(), other["members"].begin(), other["members"].end(),
                      [&](const Json& a, const Json& b) { return agrees(a, b); });
  }

  // For what has no name, it makes one of an id.
  static bool namesAgree(const std::string& theirs, const std::string& ours) {
    return theirs == ours || (theirs.starts_with('_') && theirs.find_first_not_of("_0123456789") == std::string::npos);
  }

  bool agrees(const Json& theirs, const Json& ours) {
    for (const auto& [key, value] : theirs.items()) {
      if (key == "variable_id") continue;
      if (key == "workgroup_size" && value == Json{0, 0, 0}) continue;  // it does not read LocalSizeId
      if (!ours.contains(key)) return false;
      bool isSame =
          key == "type"   ? typesAgree(value, ours[key])
          : key == "name" ? namesAgree(value, ours[key])
          : key == "mode" ? value == ours[key] || value == "???"
          : value.is_number_float()
              ? float(value) == float(ours[key])
              : value == ours[key] ||
                    (key == "array" && theirs["array_size_is_literal"].dump().find("false") != std::string::npos);
      if (!isSame) return false;
    }
    return true;
  }

  Json theirs_;
  Json ours_;
  std::set<std::string> assumed_;
};

Findings compare(const CorpusFile& file) {
  std::string module = file.module;
  Json theirs;
  try {
    spirv_cross::CompilerReflection peer(peers::wordsOf(module));
    peer.set_format("json");
    theirs = Json::parse(peer.compile());
  } catch (const std::exception&) {
    return {{"SPIRV-Cross gives no JSON"}};
  }
  api::Output output =
      api::Shader({"a.spv", {}, module}).emit({.flags = {"--strip"}, .reflect = SHEEN_REFLECT_JSON_TOO});
  std::string difference =
      output ? Comparison(theirs, Json::parse(output->reflection_json)).firstDifference() : output.messages();
  return {difference.empty() ? Finding{"agrees"} : Finding{"differs", file.path.string() + ": " + difference}};
}

}  // namespace

TEST_CASE("corpus: reflection has all that SPIRV-Cross's has" * doctest::skip(!hasCorpus())) {
  CHECK(report("reflection", mapInParallel(corpus().files, compare))["agrees"] >= 1000);
}

}  // namespace sheen::test
