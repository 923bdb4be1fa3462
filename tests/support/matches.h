#pragma once

#include <algorithm>
#include <regex>

namespace sheen::test {

template <class Visit>
void forEachMatch(const std::string& text, const std::regex& pattern, Visit visit) {
  std::for_each(std::sregex_iterator(text.begin(), text.end(), pattern), {}, visit);
}

}  // namespace sheen::test
