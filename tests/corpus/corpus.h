// The files of the corpus, which its README describes.
#pragma once

#include "compiler/source.h"

namespace sheen::test {

struct CorpusFile {
  std::filesystem::path path;
  spv::ExecutionModel stage;
  std::string environment;
  std::string entryPoint;
  std::string module;  // the SPIR-V that the README's commands give

  bool isAssembly() const { return path.parent_path().filename() == "spvasm"; }
  SourceLanguage language() const {
    return path.parent_path().filename() == "hlsl" ? SourceLanguage::Hlsl : SourceLanguage::Glsl;
  }
};

struct Corpus {
  std::vector<CorpusFile> files;
  size_t leftOut = 0;  // because this glslang is stricter than the one that the corpus was chosen with
};

const Corpus& corpus();

}  // namespace sheen::test
