#include <fmt/core.h>

#include <cstring>

#include "compiler/api/cache.h"
#include "compiler/api/pass_log.h"
#include "compiler/api/results.h"
#include "compiler/api/source_map.h"
#include "compiler/link.h"
#include "ir/error.h"

namespace sheen::api {
namespace {

using Severity = Diagnostic::Severity;

// What is returned when there is not even memory for a result.
constexpr sheen_diagnostic kNoMemory{1, "sheen", 0, "out of memory", "sheen: error: out of memory\n"};
template <class Raw>
constexpr Raw kFailure{.status = SHEEN_FAILED, .diagnostics = &kNoMemory, .diagnostic_count = 1, .log = ""};

// Nothing is thrown past this.
template <class Raw, class Owned, class Work>
const Raw* produce(Work work) noexcept {
  try {
    auto result = std::make_unique<Owned>();
    try {
      work(*result);
    } catch (const UsageError& error) {
      result->add({Severity::Error, "sheen", 0, error.what()}, SHEEN_WRONG_USAGE);
    } catch (const CompileError& error) {
      result->add({Severity::Error, error.file.empty() ? "sheen" : error.file, error.line, error.what()});
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      result->add({Severity::Error, "sheen", 0, error.what()});
    }
    return result.release();
  } catch (...) {
    return &kFailure<Raw>;
  }
}

// A caller that was built against another version has a shorter or longer struct.
template <class Options>
Options readOptions(const Options* given) {
  Options options{};
  if (given == nullptr) return options;
  if (given->struct_size <= sizeof(size_t)) throw UsageError("set struct_size to the size of the options");
  std::memcpy(&options, given, std::min(given->struct_size, sizeof options));
  return options;
}

template <class T>
std::span<const T> listOf(const T* items, size_t count) {
  if (items == nullptr && count != 0) throw UsageError("a list is null, but its count is not 0");
  return {items, count};
}

Target targetNamed(const char* name) {
  std::optional<Target> target = name == nullptr ? Target{} : Target::parse(name);
  if (!target) throw UsageError(fmt::format("unknown target '{}'; use {}", name, Target::listNames()));
  return *target;
}

// Names are short enough to need no allocation.
sheen_target describe(std::optional<Target> known) {
  if (!known) return {};
  sheen_target target{.extension = known->extension().data(), .is_text = int(known->isText())};
  known->name().copy(target.name, sizeof target.name - 1);
  return target;
}

struct Source {
  std::string name;
  std::string storage;
  std::string_view bytes;

