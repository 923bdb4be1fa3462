#pragma once

#include "emit/code_observer.h"
#include "emit/spirv/debug_writer.h"
#include "ir/analysis/cfg.h"

namespace sheen::spirv {

// Writes functions: block parameters become phis, and structured terminators become merges and branches.
class FunctionWriter {
 public:
  FunctionWriter(Module& module, Encoder& encoder, CodeObserver* observer)
      : m(module),
        encoder_(encoder),
        observer_(observer),
        cfg_(module),
        code_(size_t{3} * module.idBound()),
        debug_(module, encoder, code_, cfg_) {}

  void write(Id function);
  const Section& code() const { return code_; }

 private:
  struct BlockPlan {
    Id skippedFrom;            // an empty arm that is not written: the block that branches straight to its target
    bool isBareExit = false;   // its If only leaves a construct, which needs no merge
    uint32_t secondLabel = 0;  // a header that ends in a merge of its own is written as two blocks
  };

  void plan(const Cfg::Block& block);
  void planIf(Id block, const Inst& branch);
  uint32_t labelOfTarget(Id block);
  uint32_t labelOfSource(Id block);
  void writeHead(Id function);
  void writePhis(const Cfg::Block& block);
  void writeBlock(const Cfg::Block& block);
  void writeSwitch(const Inst& choice);
  void writeTerminator(const Cfg::Block& block);

  Module& m;
  Encoder& encoder_;
  CodeObserver* observer_;
  Cfg cfg_;
  Section code_;
  DebugWriter debug_;
  IdMap<BlockPlan> plans_;
};

}  // namespace sheen::spirv
