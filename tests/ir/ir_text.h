#pragma once

#include <string>
#include <string_view>

namespace sheen::test {

// Parses IR text, runs the named passes (separated by spaces) with the verifier after each, and prints the functions.
std::string afterPasses(std::string_view passes, std::string_view ir);

// The functions of IR text as the printer writes them, to compare with afterPasses().
inline std::string printed(std::string_view ir) { return afterPasses("", ir); }

// Why the text does not parse or verify; empty if it does.
std::string complaintAbout(std::string_view ir);

inline bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
// Fails the running test for each part that is missing.
void checkMentions(const std::string& text, std::initializer_list<std::string_view> parts);
size_t countOf(std::string_view text, std::string_view part);

}  // namespace sheen::test
