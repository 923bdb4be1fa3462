// The one file that knows glslang.
#define ENABLE_HLSL  // without which its header hides some settings
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <charconv>
#include <list>
#include <set>
#include <sstream>

#include "compiler/front_end.h"
#include "compiler/glslang/deep_stack.h"
#include "compiler/glslang/false_constants.h"
#include "compiler/glslang/hlsl_rewrite.h"
#include "compiler/glslang/opengl_source.h"
#include "compiler/glslang/repairs.h"
#include "compiler/source_limits.h"
#include "ir/error.h"
#include "ir/limits.h"

namespace sheen {
namespace {

namespace fs = std::filesystem;

constexpr int kDefaultVersion = 450;
constexpr const char* kParserAdvice =
    " (for HLSL 2021 or shader model 6, which glslang lacks, SPIR-V from dxc is accepted)";

EShLanguage glslangStage(spv::ExecutionModel stage) {
  using enum spv::ExecutionModel;
  switch (stage) {
    case Fragment: return EShLangFragment;
    case GLCompute: return EShLangCompute;
    case Geometry: return EShLangGeometry;
    case TessellationControl: return EShLangTessControl;
    case TessellationEvaluation: return EShLangTessEvaluation;
    case TaskEXT: return EShLangTask;
    case MeshEXT: return EShLangMesh;
    case RayGenerationKHR: return EShLangRayGen;
    case IntersectionKHR: return EShLangIntersect;
    case AnyHitKHR: return EShLangAnyHit;
    case ClosestHitKHR: return EShLangClosestHit;
    case MissKHR: return EShLangMiss;
    case CallableKHR: return EShLangCallable;
    default: return EShLangVertex;
  }
}

bool hasPragmaOnce(const std::string& text) {
  size_t at = text.find("#pragma once");
  return at != std::string::npos && (at == 0 || text[at - 1] == '\n');
}

// "file" is looked for beside the file that includes it, and then, like <file>, in the include directories.
class Includer final : public glslang::TShader::Includer {
 public:
  std::optional<CompileError> error;  // glslang is not written to be thrown through
  SourceLimits limits;

  Includer(const SourceOptions& options, SourceFiles& files, bool isHlsl)
      : options_(options), files_(files), isHlsl_(isHlsl) {}

  IncludeResult* includeLocal(const char* header, const char* includer, size_t depth) override {
    return include(fs::path(includer).parent_path(), header, depth);
  }

  IncludeResult* includeSystem(const char* header, const char* /*includer*/, size_t depth) override {
    for (const std::string& directory : options_.includeDirectories) {
      if (IncludeResult* found = include(directory, header, depth)) return found;
    }
    return nullptr;
  }

  void restart() { once_.clear(); }

  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  IncludeResult* include(const fs::path& directory, std::string header, size_t depth) {
    std::replace(header.begin(), header.end(), '\\', '/');
    std::string path = (directory / header).generic_string();
    std::error_code ignored;
    if (error) return nullptr;
    try {
      const std::string* found = files_.include(path, options_.reader);
      if (found == nullptr) return nullptr;
      if (depth > limits::kIncludeDepth) {
        throw CompileError(fmt::format("includes nest deeper than the limit of {}", limits::kIncludeDepth), path);
      }
      const std::string& text = *found;
      includedBytes_ += text.size();
      if (++inclusions_ > limits::kInclusions || includedBytes_ > limits::kSourceBytes) {
        throw CompileError(fmt::format("includes come to more than the limit of {} files or {} MiB",
                                       limits::kInclusions, limits::kSourceBytes >> 20),
                           path);
      }
      limits.add(path, text);
      if (!isHlsl_) return new IncludeResult(path, text.data(), text.size(), nullptr);
      bool isRepeat = hasPragmaOnce(text) && !once_.insert(fs::weakly_canonical(path, ignored)).second;
      const std::string& given = texts_.emplace_back(isRepeat ? "" : spellOutCharacters(text));
      return new IncludeResult(path, given.data(), given.size(), nullptr);
    } catch (const CompileError& problem) {
      error = problem;
    } catch (const std::bad_alloc&) {
      error = CompileError("out of memory");
    }
    return nullptr;
  }

