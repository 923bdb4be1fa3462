#include "tests/run/check_runs.h"

#include <doctest/doctest.h>

#include "tests/run/compare.h"
#include "tests/run/variants.h"
#include "tests/support/glslang.h"

namespace sheen::test {
namespace {

void checkVariants(const std::string& name, const std::string& input, const Reference& reference,
                   const RunOptions& options) {
  using enum Target::Language;
  REQUIRE_MESSAGE(isVaried(reference.workload, reference.outputs), name, " writes nothing, or one value everywhere");
  for (const Variant& variant : variantsOf(name, input, {Spirv, Glsl, OpenGl, Essl, Hlsl, Msl})) {
    if (variant.language == Hlsl && options.hlslNeedsDxc && !variant.usesDxc) continue;
    if (variant.language == Msl && options.leavesOutMsl) continue;
    bool isOpenGl = Target{variant.language}.isOpenGl();
    if (isOpenGl && options.openGl == RunOptions::OpenGl::LeftOut) continue;
    Verdict verdict = runVariant(variant, reference);
    if (isOpenGl && verdict.kind == Verdict::Kind::Refused && options.openGl == RunOptions::OpenGl::IfTaken) continue;
    CHECK_MESSAGE(verdict.complaint.empty(), variant.describe(), ": ", verdict.complaint, "\n", verdict.text);
  }
}

}  // namespace

void checkModuleRuns(const std::string& name, const std::string& bytes, const RunOptions& options) {
  checkVariants(name, bytes, Reference(peers::wordsOf(bytes), options.workload), options);
}

void checkRuns(const std::string& name, const std::string& source, const RunOptions& options) {
  bool isOwnReference = options.reference.empty();
  GlslangResult original = runGlslang(isOwnReference ? source : options.reference,
                                      {.language = isOwnReference ? languageFromFileName(name) : SourceLanguage::Glsl,
                                       .stage = stageFromFileName(name).value(),
                                       .includeDirectory = std::filesystem::path(name).parent_path(),
                                       .assignsBindings = true,
                                       .assignsLocations = true,
                                       .legalises = true,
                                       .hasDirect3DPositionW = true});
  REQUIRE(original.complaint == "");
  Words words = peers::wordsOf(original.spirv);
  Reference reference(words, options.workload);
  checkVariants(name, source, reference, options);
  if (isOwnReference)
    checkVariants(name + ".opt.spv", peers::bytesOf(peers::runSpirvOpt(words).value()), reference, options);
}

}  // namespace sheen::test
