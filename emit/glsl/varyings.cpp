// The declarations of a stage's inputs and outputs.
#include "emit/glsl/built_ins.h"
#include "emit/glsl/printer.h"
#include "emit/glsl/qualifiers.h"
#include "emit/lower/stage_structs.h"

namespace sheen::glsl {
namespace {

using spv::Decoration;
using namespace feature;

struct Interpolation {
  Decoration decoration;
  std::string_view word;
  const Feature* feature = nullptr;
};

// In the order that older versions insist on.
constexpr Interpolation kInterpolations[] = {
    {Decoration::Invariant, "invariant "},
    {Decoration::Flat, "flat "},
    {Decoration::NoPerspective, "noperspective ", &kNoPerspective},
    {Decoration::Centroid, "centroid "},
    {Decoration::Sample, "sample ", &kSampleInterpolation},
    {Decoration::Patch, "patch "},
    {Decoration::PerVertexKHR, "pervertexEXT ", &kBarycentrics},
    {Decoration::PerPrimitiveEXT, "perprimitiveEXT ", &kMesh},
};

bool isOfWholeBlock(Decoration kind) { return kind == Decoration::Patch || kind == Decoration::PerPrimitiveEXT; }

bool isDistance(const Module& m, Id id) {
  return builtInOf(m, id) == spv::BuiltIn::ClipDistance || builtInOf(m, id) == spv::BuiltIn::CullDistance;
}

// The variable, or else the first member of its block, that has the decoration.
Id ownerOf(const Module& m, Id variable, Decoration kind) {
  Id type = innermostElement(m, storedType(m, variable));
  if (hasDecoration(m, variable, kind) || !isStruct(m, type)) return variable;
  Ids all = members(m, type);
  auto owner = std::ranges::find_if(all, [&](Id member) { return hasDecoration(m, member, kind); });
  return owner == all.end() ? variable : *owner;
}

}  // namespace

// A built-in is declared only to say something about it.
void GlslPrinter::builtInVariable(Id id) {
  Id type = innermostElement(m, storedType(m, id));
  bool isInput = storageAt(m, id) == spv::StorageClass::Input;
  if (isStruct(m, type)) {
    bool saysSomething = std::ranges::any_of(members(m, type), [&](Id member) {
      return isDistance(m, member) || hasDecoration(m, member, Decoration::XfbBuffer) ||
             (!isInput && hasDecoration(m, member, Decoration::Invariant));
    });
    if (saysSomething) varying(id);
    return;
  }
  if (isDistance(m, id)) {
    out << (isInput ? "in " : "out ") << (dialect_.isEs() ? "highp " : "");
    declarator(storedType(m, id), id);
    out << ";\n";
  }
  if (!isInput && hasDecoration(m, id, Decoration::Invariant)) out << "invariant " << m.nameOf(id) << ";\n";
}

void GlslPrinter::varyingLayout(Id id, Id variable) {
  Qualifiers layout(m, out);
  layout.addFrom(id, Decoration::Location, "location");
  if (decorationValue(m, id, Decoration::Component).value_or(0) != 0) {
    prelude_.require(kComponent, variable);
    layout.addFrom(id, Decoration::Component, "component");
  }
  if (decorationValue(m, id, Decoration::Index).value_or(0) != 0) {
    prelude_.require(kDualSource, variable);
    layout.addFrom(id, Decoration::Index, "index");
  }
  Id stream = ownerOf(m, variable, Decoration::Stream);
  if (id == variable && decorationValue(m, stream, Decoration::Stream).value_or(0) != 0) {
    prelude_.require(kStreams, variable);
    layout.addFrom(stream, Decoration::Stream, "stream");
  }
  Id captured = ownerOf(m, variable, Decoration::XfbBuffer);
  if (hasMode(m, entryPoint_, spv::ExecutionMode::Xfb) && hasDecoration(m, captured, Decoration::XfbBuffer)) {
    if (id == variable) layout.addFrom(captured, Decoration::XfbBuffer, "xfb_buffer");
    if (id == variable) layout.addFrom(captured, Decoration::XfbStride, "xfb_stride");
    layout.addFrom(id, Decoration::Offset, "xfb_offset");
  }
  layout.close();
}

// `id` is the variable or a member of its block.
void GlslPrinter::varyingQualifiers(Id id, Id variable) {
  varyingLayout(id, variable);
  if (facesHost(m, variable)) return;
  bool isInput = storageAt(m, variable) == spv::StorageClass::Input;
  for (auto [decoration, word, feature] : kInterpolations) {
    bool applies = hasDecoration(m, id, decoration);
    if (isOfWholeBlock(decoration) && appliesThroughout(m, variable, decoration)) applies = id == variable;
    if (!applies || (decoration == Decoration::Invariant && isInput && dialect_.isEs())) continue;
    if (builtInOf(m, id) && decoration != Decoration::Invariant) continue;
    if (feature) prelude_.require(*feature, variable);
    out << word;
  }
}

// The stage decides how many vertices there are.
void GlslPrinter::varyingSuffix(Id variable) {
  Id type = storedType(m, variable);
  bool isArrayed = stage_ != spv::ExecutionModel::Fragment && isArrayedOverVertices(m, variable);
  if (isArrayed) out << "[]";
  arraySuffix(isArrayed ? partType(m, type) : type);
}

void GlslPrinter::varying(Id id) {
  bool isInput = storageAt(m, id) == spv::StorageClass::Input;
  Id type = innermostElement(m, storedType(m, id));
  if (isInput && facesHost(m, id) && bitWidth(m, type) == 64) prelude_.require(kDoubleAttributes, id);
  if (isBlock(id)) paragraph();
  varyingQualifiers(id, id);
  out << (isInput ? "in " : "out ");
  if (isBlock(id)) {
    prelude_.require(kVaryingBlocks, id);
    out << blockName(type);
    openBrace();
    for (Id member : members(m, type)) {
      line();
      varyingQualifiers(member, id);
      if (!builtInOf(m, member)) precision(m.typeOf(member), member);
      declarator(m.typeOf(member), member);
      out << ";\n";
    }
    closeBrace(names.isTransparent(id) ? "" : " ");
  } else {
    precision(type, id);
    typeName(type);
    out << ' ';
  }
  name(id);
  varyingSuffix(id);
  out << (isBlock(id) ? ";\n\n" : ";\n");
}

}  // namespace sheen::glsl
