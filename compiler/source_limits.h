#pragma once

#include <string>

namespace sheen {

// Refuses a file whose size, nesting or longest statement would exhaust a parser. What the file's own
// macros expand to is estimated, whether or not an #if leaves them out.
void checkSourceLimits(const std::string& name, std::string_view text);

}  // namespace sheen
