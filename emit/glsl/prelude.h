#pragma once

#include "emit/glsl/dialect.h"
#include "emit/glsl/features.h"
#include "emit/lower/helpers.h"
#include "ir/module.h"

namespace sheen::glsl {

// What must stand above the shader's own code: the version, the extensions that its features need, and helpers.
class Prelude {
 public:
  const Dialect dialect;
  Helpers helpers;

  Prelude(const Module& module, Dialect dialect, bool usesRareFeatures)
      : dialect(dialect), m(module), usesRareFeatures_(usesRareFeatures) {}

  bool has(const Feature& feature) const { return dialect.isVulkan() || firstVersion(feature) <= dialect.version; }
  // Refuses what no version has. What only a later version has is refused by directives(), which by then knows the
  // lowest version that would do for the whole shader.
  void require(const Feature& feature, Id culprit = {});
  // Whether all that was required so far is there.
  bool isSatisfied() const { return !missing_; }
  // A prelude for the same dialect, of which nothing is required yet.
  Prelude afresh() const { return {m, dialect, usesRareFeatures_}; }
  // The #version and #extension lines.
  std::string directives() const;

 private:
  const Support& supportFor(const Feature& feature) const { return dialect.isEs() ? feature.es : feature.desktop; }
  uint32_t firstVersion(const Feature& feature) const;
  void enable(std::string_view extension);

  const Module& m;
  bool usesRareFeatures_;
  std::vector<std::string_view> extensions_;
  const Feature* missing_ = nullptr;  // the one that needs the latest version
  Id missingAt_;
};

}  // namespace sheen::glsl
