#include "emit/glsl/prelude.h"

#include "ir/error.h"

namespace sheen::glsl {
namespace {

constexpr uint32_t kNoVersion = ~0U;
// WebGL has clip and cull distances under another name.
constexpr std::string_view kWebGlDistances =
    "#ifdef GL_ANGLE_clip_cull_distance\n#extension GL_ANGLE_clip_cull_distance : require\n#else\n";

std::string_view languageOf(Dialect dialect) { return dialect.isEs() ? "GLSL ES" : "GLSL for OpenGL"; }

}  // namespace

uint32_t Prelude::firstVersion(const Feature& feature) const {
  const Support& support = supportFor(feature);
  if (support.isRareInWebGl && !usesRareFeatures_) return 310;
  if (!support.extension.empty() && (!support.isRare || usesRareFeatures_)) return support.extends;
  return support.core == 0 ? kNoVersion : support.core;
}

void Prelude::enable(std::string_view extension) {
  if (!extension.empty() && !contains(extensions_, extension)) extensions_.push_back(extension);
}

void Prelude::require(const Feature& feature, Id culprit) {
  if (dialect.isVulkan()) return enable(feature.vulkanExtension);
  const Support& support = supportFor(feature);
  uint32_t first = firstVersion(feature);
  if (first == kNoVersion && support.isRare) {
    failAt(m, culprit, "{} needs {}, which many drivers lack; --rare-features allows it", feature.name,
           support.extension);
  }
  if (first == kNoVersion) failAt(m, culprit, "{} cannot be written in {}", feature.name, languageOf(dialect));
  if (first > (missing_ ? firstVersion(*missing_) : dialect.version)) {
    missing_ = &feature;
    missingAt_ = culprit;
  }
  if (support.core == 0 || dialect.version < support.core) enable(support.extension);
}

std::string Prelude::directives() const {
  if (missing_) {
    failAt(m, missingAt_, "{0} cannot be written in {1}-{2}; the lowest version that would do is {1}-{3}",
           missing_->name, dialect.isEs() ? "essl" : "glsl", dialect.version, firstVersion(*missing_));
  }
  std::string text = "#version " + std::to_string(dialect.version) + (dialect.isEs() ? " es\n" : "\n");
  for (std::string_view extension : extensions_) {
    std::string line = "#extension " + std::string(extension) + " : require\n";
    bool isRenamed = dialect.isEs() && dialect.version == 300 && extension == feature::kClipDistance.es.extension;
    text += isRenamed ? std::string(kWebGlDistances) + line + "#endif\n" : line;
  }
  return text;
}

}  // namespace sheen::glsl
