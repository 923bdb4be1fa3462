#include "compiler/compiler.h"

#include "compiler/front_end.h"
#include "compiler/read/read_spirv.h"
#include "emit/glsl/emit_glsl.h"
#include "emit/hlsl/emit_hlsl.h"
#include "emit/lower/controls.h"
#include "emit/lower/opengl_source.h"
#include "emit/lower/strip.h"
#include "emit/lower/unused.h"
#include "emit/msl/emit_msl.h"
#include "emit/spirv/emit_spirv.h"
#include "ir/debug.h"
#include "ir/edit/globals.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/text/print.h"
#include "restructure/print_regions.h"

namespace sheen {
namespace {

using Language = Target::Language;

constexpr std::string_view kLittleEndianMagic = "\x03\x02\x23\x07";
constexpr std::string_view kBigEndianMagic = "\x07\x23\x02\x03";

Module readSpirvBytes(std::string_view bytes) {
  if (bytes.size() % 4 != 0) fail("invalid SPIR-V: its size is not a whole number of words");
  bool isSwapped = bytes.starts_with(kBigEndianMagic);
  if (!isSwapped && reinterpret_cast<uintptr_t>(bytes.data()) % alignof(uint32_t) == 0)
    return readSpirv({reinterpret_cast<const uint32_t*>(bytes.data()), bytes.size() / 4});
  std::vector<uint32_t> words(bytes.size() / 4);
  bytes.copy(reinterpret_cast<char*>(words.data()), bytes.size());
  for (uint32_t& word : words) {
    if (isSwapped) word = word >> 24 | (word >> 8 & 0xff00) | (word << 8 & 0xff0000) | word << 24;
  }
  return readSpirv(words);
}

std::string describeEntryPoints(const Module& m) {
  std::string list;
  for (Id entryPoint : m.entryPoints) {
    list +=
        fmt::format("{}'{}' ({})", list.empty() ? "" : ", ", m.nameOf(entryPoint), spv::nameOf(stageOf(m, entryPoint)));
  }
  return list;
}

// -S only chooses among several, so that one command line can serve source and SPIR-V together.
void selectEntryPoint(Module& m, const SourceOptions& options) {
  if (options.entryPoint.empty() && (!options.stage || m.entryPoints.size() == 1)) return;
  std::vector<Id> matches = m.entryPoints;
  std::erase_if(matches, [&](Id entryPoint) {
    return (!options.entryPoint.empty() && m.nameOf(entryPoint) != options.entryPoint) ||
           (m.entryPoints.size() > 1 && options.stage && stageOf(m, entryPoint) != options.stage);
  });
  if (matches.size() != 1) fail("-e and -S must pick one of the module's entry points: {}", describeEntryPoints(m));
  keepOnlyEntryPoint(m, matches[0]);
}

std::string writeSpirv(Module& m, Target target, EmitContext& context, bool optimise) {
  const std::string& name = context.options.entryPointName;
  if (!name.empty() && m.entryPoints.size() != 1)
    fail("only one entry point can be renamed; pick it with -e: {}", describeEntryPoints(m));
  if (name.find('\0') != std::string::npos) fail("an entry point's name cannot hold a null character");
  if (!name.empty()) m[m.entryPoints[0]].name = m.strings.intern(name);
  context.slots.placeDescriptors(m);
  uint32_t version = target.version == 0 ? m.header.spirvVersion : spv::version(1, target.version % 10);
  std::vector<uint32_t> words = emitSpirv(m, version, optimise, context.options.observer);
  context.slots.report(m, [&](Id resource) { return std::string(m.nameOf(resource)); });
  context.describe(10 + (version >> 8 & 0xff), m.entryPoints.size() == 1 ? m.nameOf(m.entryPoints[0]) : "");
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

ZeroBased zeroBasedIn(Target target) {
  return {.vertices = target.language == Language::Hlsl,
          .instances = target.language == Language::Hlsl || target.isOpenGl()};
}

std::string emitWithout(Ids leftOut, Module& m, Target target, const EmitOptions& options, EmitReport* report,
                        bool optimise) {
  if (report != nullptr) *report = {};
  if (options.observer != nullptr) options.observer->restart();
  EmitContext context(m, options, report);
  if (!leftOut.empty()) {
    IdMap<bool> isLeftOut;
    for (Id global : leftOut) isLeftOut[global] = true;
    removeGlobals(m, [&](Id global) { return isLeftOut.get(global); });
  }
  if (options.strips) strip(m);
  if (target.isText()) dropDebugInfo(m);
  applyControls(m, options, zeroBasedIn(target));
  if (target.language == Language::Ir) return printModule(m);
  if (target.language == Language::Regions) return printRegions(m, restructure(m));
  if (target.language == Language::Spirv) return writeSpirv(m, target, context, optimise);

  if (m.entryPoints.size() > 1) fail("text holds one entry point; pick one with -e: {}", describeEntryPoints(m));
  if (target.language == Language::Glsl) return emitGlsl(m, {}, context);
  if (target.isOpenGl()) {
    using Api = glsl::Dialect::Api;
    bool isEs = target.language == Language::Essl;
    return emitGlsl(m, {isEs ? Api::Es : Api::Desktop, std::max(target.version * 10, isEs ? 300U : 330U)}, context);
  }
  if (target.language == Language::Msl) return emitMsl(m, target.version, context);
  return emitHlsl(m, target.version, context);
}

// What is unused stays, unless it is why the shader is refused. OpenGL's emitter sees to that by itself.
std::string emitModule(Module& m, Target target, const EmitOptions& options, EmitReport* report, bool optimise) {
  bool mayRefuse = target.language == Language::Hlsl || target.language == Language::Msl;
  std::vector<Id> oddities = mayRefuse && m.entryPoints.size() == 1 ? findUnusedOddities(m) : std::vector<Id>();
  if (!oddities.empty()) {
    try {
      Module whole(m);
      return emitWithout({}, whole, target, options, report, optimise);
    } catch (const CompileError&) {  // NOLINT(bugprone-empty-catch): if it fails again, that error is the one to give
    }
  }
  return emitWithout(oddities, m, target, options, report, optimise);
}

// Runs `work(result)`, and turns what it throws into a diagnostic.
template <class T, class Work>
Result<T> diagnose(const std::string& name, const SourceFiles& files, Work work) {
  Result<T> result;
  try {
    work(result);
  } catch (const CompileError& error) {
    result.diagnostics.push_back(
        {Diagnostic::Severity::Error, error.file.empty() ? name : error.file, error.line, error.what()});
  } catch (const std::bad_alloc&) {
    result.diagnostics.push_back({Diagnostic::Severity::Error, name, 0, "out of memory"});
  }
  for (Diagnostic& diagnostic : result.diagnostics)
    diagnostic.sourceLine = files.line(diagnostic.file, diagnostic.line);
  return result;
}

}  // namespace

bool isSpirv(std::string_view bytes) {
  return bytes.starts_with(kLittleEndianMagic) || bytes.starts_with(kBigEndianMagic);
}

Result<std::string> preprocess(const std::string& name, std::string_view bytes, const SourceOptions& options) {
  SourceFiles files;
  return diagnose<std::string>(name, files, [&](Result<std::string>& result) {
    if (isSpirv(bytes)) fail("SPIR-V cannot be preprocessed");
    result = preprocessSource(name, files.add(name, bytes), options, files);
  });
}

Result<Shader> load(const std::string& name, std::string_view bytes, const LoadOptions& options,
                    const std::shared_ptr<SourceFiles>& files) {
  Result<Module> loaded = diagnose<Module>(name, *files, [&](Result<Module>& result) {
    if (!isSpirv(bytes) && isNamedAsSpirv(name) && !options.source.language) {
      fail("this is not a SPIR-V binary: it does not start with the magic number");
    }
    result = isSpirv(bytes) ? Result<Module>{readSpirvBytes(bytes)}
                            : compileSource(name, files->add(name, bytes), options.source, *files, options.afterPass);
    if (!result.value) return;
    Module m = *std::exchange(result.value, std::nullopt);
    if (isSpirv(bytes)) selectEntryPoint(m, options.source);
    m.debug.writesLines = options.source.keepsLines;
    if (options.afterPass) options.afterPass("read", m);
    legalise(m, options.afterPass);
    if (options.optimise) optimise(m, options.optimiser, options.afterPass);
    result.value = std::move(m);
  });
  if (!loaded.value) return {std::nullopt, std::move(loaded.diagnostics)};
  std::optional<OptimiseOptions> optimiser = options.optimise ? std::optional(options.optimiser) : std::nullopt;
  bool isForOpenGl = isOpenGlSource(bytes, *loaded.value);
  return {Shader{name, std::move(*loaded.value), files, std::move(optimiser), isForOpenGl},
          std::move(loaded.diagnostics)};
}

Result<Shader> specialise(const Shader& shader, const std::vector<Specialisation>& values,
                          const PassObserver& afterPass) {
  return diagnose<Shader>(shader.name, *shader.files, [&](Result<Shader>& result) {
    Shader variant = shader;
    specialise(variant.module, values);
    if (afterPass) afterPass("specialise", variant.module);
    if (variant.optimiser) optimise(variant.module, *variant.optimiser, afterPass);
    result.value = std::move(variant);
  });
}

bool isOpenGlSource(std::string_view bytes, const Module& loaded) {
  return !isSpirv(bytes) && hasOpenGlInterface(loaded);
}

Result<EmitOptions> adaptOpenGlSource(Shader& shader, Target target, const EmitOptions& options) {
  return diagnose<EmitOptions>(shader.name, *shader.files, [&](Result<EmitOptions>& result) {
    EmitOptions adapted = options;
    bool adapts = std::exchange(shader.isForOpenGl, false) && target.language != Language::Ir;
    if (adapts && target.isOpenGl()) {
      adapted.strips = false;  // its names are its interface
    } else if (adapts && adoptVulkanInterface(shader.module) && options.baseInstance == BaseRule::Include) {
      adapted.baseInstance = BaseRule::Exclude;
    }
    result.value = std::move(adapted);
  });
}

Result<std::string> emit(const Shader& shader, Target target, const EmitOptions& options, EmitReport* report) {
  if (shader.isForOpenGl) return emit(Shader(shader), target, options, report);
  return diagnose<std::string>(shader.name, *shader.files, [&](Result<std::string>& result) {
    Module copy(shader.module);
    result.value = emitModule(copy, target, options, report, shader.optimiser.has_value());
  });
}

Result<std::string> emit(Shader&& shader, Target target, const EmitOptions& options, EmitReport* report) {
  if (shader.isForOpenGl) {
    Result<EmitOptions> adapted = adaptOpenGlSource(shader, target, options);
    if (!adapted.value) return {std::nullopt, adapted.diagnostics};
    return emit(std::move(shader), target, *adapted.value, report);
  }
  return diagnose<std::string>(shader.name, *shader.files, [&](Result<std::string>& result) {
    result.value = emitModule(shader.module, target, options, report, shader.optimiser.has_value());
  });
}

}  // namespace sheen
