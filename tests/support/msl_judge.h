// clang, with the header in metal/, in place of Apple's compiler. Safe from any thread.
#pragma once

#include <filesystem>
#include <string>

namespace sheen::test {

// Gives "" or the complaint. It checks types and address spaces, but neither attributes nor the language version.
std::string judgeMsl(const std::string& source);

// The same, and builds a shared library for this machine.
std::string buildMsl(const std::string& source, const std::filesystem::path& library);

}  // namespace sheen::test
