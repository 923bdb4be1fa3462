// What Vulkan tells a shader and another API does not, the host supplies in one uniform block, the same for every
// target. docs/targets.md has its layout.
#pragma once

#include "emit/options.h"
#include "emit/report.h"
#include "ir/builder.h"

namespace sheen {

class HostValues {
 public:
  HostValues(const EmitOptions& options, EmitReport* report) : options_(options), report_(report) {}

  // The block's variable, at kHostValues; none until something has needed it.
  Id variable() const { return variable_; }
  Id declare(Module& m);

  // Any but a BufferSize.
  Id read(Builder& b, HostValue which);
  // Entry `first + element` of the table of sizes, where `first` is that of `buffer`. `element` may be none.
  Id readBufferSize(Builder& b, BindingPoint buffer, uint32_t first, Id element);
  // Whether an index that counts from 0 must have this base added.
  bool isAdded(HostValue base) const {
    return (base == HostValue::BaseVertex ? options_.baseVertex : options_.baseInstance) == BaseRule::Include;
  }

 private:
  void note(const HostValueReport& use);

  const EmitOptions& options_;
  EmitReport* report_;
  Id variable_;
};

}  // namespace sheen
