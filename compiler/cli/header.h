#pragma once

#include <sheen/sheen.hpp>

namespace sheen::cli {

// C99 or C++ with each target's code and slots, and a struct for each buffer. The outputs must have reflection.
std::string makeHeader(const std::string& stem, const std::vector<sheen_target>& targets,
                       const std::vector<api::Output>& outputs);

}  // namespace sheen::cli