  Source(const sheen_load_options& options, Settings& settings)
      : name(options.name != nullptr ? options.name : "<source>") {
    applyFlags(settings, listOf(options.flags, options.flag_count), Phase::Load);
    if (options.name == nullptr && options.data == nullptr)
      throw UsageError("give the shader's name, its data, or both");
    FileReader& reader = settings.load.source.reader;
    if (options.read_file != nullptr) {
      reader = [options](const std::string& path) -> std::optional<std::string> {
        const void* data = nullptr;
        size_t size = 0;
        if (options.read_file(options.user, path.c_str(), &data, &size) == 0) return std::nullopt;
        return std::string(static_cast<const char*>(data), data != nullptr ? size : 0);
      };
    }
    if (options.data == nullptr) {
      std::optional<std::string> read = reader ? reader(name) : readFile(name);
      if (!read) throw CompileError("there is no such file", name);
      storage = std::move(*read);
    }
    bytes = options.data == nullptr ? storage : std::string_view(static_cast<const char*>(options.data), options.size);
  }
};

void listIncludes(LoadedShader& loaded, const SourceFiles& files) {
  for (const auto& [path, isFound] : files.includes())
    (isFound ? loaded.found : loaded.missing).push_back(loaded.keep(path));
  loaded.includes = loaded.found.data();
  loaded.include_count = loaded.found.size();
  loaded.missing_includes = loaded.missing.data();
  loaded.missing_include_count = loaded.missing.size();
}

void loadInto(LoadedShader& loaded, const sheen_load_options& options) {
  Settings& settings = loaded.settings;
  Source source(options, settings);
  PassLog log(settings);
  settings.load.afterPass = log.observer();
  auto files = std::make_shared<SourceFiles>();
  // Reading SPIR-V is about as fast as reading an entry.
  bool usesCache = !settings.cacheDirectory.empty() && !settings.load.afterPass && !isSpirv(source.bytes);
  bool isHit = false;
  Result<Shader> shader = usesCache ? loadThroughCache(source.name, source.bytes, settings, files, isHit)
                                    : load(source.name, source.bytes, settings.load, files);
  settings.load = {};
  loaded.is_from_cache = int(isHit);
  loaded.log = loaded.keep(log.text(source.name));
  loaded.add(shader.diagnostics, settings);
  listIncludes(loaded, *files);
  if (!shader.value) return;
  loaded.shader = std::move(shader.value);
  loaded.reflected.describeConstants(loaded.shader->module);
  loaded.constants = loaded.reflected.view().constants;
  loaded.constant_count = loaded.reflected.view().constant_count;
}

const LoadedShader& successful(const sheen_shader* shader) {
  if (shader == nullptr || shader->status != SHEEN_OK) throw UsageError("the shader did not load");
  return *static_cast<const LoadedShader*>(shader);
}

Settings settingsFor(const LoadedShader& loaded, const sheen_emit_options& options) {
  Settings settings = loaded.settings;
  applyFlags(settings, listOf(options.flags, options.flag_count), Phase::Emit);
  for (const sheen_specialisation& given : listOf(options.specialisations, options.specialisation_count)) {
    settings.specialisations.push_back(
        {given.name != nullptr ? given.name : std::to_string(given.id), fmt::format("{}", given.value)});
  }
  return settings;
}

// The caller's own copy, for an emitter to use up.
std::optional<Shader> variantOf(const Shader& shader, const Settings& settings, EmittedOutput& output) {
  if (settings.specialisations.empty()) return shader;
  PassLog log(settings);
  Result<Shader> variant = specialise(shader, settings.specialisations, log.observer());
  output.log = output.keep(log.text(shader.name));
  output.add(variant.diagnostics, settings);
  return std::move(variant.value);
}

void finishReflection(EmittedOutput& output, Target target, const EmitReport& report, sheen_reflect wanted) {
  if (wanted == SHEEN_REFLECT_NOTHING) return;
  output.reflected.addSlots(target, report);
  output.reflection = &output.reflected.view();
  if (wanted == SHEEN_REFLECT_JSON_TOO) output.reflection_json = output.keep(toJson(*output.reflection));
}

// Null if none is wanted. The build for size leaves it out.
SourceMap* startSourceMap(EmittedOutput& output, const sheen_emit_options& options) {
  if (options.maps_source == 0) return nullptr;
  if constexpr (SHEEN_SOURCE_MAPS == 0) throw UsageError("a build without glslang makes no source maps");
  output.sourceMap = std::make_unique<SourceMap>();
  return static_cast<SourceMap*>(output.sourceMap.get());
}

void emitVariant(EmittedOutput& output, Shader&& variant, const Settings& settings, const sheen_emit_options& options) {
  Target target = targetNamed(options.target);
  bool reflects = options.reflect != SHEEN_REFLECT_NOTHING;
  Result<EmitOptions> controls = adaptOpenGlSource(variant, target, settings.emit);
  output.add(controls.diagnostics, settings);
  if (!controls.value) return;
  if (reflects) output.reflected.describe(variant.module);
  SourceMap* sourceMap = startSourceMap(output, options);
  controls.value->observer = sourceMap;
  EmitReport report;
  Result<std::string> code = emit(std::move(variant), target, *controls.value, reflects ? &report : nullptr);
  output.add(code.diagnostics, settings);
  if (!code.value) return;
  output.setCode(std::move(*code.value));
  if (sourceMap != nullptr) {
    output.origins = sourceMap->origins().data();
    output.origin_count = sourceMap->origins().size();
  }
  finishReflection(output, target, report, options.reflect);
}

void emitInto(EmittedOutput& output, const LoadedShader& loaded, const sheen_emit_options& options) {
  Settings settings = settingsFor(loaded, options);
  if (std::optional<Shader> variant = variantOf(*loaded.shader, settings, output))
    emitVariant(output, std::move(*variant), settings, options);
}

class Pipeline {
 public:
  void link(EmittedOutput& first, std::span<const sheen_shader* const> shaders,
            std::span<const sheen_emit_options* const> given) {
    for (size_t i = 0; i < shaders.size(); ++i) {
      const LoadedShader& loaded = successful(shaders[i]);
      const Settings& settings =
          settings_.emplace_back(settingsFor(loaded, options_.emplace_back(readOptions(given[i]))));
      if (targetNamed(options_[i].target) != targetNamed(options_[0].target))
        throw UsageError("linked stages must have one target");
      std::optional<Shader> variant = variantOf(*loaded.shader, settings, first);
      if (!variant) return;
      stages_.push_back({std::move(*variant), settings.emit});
    }
    first.add(sheen::link(stages_, targetNamed(options_[0].target)), settings_[0]);
    isLinked_ = first.status == SHEEN_OK;
  }

