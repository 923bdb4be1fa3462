#include "ir/semantics.h"

#include <fmt/core.h>

#include <charconv>

#include "ir/decorations.h"
#include "ir/image.h"
#include "ir/types.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr std::string_view kRegister = "register(";

}  // namespace

std::string_view semanticOf(const Module& m, Id target) {
  Id decoration = findDecoration(m, target, Decoration::UserSemantic);
  return m[decoration].literalCount() > 1 ? unpack(m[decoration].literals().subspan(1)) : "";
}

void setSemantic(Module& m, Id target, std::string_view text) {
  std::vector<uint32_t> literals{uint32_t(Decoration::UserSemantic)};
  appendPacked(literals, text);
  removeDecoration(m, target, Decoration::UserSemantic);
  attachDecoration(m, target, m.create(Op::DecorateString, {}, {}, literals));
}

Semantic splitSemantic(std::string_view text) {
  Semantic semantic{text.substr(0, text.find_last_not_of("0123456789") + 1)};
  std::from_chars(text.data() + semantic.name.size(), text.data() + text.size(), semantic.index);
  return semantic;
}

std::optional<SourceRegister> sourceRegisterOf(const Module& m, Id resource) {
  std::string_view text = semanticOf(m, resource);
  size_t comma = text.find(',');
  if (!text.starts_with(kRegister) || comma == std::string_view::npos) return std::nullopt;
  return SourceRegister{text[kRegister.size()], splitSemantic(text.substr(0, comma)).index,
                        splitSemantic(text.substr(0, text.size() - 1)).index};
}

void setSourceRegister(Module& m, Id resource, SourceRegister slot) {
  setSemantic(m, resource, fmt::format("{}{}{}, space{})", kRegister, slot.kind, slot.index, slot.space));
}

char registerClass(const Module& m, Id variable) {
  Id type = innermostElement(m, storedType(m, variable));
  switch (storageAt(m, variable)) {
    case StorageClass::Uniform:
    case StorageClass::ShaderRecordBufferKHR:
    case StorageClass::PushConstant: return 'b';
    case StorageClass::StorageBuffer: return appliesThroughout(m, variable, Decoration::NonWritable) ? 't' : 'u';
    case StorageClass::UniformConstant: {
      if (m[type].op != Op::TypeImage) return m[type].op == Op::TypeSampler ? 's' : 't';
      ImageType image = imageType(m, type);
      return image.storage && image.dim != spv::Dim::SubpassData ? 'u' : 't';
    }
    default: return 0;
  }
}

}  // namespace sheen
