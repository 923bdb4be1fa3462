#include "compiler/target.h"

namespace sheen {
namespace {

struct LanguageRow {
  std::string_view name;
  std::string_view extension;
  std::string_view versions;
};

constexpr LanguageRow kLanguages[] = {
    {"spirv", ".spv", "1.0 1.1 1.2 1.3 1.4 1.5 1.6"},
    {"glsl-vk", ".glsl", ""},
    {"glsl", ".glsl", "3.3 4.0 4.1 4.2 4.3 4.4 4.5 4.6"},
    {"essl", ".glsl", "3.0 3.1 3.2"},
    {"hlsl", ".hlsl", "5.0 5.1 6.0 6.1 6.2 6.3 6.4 6.5 6.6 6.7 6.8"},
    {"msl", ".metal", "2.0 2.1 2.2 2.3 2.4 3.0 3.1 3.2"},
    {"ir", ".ir", ""},
    {"regions", ".regions", ""},
};

uint32_t versionAt(std::string_view versions, size_t at) {
  return uint32_t(versions[at] - '0') * 10 + uint32_t(versions[at + 2] - '0');
}

}  // namespace

std::optional<Target> Target::at(size_t index) {
  for (size_t i = 0; i < std::size(kLanguages); ++i) {
    Target plain{Language(i)};
    if (!plain.isOpenGl() && index-- == 0) return plain;
    std::string_view versions = kLanguages[i].versions;
    if (4 * index < versions.size()) return Target{Language(i), versionAt(versions, 4 * index)};
    index -= (versions.size() + 1) / 4;
  }
  return std::nullopt;
}

std::optional<Target> Target::parse(std::string_view name) {
  if (name == "glsl") return Target{Language::Glsl};
  if (name == "essl") return Target{Language::Essl, 30};
  for (size_t i = 0; std::optional<Target> target = at(i); ++i) {
    if (name.starts_with(kLanguages[size_t(target->language)].name) && name == target->name()) return target;
  }
  return std::nullopt;
}

std::string Target::listNames() {
  std::string list;
  for (size_t i = 0; i < std::size(kLanguages); ++i) {
    std::string_view versions = kLanguages[i].versions;
    auto nameAt = [&](size_t at) { return Target{Language(i), versionAt(versions, at)}.name(); };
    list += i == 0 ? "" : ", ";
    list += versions.empty() ? std::string(kLanguages[i].name) : nameAt(0) + " to " + nameAt(versions.size() - 3);
  }
  return list;
}

std::string Target::name() const {
  std::string_view base = kLanguages[size_t(language)].name;
  auto major = char('0' + version / 10);
  auto minor = char('0' + version % 10);
  if (version == 0) return std::string(base);
  return std::string(base).append(isOpenGl() ? std::string{'-', major, minor, '0'}
                                             : std::string{'-', major, '.', minor});
}

std::string_view Target::extension() const { return kLanguages[size_t(language)].extension; }

}  // namespace sheen
