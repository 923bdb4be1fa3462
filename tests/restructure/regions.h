#pragma once

#include "ir/text/parse.h"
#include "restructure/print_regions.h"

namespace sheen::test {

// Globals for the tests to read and write.
constexpr std::string_view kGlobals = R"(%out: ptr(Output, i32) = Variable
  %data: ptr(Workgroup, TypeArray(i32, 8u, #0)) = Variable
)";

inline std::string regionsOf(std::string_view function) {
  Module m = parseModule(std::string(kGlobals) + std::string(function));
  return "\n" + printRegions(m, restructure(m));
}

}  // namespace sheen::test
