#pragma once

#include "emit/context.h"
#include "emit/lower/helpers.h"
#include "ir/error.h"
#include "ir/op.h"

namespace sheen::hlsl {

// What the output needs of its compiler, and the helpers that must stand above it.
class Requirements {
 public:
  EmitContext& context;
  Helpers helpers;

  // 0 lets the shader model rise from 6.0 as far as it has to.
  Requirements(uint32_t requested, EmitContext& context) : context(context), requested_(requested) {}

  // `feature` must outlive this.
  void needModel(uint32_t model, Id culprit, std::string_view feature) {
    if (model <= needed_) return;
    needed_ = model;
    culprit_ = culprit;
    feature_ = feature;
  }

  bool isForFxc() const { return requested_ != 0 && requested_ < 60; }
  // If more is needed, the refusal comes later.
  bool hasOnlyTables() const { return requested_ == 50 && needed_ == 50; }
  bool wasAskedFor(uint32_t model) const { return requested_ >= model; }

  void needFlag(std::string_view flag) {
    if (!contains(flags_, flag)) flags_.push_back(flag);
  }
  const std::vector<std::string_view>& flags() const { return flags_; }

  // Saves making a helper's text again for each call.
  bool isFirstUse(Op op, Id type) {
    if (contains(used_, std::pair(op, type))) return false;
    used_.emplace_back(op, type);
    return true;
  }

  // Asked last, so that a refusal names a version that is enough for the whole shader.
  uint32_t shaderModel(const Module& m) const {
    if (requested_ != 0 && requested_ < needed_) {
      failAt(m, culprit_, "{} cannot be written in hlsl-{}.{}; use hlsl-{}.{}", feature_, requested_ / 10,
             requested_ % 10, needed_ / 10, needed_ % 10);
    }
    return requested_ != 0 ? requested_ : std::max(60U, needed_);
  }

 private:
  uint32_t requested_;
  uint32_t needed_ = 50;
  Id culprit_;
  std::string_view feature_;
  std::vector<std::string_view> flags_;
  std::vector<std::pair<Op, Id>> used_;
};

[[noreturn]] inline void refuse(const Module& m, Id culprit, std::string_view feature) {
  failAt(m, culprit, "{} cannot be written in HLSL", feature);
}

}  // namespace sheen::hlsl
