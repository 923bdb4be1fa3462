// The names that GLSL dictates, or that the host and the other stages know.
#include <fmt/core.h>

#include "emit/glsl/built_ins.h"
#include "emit/glsl/printer.h"
#include "emit/glsl/syntax.h"
#include "emit/lower/opengl_source.h"
#include "emit/lower/stage_structs.h"

namespace sheen::glsl {

void GlslPrinter::keepName(Id id) {
  std::string_view name = m.nameOf(id);
  if (name.empty() || names.has(id)) return;
  if (!canKeepInOpenGl(name)) refuse(id, fmt::format("the name '{}', by which OpenGL would match it,", name));
  // Members are each in their own struct, and an input block may be called as an output block is.
  if (m[id].op == Op::Member || types_[id].blocks > 0 || keptNames_.insert(name).second) names.fix(id, name);
}

void GlslPrinter::keepNamesInType(Id type) {
  type = innermostElement(m, type);
  if (!isStruct(m, type) || names.has(type)) return;
  keepName(type);
  for (Id member : members(m, type)) {
    keepName(member);
    keepNamesInType(m.typeOf(member));
  }
}

void GlslPrinter::nameInterface() {
  names.fix(entryFunction(m, entryPoint_), "main");
  for (size_t axis = 0; Id size : workgroupSize(m, entryPoint_)) {
    std::string text = fmt::format("gl_WorkGroupSize.{}", "xyz"[axis++]);
    if (m[size].op == Op::SpecConstant) names.fix(size, isSigned(m, m.typeOf(size)) ? "int(" + text + ")" : text);
  }
  for (Id global : dialect_.isVulkan() ? Ids() : Ids(m.globals)) {
    if (!isMatchedByName(m, global)) continue;
    if (!isBlock(global)) keepName(global);
    keepNamesInType(storedType(m, global));
  }
  for (Id id : declarations.list()) {
    if (isPhysicalPointer(m, id) && types_[id].isData) names.fix(id, blockName(pointee(m, id)));
    if (m[id].op != Op::Variable) continue;
    Id type = storedType(m, id);
    if (isStageVariable(m, id) && holdsBuiltIns(m, id)) {
      names.fix(id, m.nameOf(id));
      Id block = innermostElement(m, type);
      if (!isStruct(m, block)) continue;
      names.fix(block, m.nameOf(block));
      for (Id member : members(m, block)) names.fix(member, m.nameOf(member));
    } else if (isPlainUniform(id)) {  // named like the block, so that the host knows its members by the same names
      Id block = innermostElement(m, type);
      names.fix(id, names.fresh(m.nameOf(block)));
    } else if (!m[id].name && isStruct(m, type) && types_[type].blocks == 1 && !types_[type].isData && isBlock(id)) {
      names.fix(id, "");
      for (Id member : members(m, type)) names.assignGlobal(member, "member");
    }
  }
}

std::string GlslPrinter::nameForHost(Id resource) {
  return blockNames_[resource].empty() ? resourceName(resource) : blockNames_[resource];
}

// Every block needs a name of its own, and the struct's is free for the first unless it is declared too.
std::string GlslPrinter::blockName(Id structure) {
  if (!isStruct(m, structure)) return std::string(names.fresh("Pointer"));
  names.assignGlobal(structure, "Block");
  std::string own = names.text(structure);
  return types_[structure].isData || std::exchange(types_[structure].gaveName, true) ? std::string(names.fresh(own))
                                                                                     : own;
}

}  // namespace sheen::glsl