  const SourceOptions& options_;
  SourceFiles& files_;
  bool isHlsl_;
  size_t inclusions_ = 0;
  size_t includedBytes_ = 0;
  std::list<std::string> texts_;
  std::set<fs::path> once_;
};

// Reads lines such as "ERROR: a.frag:3: 'x' : undeclared identifier".
void collectDiagnostics(const std::string& log, const std::string& name, std::vector<Diagnostic>& diagnostics) {
  std::istringstream lines(log);
  for (std::string text; std::getline(lines, text);) {
    bool isError =
        text.starts_with("ERROR: ") || text.starts_with("error: ") || text.starts_with("Missing functionality: ");
    bool isSummary = text.find("compilation errors.") != std::string::npos ||
                     text.find("compilation terminated") != std::string::npos;
    if ((!isError && !text.starts_with("WARNING: ")) || isSummary) continue;
    Diagnostic diagnostic{isError ? Diagnostic::Severity::Error : Diagnostic::Severity::Warning, name};
    text.erase(0, text.find(": ") + 2);
    for (size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
      uint32_t line = 0;
      auto [end, problem] = std::from_chars(&text[colon + 1], text.data() + text.size(), line);
      if (problem != std::errc() || !std::string_view(end).starts_with(": ")) continue;
      if (text.substr(0, colon) != "0") diagnostic.file = text.substr(0, colon);
      diagnostic.line = line;
      text = end + 2;
      break;
    }
    if (text.starts_with("'' : ")) text.erase(0, 5);
    text.erase(0, text.find_first_not_of(' '));
    diagnostic.message = text.erase(text.find_last_not_of(' ') + 1);
    diagnostics.push_back(std::move(diagnostic));
  }
}

// Text pasted from a page or a document holds characters that look like spaces and dashes. glslang reports each of
// their bytes, and then loses its way.
void explainStrayCharacter(std::vector<Diagnostic>& diagnostics, const SourceFiles& files) {
  for (auto at = diagnostics.begin(); at != diagnostics.end(); ++at) {
    std::string stray =
        at->message.ends_with("unexpected token") ? findStrayCharacter(files.line(at->file, at->line)) : "";
    if (stray.empty()) continue;
    at->message = fmt::format("the character {} is allowed only in a comment", stray);
    diagnostics.erase(at + 1, diagnostics.end());
    return;
  }
}

// In place of the rewritten text that glslang saw.
void embedSourceFiles(Module& m, const SourceFiles& files) {
  constexpr size_t kBytesPerInstruction = 200'000;
  std::vector<uint32_t> language = Words(m[m.debug.sources[0]].literals().first(2)).copy();
  m.debug.sources.clear();
  for (const auto& [name, text] : files.texts()) {
    Id file = m.create(Op::String);
    m[file].name = m.strings.intern(name);
    for (size_t at = 0; at < text.size(); at += kBytesPerInstruction) {
      std::vector<uint32_t> words = at == 0 ? language : std::vector<uint32_t>();
      appendPacked(words, std::string_view(text).substr(at, kBytesPerInstruction));
      m.debug.sources.push_back(at == 0 ? m.create(Op::Source, {}, {file}, words)
                                        : m.create(Op::SourceContinued, {}, {}, words));
    }
  }
}

class Compilation {
 public:
  Compilation(const std::string& name, const std::string& text, SourceLanguage language, bool isOpenGl,
              const SourceOptions& options, SourceFiles& files)
      : name_(name),
        text_(text),
        isHlsl_(language == SourceLanguage::Hlsl),
        isOpenGl_(isOpenGl),
        options_(options),
        files_(files),
        includer_(options, files, isHlsl_) {
    // Its built-in tables take about a tenth of a second, so SPIR-V input must never come here.
    [[maybe_unused]] static const bool kStarted = glslang::InitializeProcess();
    if (!isHlsl_) preamble_ = "#extension GL_GOOGLE_include_directive : enable\n";
    for (std::string define : options.defines) {
      if (define.find_first_of("\r\n") != std::string::npos || define.ends_with('\\'))
        fail("a -D definition must be one line");
      if (size_t equals = define.find('='); equals != std::string::npos) define[equals] = ' ';
      preamble_ += "#define " + define + "\n";
    }
    includer_.limits.add("-D", defines_ = preamble_);
    includer_.limits.add(name, text);
  }

