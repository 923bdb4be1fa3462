#include "compiler/source.h"

#include <utf8.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "ir/error.h"
#include "ir/limits.h"

namespace sheen {
namespace {

using enum spv::ExecutionModel;

struct StageRow {
  spv::ExecutionModel stage;
  std::string_view extension;
  std::string_view name;
};

constexpr StageRow kStages[] = {
    {Vertex, "vert", "vertex"},
    {Fragment, "frag", "fragment"},
    {GLCompute, "comp", "compute"},
    {Geometry, "geom", "geometry"},
    {TessellationControl, "tesc", "tesscontrol"},
    {TessellationEvaluation, "tese", "tesseval"},
    {TaskEXT, "task", "task"},
    {MeshEXT, "mesh", "mesh"},
    {RayGenerationKHR, "rgen", "raygen"},
    {IntersectionKHR, "rint", "intersect"},
    {AnyHitKHR, "rahit", "anyhit"},
    {ClosestHitKHR, "rchit", "closest"},
    {MissKHR, "rmiss", "miss"},
    {CallableKHR, "rcall", "callable"},
};

// In lower case, without the dot.
std::string suffixOf(const std::filesystem::path& path) {
  std::string extension = path.extension().string().erase(0, 1);
  std::transform(extension.begin(), extension.end(), extension.begin(),
                 [](unsigned char c) { return char(std::tolower(c)); });
  return extension;
}

std::string decode(const std::string& name, std::string_view bytes) {
  if (bytes.substr(0, 2).find('\0') != std::string_view::npos)
    throw CompileError("the file starts with a zero byte; save it as UTF-8, or as UTF-16 with a byte-order mark", name);
  bool isBigEndian = bytes.starts_with("\xfe\xff");
  if (!isBigEndian && !bytes.starts_with("\xff\xfe"))
    return std::string(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
  if (bytes.size() % 2 != 0) throw CompileError("the file is marked as UTF-16 but has an odd length", name);
  std::u16string units;
  for (size_t at = 2; at < bytes.size(); at += 2) {
    units += char16_t(uint8_t(bytes[at + (isBigEndian ? 0 : 1)]) << 8 | uint8_t(bytes[at + (isBigEndian ? 1 : 0)]));
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw CompileError("the file is marked as UTF-16 but is not valid UTF-16", name);
  }
}

}  // namespace

std::optional<TargetEnvironment> TargetEnvironment::parse(std::string_view name) {
  if (name == "opengl") return TargetEnvironment{.isOpenGl = true};
  constexpr uint32_t kSpirvOfVulkan[] = {0, 3, 5, 6, 6};
  if (name == "vulkan") return TargetEnvironment{0, 0};
  for (uint32_t vulkan = 0; vulkan < std::size(kSpirvOfVulkan); ++vulkan) {
    if (name == fmt::format("vulkan1.{}", vulkan)) return TargetEnvironment{vulkan, kSpirvOfVulkan[vulkan]};
    for (uint32_t spirv = 0; spirv <= 6; ++spirv) {
      if (name == fmt::format("vulkan1.{}spv1.{}", vulkan, spirv)) return TargetEnvironment{vulkan, spirv};
    }
  }
  return std::nullopt;
}

std::optional<spv::ExecutionModel> parseStage(std::string_view name) {
  for (const StageRow& row : kStages) {
    if (name == row.extension || name == row.name) return row.stage;
  }
  return std::nullopt;
}

std::optional<spv::ExecutionModel> stageFromFileName(const std::string& name) {
  std::filesystem::path path(name);
  std::string extension = suffixOf(path);
  return parseStage(extension == "glsl" || extension == "hlsl" ? suffixOf(path.stem()) : extension);
}

std::string_view extensionOf(spv::ExecutionModel stage) {
  const StageRow* row = std::ranges::find(kStages, stage, &StageRow::stage);
  return row != std::end(kStages) ? row->extension : stage == TaskNV ? "task" : "mesh";
}

bool isNamedAsSpirv(const std::string& name) { return suffixOf(name) == "spv"; }

SourceLanguage languageFromFileName(const std::string& name) {
  return suffixOf(name) == "hlsl" ? SourceLanguage::Hlsl : SourceLanguage::Glsl;
}

std::string findStrayCharacter(std::string_view line) {
  const auto* stray =
      std::find_if(line.begin(), line.end(), [](unsigned char c) { return (c < ' ' && c != '\t') || c > '~'; });
  if (stray == line.end()) return {};
  if (utf8::find_invalid(stray, line.end()) == stray) return fmt::format("byte 0x{:02X}", uint8_t(*stray));
  return fmt::format("U+{:04X}", uint32_t(utf8::peek_next(stray, line.end())));
}

std::string readFile(const std::filesystem::path& path) {
  std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.string().c_str(), "rb"), std::fclose);
  std::string bytes;
  std::array<char, 1 << 14> chunk;
  while (size_t count = file ? std::fread(chunk.data(), 1, chunk.size(), file.get()) : 0) {
    bytes.append(chunk.data(), count);
    if (bytes.size() > limits::kFileBytes)
      throw CompileError(fmt::format("the file is larger than the limit of {} MiB", limits::kFileBytes >> 20),
                         path.string());
  }
  if (!file || std::ferror(file.get()) != 0)
    throw CompileError("cannot read the file: " + std::generic_category().message(errno), path.string());
  return bytes;
}

const std::string& SourceFiles::add(const std::string& name, std::string_view bytes) {
  auto known = texts_.find(name);
  if (known != texts_.end()) return known->second;
  return texts_[name] = decode(name, bytes);
}

const std::string* SourceFiles::include(const std::string& path, const FileReader& reader) {
  auto [tried, isNew] = includes_.try_emplace(path);
  if (!isNew) return tried->second ? &texts_.at(path) : nullptr;
  std::error_code ignored;
  std::optional<std::string> bytes = reader ? reader(path) : std::nullopt;
  if (!reader && std::filesystem::is_regular_file(path, ignored)) bytes = readFile(path);
  const std::string* text = bytes ? &add(path, *bytes) : nullptr;
  tried->second = text != nullptr;
  return text;
}

std::string SourceFiles::line(const std::string& name, uint32_t number) const {
  auto known = texts_.find(name);
  if (known == texts_.end() || number == 0) return {};
  std::string_view rest = known->second;
  while (--number > 0 && !rest.empty()) rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  return std::string(rest.substr(0, rest.find_first_of("\r\n")));
}

}  // namespace sheen
