#include "compiler/glslang/opengl_source.h"

#include <sstream>

#include "emit/lower/opengl_source.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen {
namespace {

using spv::Decoration;

std::string_view afterComments(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    if (!text.starts_with("//") && !text.starts_with("/*")) return text;
    std::string_view end = text[1] == '/' ? "\n" : "*/";
    text.remove_prefix(std::min(text.size() - end.size(), text.find(end, 2)) + end.size());
  }
}

// Both APIs put the first row of pixels where y is -1, so each one's usual origin means the same.
void adoptOrigin(Module& m) {
  using enum spv::ExecutionMode;
  for (Id mode : m.children(m.entryPoints[0])) {
    if (modeKind(m, mode) == OriginUpperLeft || modeKind(m, mode) == PixelCenterInteger)
      fail("gl_FragCoord with origin_upper_left or pixel_center_integer is not supported");
    if (modeKind(m, mode) == OriginLowerLeft) m[mode].literals()[0] = uint32_t(OriginUpperLeft);
  }
}

}  // namespace

GlslVersion findGlslVersion(std::string_view text) {
  text = afterComments(text);
  std::istringstream line(std::string(text.substr(0, text.find('\n'))));
  char hash = 0;
  std::string directive;
  std::string profile;
  uint32_t number = 0;
  line >> hash >> directive >> number >> profile;
  return hash == '#' && directive == "version" ? GlslVersion{number, profile.starts_with("es")} : GlslVersion{};
}

bool predatesBindings(std::string_view text) {
  auto [number, isEs] = findGlslVersion(text);
  return number != 0 && number < (isEs ? 310 : 420) &&
         text.find("GL_ARB_shading_language_420pack") == std::string::npos;
}

std::string withVersionMacroOfEs300(std::string text) {
  constexpr std::string_view kMacro = "__VERSION__";
  for (size_t at = text.find(kMacro); at != std::string::npos; at = text.find(kMacro, at))
    text.replace(at, kMacro.size(), "(300      )");
  return text;
}

void adoptOpenGlModule(Module& m) {
  adoptOrigin(m);
  reverseTessellationOrder(m);
  // glslang declares these two in every vertex shader.
  IdMap<bool> isUsed = findUsedGlobals(m);
  removeGlobals(m, [&](Id global) {
    return !isUsed[global] &&
           (builtInOf(m, global) == spv::BuiltIn::VertexId || builtInOf(m, global) == spv::BuiltIn::InstanceId);
  });
  for (Id global : m.globals) {
    if (isGlobalVariable(m, global) && storageAt(m, global) == spv::StorageClass::AtomicCounter)
      failAt(m, global, "atomic counters are not supported; use atomicAdd on a storage buffer");
    if (builtInOf(m, global) == spv::BuiltIn::VertexId)
      decorate(m, global, Decoration::BuiltIn, uint32_t(spv::BuiltIn::VertexIndex));
    // glslang fills these in, and in OpenGL no binding means 0.
    removeDecoration(m, global, Decoration::DescriptorSet);
    if (decorationValue(m, global, Decoration::Binding) == 0) removeDecoration(m, global, Decoration::Binding);
  }
}

}  // namespace sheen