  Result<Module> run(const PassObserver& afterPass) {
    Result<Module> result;
    std::vector<uint32_t> words;
    EShLanguage stage = glslangStage(findStage());
    if (isHlsl_) rewrite(stage);
    if (isEs300()) replaceText(withVersionMacroOfEs300(text_));
    glslang::TShader shader(stage);
    configure(shader);
    glslang::TProgram program;
    program.addShader(&shader);
    bool parsed = shader.parse(GetDefaultResources(), kDefaultVersion, false, messages(), includer_);
    if (includer_.error) throw CompileError(*includer_.error);
    bool linked = parsed && program.link(messages()) && (isOpenGl_ || program.mapIO());
    collectDiagnostics(std::string(shader.getInfoLog()) + program.getInfoLog(), name_, result.diagnostics);

    explainStrayCharacter(result.diagnostics, files_);
    std::erase_if(result.diagnostics, [](auto& d) { return d.message.ends_with("'#pragma once' : not implemented"); });
    auto firstError = std::ranges::find(result.diagnostics, Diagnostic::Severity::Error, &Diagnostic::severity);
    if (isHlsl_ && !parsed && firstError != result.diagnostics.end()) firstError->message += kParserAdvice;

    if (linked) {
      glslang::SpvOptions generation;
      generation.generateDebugInfo = true;
      generation.disableOptimizer = true;
      ::spv::SpvBuildLogger logger;
      glslang::GlslangToSpv(*program.getIntermediate(stage), words, &logger, &generation);
      collectDiagnostics(logger.getAllMessages(), name_, result.diagnostics);
    }
    // That one matters only if its result does, which the repairs find out.
    bool skippedSwizzle = std::erase_if(result.diagnostics, [](auto& d) { return d.message == "matrix swizzle"; }) > 0;
    bool hasError = false;
    for (Diagnostic& diagnostic : result.diagnostics) {
      // glslang only warns of this in HLSL, and writes an empty function.
      if (diagnostic.message.ends_with("Entry point not found")) {
        diagnostic = {Diagnostic::Severity::Error, name_, 0,
                      fmt::format("there is no entry point '{}'; name it with -e", entryPoint())};
      }
      hasError |= diagnostic.severity == Diagnostic::Severity::Error;
    }
    if (!linked && !hasError) fail("glslang failed: {}{}", shader.getInfoLog(), program.getInfoLog());
    if (hasError) return result;
    computeFalseConstants(words);
    result.value = isHlsl_ ? readHlslOutput(words, options_, skippedSwizzle, afterPass) : readGlslOutput(words);
    if (isOpenGl_) adoptOpenGlModule(*result.value);
    if (isHlsl_ && options_.keepsLines) embedSourceFiles(*result.value, files_);
    return result;
  }

  Result<std::string> expand() {
    Result<std::string> result{""};
    if (isHlsl_) replaceText(spellOutCharacters(text_));
    bool isValid = preprocess(EShLangVertex, *result.value, &result.diagnostics);
    if (includer_.error) throw CompileError(*includer_.error);
    if (!isValid) result.value.reset();
    return result;
  }

 private:
  const char* entryPoint() const { return options_.entryPoint.empty() ? "main" : options_.entryPoint.c_str(); }

  bool isEs300() const { return isOpenGl_ && findGlslVersion(text_).number == 300; }

  EShMessages messages() const {
    return EShMessages(EShMsgSpvRules | (isOpenGl_ ? EShMsgDefault : EShMsgVulkanRules) |
                       (options_.keepsLines ? EShMsgDebugInfo : EShMsgDefault) |
                       (isHlsl_ ? EShMsgReadHlsl : EShMsgCascadingErrors));
  }

  void configure(glslang::TShader& shader) const {
    const TargetEnvironment& environment = options_.environment;
    glslang::EShClient client = isOpenGl_ ? glslang::EShClientOpenGL : glslang::EShClientVulkan;
    shader.setStringsWithLengthsAndNames(&textPointer_, &length_, &namePointer_, 1);
    shader.setPreamble(preamble_.c_str());
    shader.setEnvInput(isHlsl_ ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, shader.getStage(), client, 100);
    shader.setEnvClient(
        client, isOpenGl_ ? glslang::EShTargetOpenGL_450
                          : glslang::EShTargetClientVersion(1U << 22 | std::min(environment.vulkanMinor, 3U) << 12));
    if (isEs300()) shader.setOverrideVersion(310);
    shader.setEnvTarget(glslang::EShTargetSpv,
                        glslang::EShTargetLanguageVersion(1U << 16 | environment.spirvMinor << 8));
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    shader.setEntryPoint(entryPoint());
    // GLSL's function is `main` whatever the entry point is called. HLSL's SV_Position.w is w, not its reciprocal.
    if (!isHlsl_) return shader.setSourceEntryPoint("main");
    shader.setDxPositionW(true);
    shader.setNanMinMaxClamp(true);
    shader.setEnvTargetHlslFunctionality1();
  }

