#pragma once

#include "emit/spirv/section.h"
#include "ir/analysis/declaration_order.h"

namespace sheen::spirv {

// Gives out result ids, and writes each type, constant and global when it is first referred to.
class Encoder {
 public:
  Section imports, strings, names, annotations, declarations;
  std::vector<Name> extensions;

  Encoder(Module& module, uint32_t version);

  uint32_t bound() const { return bound_; }
  uint32_t freshId() { return bound_++; }
  uint32_t idOf(Id id) {
    uint32_t known = ids_.get(id);
    return known != 0 ? known : introduce(id);
  }

  uint32_t stringId(Name text);

  // Any instruction whose words follow the grammar, with its name and decorations.
  void writeInstruction(Section& section, Id id);
  void describe(Id id);

  // Makes sure that the target version has something that the input's version had, by an extension if need be.
  void require(const spv::Availability& availability, const char* what) {
    if (availability.coreSince > version_ && availability.coreSince <= m.header.spirvVersion) [[unlikely]] {
      requireExtension(availability, what);
    }
  }
  template <class Enum>
  void require(Enum value) {
    if (version_ >= m.header.spirvVersion) return;
    if (const spv::Enumerant* known = spv::enumerant(value)) require(known->availability, known->name);
  }

 private:
  uint32_t assign(Id id) { return ids_[id] != 0 ? ids_[id] : ids_[id] = freshId(); }
  uint32_t introduce(Id id);
  void declare(Id id);
  void declareScalar(Id id);
  void declareStruct(Id id);
  void declarePointer(Id id);
  void declareDebugNode(Id id);
  void writeDecorations(Id id, Words target);
  void requireExtension(const spv::Availability& availability, std::string_view what);
  void addExtension(std::string_view name);
  void chooseBufferStyle();
  spv::StorageClass writtenStorage(Id pointer);
  uint32_t glslImport();

  Module& m;
  uint32_t version_;
  uint32_t bound_ = 1;
  uint32_t glslImport_ = 0;
  IdMap<uint32_t> ids_;
  IdMap<uint32_t, Name> stringIds_;
  DeclarationOrder order_;
  size_t declared_ = 0;
  // Before 1.3, a storage buffer is a Uniform whose struct is a BufferBlock.
  bool usesBufferBlocks_ = false;
  IdMap<bool> isBufferBlock_;
  IdMap<bool> isWritten_;
  std::vector<Id> forwardPointers_;
};

}  // namespace sheen::spirv
