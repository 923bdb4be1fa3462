#include "tests/compiler/compile.h"

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

namespace sheen::test {
namespace {

std::string textOf(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += diagnostic.text();
  return text;
}

}  // namespace

std::string compile(const std::string& name, std::string_view bytes, std::string_view target, LoadOptions options) {
  return compileWith({}, name, bytes, target, nullptr, std::move(options));
}

std::string compileWith(const EmitOptions& controls, const std::string& name, std::string_view bytes,
                        std::string_view target, EmitReport* report, LoadOptions options) {
  std::optional<Target> parsed = Target::parse(target);
  if (!parsed) throw std::invalid_argument("no such target");
  options.afterPass = verifyAfterPass;
  Result<Shader> shader = load(name, bytes, options);
  if (!shader.value) return textOf(shader.diagnostics);
  Result<std::string> code = emit(*shader.value, *parsed, controls, report);
  return code.value.value_or(textOf(code.diagnostics));
}

std::string assemble(const std::string& assembly, uint32_t minor) {
  std::vector<uint32_t> words;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Assemble(assembly, &words))
    throw std::invalid_argument("bad assembly");
  words[1] = spv::version(1, minor);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

std::string disassemble(std::string_view bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(uint32_t));
  std::string text;
  bool isModule =
      spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
  return isModule ? text : std::string(bytes);
}

}  // namespace sheen::test