  bool preprocess(EShLanguage stage, std::string& text, std::vector<Diagnostic>* diagnostics = nullptr) {
    glslang::TShader shader(stage);
    configure(shader);
    bool isValid = shader.preprocess(GetDefaultResources(), kDefaultVersion, ENoProfile, false, false, messages(),
                                     &text, includer_);
    includer_.restart();
    includer_.limits.restart();
    includer_.limits.add(name_, text_);
    if (diagnostics != nullptr) collectDiagnostics(shader.getInfoLog(), name_, *diagnostics);
    return isValid;
  }

  // Text that does not get through the preprocessor stays as it is, and its errors come out when it is parsed.
  void rewrite(EShLanguage stage) {
    std::string text;
    replaceText(spellOutCharacters(text_));
    if (!preprocess(stage, text)) return;
    RewrittenHlsl rewritten = rewriteHlsl(text, name_);
    preamble_ = std::move(rewritten.prelude);
    replaceText(std::move(rewritten.text));
  }

  void replaceText(std::string text) {
    rewritten_ = std::move(text);
    textPointer_ = rewritten_.data();
    length_ = int(rewritten_.size());
  }

  std::optional<spv::ExecutionModel> stageFromPragma() {
    if (text_.find("shader_stage") == std::string::npos) return std::nullopt;
    std::string text;
    preprocess(EShLangVertex, text);
    std::erase(text, ' ');
    constexpr std::string_view kPragma = "#pragmashader_stage(";
    size_t start = text.find(kPragma);
    if (start == std::string::npos) return std::nullopt;
    start += kPragma.size();
    std::string word = text.substr(start, text.find_first_of(")\n", start) - start);
    if (!parseStage(word)) fail("#pragma shader_stage names the unknown stage '{}'", word);
    return parseStage(word);
  }

  spv::ExecutionModel findStage() {
    std::optional<spv::ExecutionModel> stage = options_.stage ? options_.stage : stageFromPragma();
    if (!stage) stage = stageFromFileName(name_);
    if (!stage) fail("the stage is unknown: give -S, a name such as a.frag or a.frag.hlsl, or #pragma shader_stage");
    return *stage;
  }

  const std::string& name_;
  const std::string& text_;
  bool isHlsl_;
  bool isOpenGl_;
  const SourceOptions& options_;
  const SourceFiles& files_;
  Includer includer_;
  std::string defines_;
  std::string preamble_;
  std::string rewritten_;
  // glslang keeps pointers to these.
  const char* textPointer_ = text_.data();
  const char* namePointer_ = name_.c_str();
  int length_ = int(text_.size());
};

// Nothing in GLSL says which API it is for. Its version says which is likelier, and the rules of one may refuse it.
bool isLikelyOpenGl(const std::string& text, SourceLanguage language, const SourceOptions& options) {
  return language == SourceLanguage::Glsl && (options.environment.isOpenGl || predatesBindings(text));
}

bool mayCallHost(const std::string& text, const SourceOptions& options) {
  return options.reader && text.find("include") != std::string::npos;
}

}  // namespace

Result<Module> compileSource(const std::string& name, const std::string& text, const SourceOptions& options,
                             SourceFiles& files, const PassObserver& afterPass) {
  Result<Module> result;
  SourceLanguage language = options.language.value_or(languageFromFileName(name));
  auto compile = [&](bool isOpenGl) {
    return Compilation(name, text, language, isOpenGl, options, files).run(afterPass);
  };
  runOnDeepStack(mayCallHost(text, options), [&] {
    bool isOpenGl = isLikelyOpenGl(text, language, options);
    result = compile(isOpenGl);
    if (result.value || language != SourceLanguage::Glsl || options.environment.isOpenGl) return;
    Result<Module> other = compile(!isOpenGl);
    if (other.value || other.diagnostics.size() < result.diagnostics.size()) result = std::move(other);
  });
  return result;
}

Result<std::string> preprocessSource(const std::string& name, const std::string& text, const SourceOptions& options,
                                     SourceFiles& files) {
  Result<std::string> result;
  SourceLanguage language = options.language.value_or(languageFromFileName(name));
  bool isOpenGl = isLikelyOpenGl(text, language, options);
  runOnDeepStack(mayCallHost(text, options),
                 [&] { result = Compilation(name, text, language, isOpenGl, options, files).expand(); });
  return result;
}

std::string frontEndVersion() {
  glslang::Version version = glslang::GetVersion();
  return fmt::format("glslang {}.{}.{}", version.major, version.minor, version.patch);
}

}  // namespace sheen
