#include "compiler/api/cache.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "build_id.h"
#include "compiler/front_end.h"
#include "compiler/write_file.h"
#include "ir/archive.h"
#include "ir/error.h"

namespace sheen::api {
namespace {

namespace fs = std::filesystem;

// Each holds an equal share of the size, so that storing looks at few files.
constexpr uint32_t kFolders = 16;
constexpr std::string_view kExtension = ".sheen";

std::string hashOf(std::string_view bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

struct Include {
  std::string path;
  std::string hash;  // empty if there was no such file
};

template <class Archive>
void transfer(Archive& archive, std::vector<Include>& includes, std::vector<Diagnostic>& warnings) {
  archive.each(includes, [&](Include& include) { archive(include.path, include.hash); });
  archive.each(warnings, [&](Diagnostic& warning) {
    auto& [severity, file, line, message, sourceLine] = warning;
    archive(severity, file, line, message, sourceLine);
  });
}

class Entry {
 public:
  Entry(const std::string& name, std::string_view bytes, const Settings& settings)
      : name_(name), bytes_(bytes), settings_(settings) {
    key_ = hashOf(fmt::format("{} {} {} {} {}", kBuildId, frontEndVersion(), hashOf(name), hashOf(settings.loadFlags),
                              hashOf(bytes)));
    path_ = fs::path(settings.cacheDirectory) / key_.substr(0, 1) / (key_ + std::string(kExtension));
  }

  Result<Shader> read(const std::shared_ptr<SourceFiles>& files) const {
    std::error_code ignored;
    std::string stored = fs::is_regular_file(path_, ignored) ? readFile(path_) : "";
    std::string_view contents = std::string_view(stored).substr(std::min(key_.size(), stored.size()));
    // The key is inside what is summed, so that a file under the wrong name is damaged too.
    if (!stored.starts_with(hashOf(contents)) || !contents.starts_with(key_)) return {};

    ArchiveReader archive{contents.substr(key_.size())};
    std::vector<Include> includes;
    std::vector<Diagnostic> warnings;
    transfer(archive, includes, warnings);
    files->add(name_, bytes_);
    for (const Include& include : includes) {
      const std::string* text = files->include(include.path, settings_.load.source.reader);
      if ((text != nullptr ? hashOf(*text) : "") != include.hash) return {};
    }
    fs::last_write_time(path_, fs::file_time_type::clock::now(), ignored);
    const LoadOptions& options = settings_.load;
    Shader shader{name_, Module::restore(archive), files,
                  options.optimise ? std::optional(options.optimiser) : std::nullopt};
    shader.isForOpenGl = isOpenGlSource(bytes_, shader.module);
    return {std::move(shader), warnings};
  }

  void write(const Shader& shader, std::vector<Diagnostic> warnings) const {
    std::vector<Include> includes;
    for (const auto& [path, isFound] : shader.files->includes())
      includes.push_back({path, isFound ? hashOf(shader.files->texts().at(path)) : ""});
    ArchiveWriter archive{key_};
    transfer(archive, includes, warnings);
    shader.module.save(archive);
    if (key_.size() + archive.bytes.size() > settings_.cacheBytes / kFolders) return;
    fs::create_directories(path_.parent_path());
    replaceFile(path_, hashOf(archive.bytes) + archive.bytes);
    evictOldest();
  }

 private:
  // Other processes may be doing the same, so a file can vanish at any point. Only the cache's own files are touched,
  // among them what a killed process left half written.
  void evictOldest() const {
    std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> files;
    uintmax_t total = 0;
    for (const fs::directory_entry& file : fs::directory_iterator(path_.parent_path())) {
      std::string name = file.path().filename().string();
      bool isEntry = name.size() == key_.size() + kExtension.size() && name.ends_with(kExtension);
      std::error_code gone;
      uintmax_t size = isEntry || name.starts_with(kTemporaryPrefix) ? file.file_size(gone) : 0;
      if (size == 0 || gone) continue;
      files.emplace_back(file.last_write_time(gone), size, file.path());
      total += size;
    }
    std::sort(files.begin(), files.end(), std::greater());
    for (std::error_code gone; total > settings_.cacheBytes / kFolders; files.pop_back()) {
      total -= std::get<1>(files.back());
      fs::remove(std::get<2>(files.back()), gone);
    }
  }

  const std::string& name_;
  std::string_view bytes_;
  const Settings& settings_;
  std::string key_;
  fs::path path_;
};

}  // namespace

Result<Shader> loadThroughCache(const std::string& name, std::string_view bytes, const Settings& settings,
                                std::shared_ptr<SourceFiles>& files, bool& isHit) {
  Entry entry(name, bytes, settings);
  Result<Shader> shader;
  try {
    shader = entry.read(files);
  } catch (const CompileError&) {  // load() will meet it again if it is the shader's
    shader = {};
  }
  isHit = shader.value.has_value();
  if (isHit) return shader;
  files = std::make_shared<SourceFiles>();
  shader = load(name, bytes, settings.load, files);
  try {
    if (shader.value) entry.write(*shader.value, shader.diagnostics);
  } catch (const std::system_error& error) {
    shader.diagnostics.push_back({Diagnostic::Severity::Warning, settings.cacheDirectory, 0,
                                  "cannot write to the cache: " + error.code().message()});
  }
  return shader;
}

}  // namespace sheen::api
