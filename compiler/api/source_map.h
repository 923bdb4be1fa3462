#pragma once

#include <sheen/sheen.h>

#include <set>

#include "emit/code_observer.h"

namespace sheen::api {

// Which source lines each part of an output was made from.
class SourceMap final : public CodeObserver {
 public:
  void restart() override { origins_.clear(); }

  void reach(const Module& m, Id instruction, size_t place) override {
    // A constant or a global is shared by all its uses.
    SourcePosition position = m.position(m[instruction].location);
    if (position.line == 0 || !m[instruction].parent) return;
    const std::string& file = *files_.emplace(m.strings[position.file]).first;
    origins_.push_back({place, file.c_str(), position.line});
  }

  void prepend(size_t bytes) override {
    for (sheen_origin& origin : origins_) origin.offset += bytes;
  }

  std::span<const sheen_origin> origins() const { return origins_; }

 private:
  std::set<std::string> files_;
  std::vector<sheen_origin> origins_;
};

}  // namespace sheen::api
