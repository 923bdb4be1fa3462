#pragma once

#include <string>

namespace sheen {

// Refuses a file whose size, nesting or longest statement would exhaust a parser. It reads the text as it stands, with
// no macro expanded.
void checkSourceLimits(const std::string& name, std::string_view text);

}  // namespace sheen
