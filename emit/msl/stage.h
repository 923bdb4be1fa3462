#pragma once

#include <string>

#include "emit/lower/host_values.h"
#include "emit/msl/mesh.h"

namespace sheen::msl {

// What the entry point takes from the pipeline and gives back.
class Stage {
 public:
  struct Field {
    Id variable;
    std::string attributes;
  };
  // A struct of fields. Its variable stands for all of them when they are passed to a function.
  struct Block {
    Id variable;
    std::vector<Field> fields;
  };

  Block in;
  Block out;
  Block primitive;                // a mesh shader's outputs for each one
  std::vector<Field> parameters;  // built-in inputs

  // Turns every Input and Output variable into a field or a parameter, or computes it from those.
  Stage(Module& module, Prelude& prelude, HostValues& hostValues);

  // The value of a built-in input that Metal has, whether or not the module declares it.
  Id builtIn(Builder& b, spv::BuiltIn kind);
  // For lowerInstructions(): a Load, AccessChain or InterpolateAt* of an Input.
  Id lowerRead(Builder& b, Id id);
  // An input that some InterpolateAt* reads has a type of its own.
  bool isInterpolant(Id variable) const { return interpolants_.get(variable); }
  // The variable of the block that holds it, or else itself.
  Id holderOf(Id variable) const { return holders_.get(variable) ? holders_.get(variable) : variable; }
  // Makes the entry point return `out`, from a Kill too.
  void returnOutputs();

 private:
  void findInterpolants();
  void addField(Block& block, Id variable, std::string attributes);
  void addVarying(Block& block, Id variable);
  void addBuiltInInput(Id variable, spv::BuiltIn kind);
  void addBuiltInOutput(Id variable, spv::BuiltIn kind);
  void addColour(Id variable, std::string attributes);
  void addClipDistances(Id variable);
  Id addClipVarying(Block& block, uint32_t index);
  Block& blockFor(Id output);
  // The instructions before which the outputs of a block are complete.
  std::vector<Id> exitsOf(const Block& block) const;
  Id parameterFor(spv::BuiltIn kind, Id candidate = {});
  Id computeInput(Builder& b, Id variable, spv::BuiltIn kind);
  Id subgroupMask(Builder& b, spv::BuiltIn kind);
  std::string depthAttribute() const;

  Module& m;
  Prelude& prelude_;
  HostValues& hostValues_;
  Id entryPoint_;
  spv::ExecutionModel model_;
  MeshExits meshExits_;
  bool runsPerSample_ = false;
  IdMap<Id> holders_;
  IdMap<bool> interpolants_;
};

}  // namespace sheen::msl
