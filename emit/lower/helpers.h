#pragma once

#include <string>
#include <vector>

#include "ir/id.h"

namespace sheen {

// Target-language definitions that lowered code calls, to be printed before it. Their names start with "sheen_".
class Helpers {
 public:
  void require(std::string definition) {
    if (!contains(definitions_, definition)) definitions_.push_back(std::move(definition));
  }
  const std::vector<std::string>& definitions() const { return definitions_; }

 private:
  std::vector<std::string> definitions_;
};

}  // namespace sheen
