// Source files, and what the caller says about them.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/grammar/enums.h"

namespace sheen {

enum class SourceLanguage : uint8_t { Glsl, Hlsl };

struct TargetEnvironment {
  uint32_t vulkanMinor = 1;
  uint32_t spirvMinor = 3;
  bool isOpenGl = false;  // GLSL follows OpenGL's rules, even where Vulkan's would take it

  // "opengl", "vulkan", or "vulkan1.0" to "vulkan1.4", which may be followed by a SPIR-V version: "vulkan1.1spv1.4".
  static std::optional<TargetEnvironment> parse(std::string_view name);
};

// Gives nothing if there is no such file.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

struct SourceOptions {
  std::optional<SourceLanguage> language;    // else from the file's name
  std::optional<spv::ExecutionModel> stage;  // else from `#pragma shader_stage` or the file's name
  std::string entryPoint;                    // "main" if empty; in SPIR-V, all entry points if empty
  std::vector<std::string> defines;          // NAME or NAME=VALUE
  std::vector<std::string> includeDirectories;
  FileReader reader;  // for includes; the file system if empty
  TargetEnvironment environment;
  bool separatesRegisterClasses = true;  // HLSL: if not, t0 and b0 both have binding 0
  bool keepsLines = false;               // in the output, along with the source text in SPIR-V
};

// Takes a file extension such as "frag", or a name such as "fragment".
std::optional<spv::ExecutionModel> parseStage(std::string_view name);
std::optional<spv::ExecutionModel> stageFromFileName(const std::string& name);
std::string_view extensionOf(spv::ExecutionModel stage);
bool isNamedAsSpirv(const std::string& name);
SourceLanguage languageFromFileName(const std::string& name);

// The first character of a line that neither language has, such as "U+00A0"; empty if there is none.
std::string findStrayCharacter(std::string_view line);

// Throws CompileError, with the system's reason.
std::string readFile(const std::filesystem::path& path);

// The text of every file that went into a shader, as UTF-8, for the front end and for quoting in diagnostics.
class SourceFiles {
 public:
  // A byte-order mark selects UTF-16, and is dropped.
  const std::string& add(const std::string& name, std::string_view bytes);
  // Adds the file, or gives null if there is none. Either way, includes() remembers.
  const std::string* include(const std::string& path, const FileReader& reader);
  // Each path that was tried, and whether it was found.
  const std::map<std::string, bool>& includes() const { return includes_; }
  // Counting from 1. Empty if there is no such file or line.
  std::string line(const std::string& name, uint32_t number) const;
  const std::map<std::string, std::string>& texts() const { return texts_; }

 private:
  std::map<std::string, std::string> texts_;
  std::map<std::string, bool> includes_;
};

}  // namespace sheen
