// The files of the corpus, which its README describes.
#pragma once

#include "compiler/source.h"

namespace sheen::test {

struct CorpusFile {
  std::filesystem::path path;
  spv::ExecutionModel stage;
  std::string environment;
  std::string entryPoint;

  bool isAssembly() const { return path.parent_path().filename() == "spvasm"; }
  SourceLanguage language() const {
    return path.parent_path().filename() == "hlsl" ? SourceLanguage::Hlsl : SourceLanguage::Glsl;
  }
};

std::vector<CorpusFile> readManifest();
// The SPIR-V that the README's commands give.
std::string moduleOf(const CorpusFile& file);

}  // namespace sheen::test
