#include "tests/run/check_runs.h"

#include <doctest/doctest.h>

#include "tests/run/compare.h"
#include "tests/run/variants.h"
#include "tests/support/glslang.h"

namespace sheen::test {

void checkRuns(const std::string& name, const std::string& source, const RunOptions& options) {
  using enum Target::Language;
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
  REQUIRE_MESSAGE(isVaried(reference.workload, reference.outputs), name, " writes nothing, or one value everywhere");

  auto checkVariants = [&](const std::string& inputName, const std::string& input) {
    for (const Variant& variant : variantsOf(inputName, input, {Spirv, Glsl, Hlsl})) {
      if (variant.language == Hlsl && options.hlslNeedsDxc && !variant.usesDxc) continue;
      Verdict verdict = runVariant(variant, reference);
      CHECK_MESSAGE(verdict.complaint.empty(), variant.describe(), ": ", verdict.complaint, "\n", verdict.text);
    }
  };
  checkVariants(name, source);
  if (isOwnReference) checkVariants(name + ".opt.spv", peers::bytesOf(peers::runSpirvOpt(words).value()));
}

}  // namespace sheen::test