  void emit(EmittedOutput& output, size_t index) {
    if (!isLinked_ && index > 0) fail("the stages are not linked; the first output says why");
    if (!isLinked_) return;
    settings_[index].emit = stages_[index].options;
    emitVariant(output, std::move(stages_[index].shader), settings_[index], options_[index]);
  }

 private:
  std::vector<sheen_emit_options> options_;
  std::vector<Settings> settings_;
  std::vector<LinkedStage> stages_;
  bool isLinked_ = false;
};

}  // namespace
}  // namespace sheen::api

using namespace sheen::api;

const sheen_shader* sheen_load(const sheen_load_options* options) {
  return produce<sheen_shader, LoadedShader>([&](LoadedShader& loaded) { loadInto(loaded, readOptions(options)); });
}

void sheen_free_shader(const sheen_shader* shader) {
  if (shader != &kFailure<sheen_shader>) delete static_cast<const LoadedShader*>(shader);
}

const sheen_output* sheen_emit(const sheen_shader* shader, const sheen_emit_options* options) {
  return produce<sheen_output, EmittedOutput>(
      [&](EmittedOutput& output) { emitInto(output, successful(shader), readOptions(options)); });
}

void sheen_emit_linked(const sheen_shader* const* shaders, const sheen_emit_options* const* options, size_t count,
                       const sheen_output** outputs) {
  Pipeline pipeline;
  for (size_t i = 0; outputs != nullptr && i < count; ++i) {
    outputs[i] = produce<sheen_output, EmittedOutput>([&](EmittedOutput& output) {
      if (i == 0) pipeline.link(output, listOf(shaders, count), listOf(options, count));
      pipeline.emit(output, i);
    });
  }
}

const sheen_output* sheen_preprocess(const sheen_load_options* options) {
  return produce<sheen_output, EmittedOutput>([&](EmittedOutput& output) {
    Settings settings;
    Source source(readOptions(options), settings);
    sheen::Result<std::string> text = sheen::preprocess(source.name, source.bytes, settings.load.source);
    output.add(text.diagnostics, settings);
    if (text.value) output.setCode(std::move(*text.value));
  });
}

void sheen_free_output(const sheen_output* output) {
  if (output != &kFailure<sheen_output>) delete static_cast<const EmittedOutput*>(output);
}

const char* sheen_version() { return SHEEN_VERSION; }

sheen_target sheen_find_target(const char* name) {
  return describe(name != nullptr ? sheen::Target::parse(name) : std::nullopt);
}

sheen_target sheen_target_at(size_t index) { return describe(sheen::Target::at(index)); }

const sheen_flag* sheen_flag_at(size_t index) { return optionAt(index) != nullptr ? &optionAt(index)->flag : nullptr; }

const sheen_output* sheen_check_usage(const char* target, const char* const* flags, size_t flag_count) {
  return produce<sheen_output, EmittedOutput>([&](EmittedOutput& /*output*/) {
    targetNamed(target);
    Settings settings;
    applyFlags(settings, listOf(flags, flag_count), Phase::Load);
  });
}
