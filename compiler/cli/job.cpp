#include "compiler/cli/job.h"

#include <algorithm>
#include <fstream>

#include "compiler/cli/header.h"
#include "compiler/write_file.h"

namespace sheen::cli {
namespace {

namespace fs = std::filesystem;
using Product = Options::Product;

bool holds(const fs::path& file, std::string_view bytes) {
  std::string contents(bytes.size() + 1, '\0');
  std::streamsize size = std::ifstream(file, std::ios::binary).rdbuf()->sgetn(contents.data(), std::ssize(contents));
  return size == std::ssize(bytes) && contents.starts_with(bytes);
}

// Replacing a file costs many times what reading it does, and a rebuild changes few. A build system needs only the
// date.
bool touchIfUnchanged(const fs::path& file, std::string_view bytes) {
  if (!holds(file, bytes)) return false;
  std::error_code problem;
  fs::last_write_time(file, fs::file_time_type::clock::now(), problem);
  return !problem;
}

void writeOutput(const fs::path& path, std::string_view bytes) {
  if (path == "-") return writeAll(stdout, bytes);
  std::error_code ignored;
  fs::file_status status = fs::symlink_status(path, ignored);
  // A device or a pipe cannot be replaced, and a link is followed rather than replaced.
  if (fs::exists(status) && !fs::is_regular_file(status) && !fs::is_regular_file(path, ignored)) {
    return writeAll(std::fopen(path.string().c_str(), "wb"), bytes);
  }
  if (fs::is_regular_file(status) && !bytes.empty() && touchIfUnchanged(path, bytes)) return;
  if (!fs::exists(status) && path.has_parent_path()) fs::create_directories(path.parent_path());
  replaceFile(fs::is_symlink(status) ? fs::canonical(path) : path, bytes);
}

// As make and Ninja read it. Neither has a way to write a line break.
std::string escapedForMake(std::string_view path) {
  if (path.find_first_of("\r\n") != std::string_view::npos)
    throw std::invalid_argument("a depfile cannot name a path with a line break");
  std::string text;
  size_t backslashes = 0;
  for (size_t at = 0; at < path.size(); ++at) {
    char c = path[at];
    bool isDrive = c == ':' && at == 1;
    if (c == ' ' || c == '\t' || c == '#' || (c == ':' && !isDrive)) text.append(backslashes + 1, '\\');
    text.append(c == '$' ? 2 : 1, c);
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

class Runner {
 public:
  Runner(const Job& job, const Options& options) : job_(job), options_(options) {}

  // Gives none if there is nothing to emit.
  std::optional<api::Shader> load(std::string_view standardInput) {
    api::Input input{name(), options_.flags};
    input.flags.insert(input.flags.end(), job_.defines.begin(), job_.defines.end());
    if (job_.input == "-") input.data = standardInput;
    if (options_.product == Product::Preprocessed) {
      write(job_.outputs[0], api::preprocess(input));
      return std::nullopt;
    }
    api::Shader shader(input);
    std::span includes(shader->includes, shader->include_count);
    if (job_.input != "-") sources_.push_back(job_.input);
    sources_.insert(sources_.end(), includes.begin(), includes.end());
    missing_.assign(shader->missing_includes, shader->missing_includes + shader->missing_include_count);
    specialisations_ = specialisationsFor(shader);
    if (!take(shader) || options_.product == Product::Dependencies || overwritesAny(includes)) return std::nullopt;
    return shader;
  }

  api::Variant variantFor(size_t target) const {
    return {.target = options_.targets[target].name,
            .flags = specialisations_,
            .reflect = options_.reflects                     ? SHEEN_REFLECT_JSON_TOO
                       : options_.product == Product::Header ? SHEEN_REFLECT_STRUCTS
                                                             : SHEEN_REFLECT_NOTHING};
  }

  bool deliver(size_t target, const api::Output& output) {
    if (!take(output)) return false;
    outputs_.push_back(output);
    if (options_.product == Product::Header) return true;
    outcome_.write(job_.outputs[target], output.text());
    if (options_.reflects) outcome_.write(job_.reflections[target], output->reflection_json);
    return true;
  }

  // The outputs depend on the files of all the runners that were linked.
  Outcome finish(std::span<const Runner> all) {
    std::vector<std::string> allSources;
    outcome_.watchedFiles = {job_.input};
    for (const Runner& runner : all) {
      allSources.insert(allSources.end(), runner.sources_.begin(), runner.sources_.end());
      outcome_.watchedFiles.insert(outcome_.watchedFiles.end(), runner.missing_.begin(), runner.missing_.end());
    }
    outcome_.watchedFiles.insert(outcome_.watchedFiles.end(), allSources.begin(), allSources.end());
    bool isComplete = outputs_.size() == options_.targets.size();
    try {
      if (!outcome_.failed && (options_.writesDepfiles || options_.product == Product::Dependencies))
        makeRule(allSources);
      if (isComplete && options_.product == Product::Header)
        outcome_.write(job_.outputs[0], makeHeader(job_.stem, options_.targets, outputs_));
      if (isComplete && !outcome_.failed) outcome_.write(job_.depfile, outcome_.rule);
    } catch (const std::invalid_argument& error) {
      outcome_.fail(name(), error.what());
    }
    return std::move(outcome_);
  }

 private:
  std::string name() const { return job_.input == "-" ? "<stdin>" : job_.input; }

  template <class Result>
  bool take(const Result& result) {
    outcome_.messages += result->log + result.messages();
    outcome_.failed |= !result;
    return bool(result);
  }

  void write(const fs::path& path, const api::Output& output) {
    if (take(output)) outcome_.write(path, output.text());
  }

  // Among several inputs, each takes the constants that it has.
  api::Flags specialisationsFor(const api::Shader& shader) {
    api::Flags flags;
    for (const std::string& text : options_.specialisations) {
      std::string name = text.substr(0, text.find('='));
      bool hasIt = std::ranges::any_of(
          std::span(shader->constants, shader->constant_count),
          [&](const sheen_constant& constant) { return name == constant.name || name == std::to_string(constant.id); });
      if (shader && !hasIt && options_.inputs.size() > 1) continue;
      flags.push_back("--spec=" + text);
      outcome_.constantsFound.push_back(text);
    }
    return flags;
  }

  bool overwritesAny(std::span<const char* const> includes) {
    for (const fs::path& output : job_.outputs) {
      std::error_code ignored;
      if (std::ranges::any_of(includes,
                              [&](const char* include) { return fs::equivalent(output, include, ignored); })) {
        outcome_.fail(output.string(), "this output would overwrite a file that is included");
      }
    }
    return outcome_.failed;
  }

  void makeRule(const std::vector<std::string>& sources) {
    std::string& rule = outcome_.rule = options_.depfileTarget;
    for (const auto* paths : {&job_.outputs, &job_.reflections}) {
      for (const fs::path& path : *paths) {
        if (options_.depfileTarget.empty() && !path.empty())
          rule += (rule.empty() ? "" : " ") + escapedForMake(path.generic_string());
      }
    }
    rule += ":";
    for (const std::string& source : sources) rule += " " + escapedForMake(source);
    rule += "\n";
  }

  const Job& job_;
  const Options& options_;
  Outcome outcome_;
  api::Flags specialisations_;
  std::vector<std::string> sources_;
  std::vector<std::string> missing_;
  std::vector<api::Output> outputs_;
};

}  // namespace

void Outcome::fail(const std::string& file, const std::string& message) {
  std::string line = file + ": error: " + message;
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, '?');
  messages += line + "\n";
  failed = true;
}

void Outcome::write(const fs::path& path, std::string_view bytes) {
  try {
    if (!path.empty()) writeOutput(path, bytes);
  } catch (const std::system_error& error) {
    fail(path.string(), "cannot write the file: " + error.code().message());
  }
}

std::vector<Outcome> runJobs(std::span<const Job* const> jobs, const Options& options, std::string_view standardInput) {
  std::vector<Runner> runners;
  std::vector<api::Shader> shaders;
  for (const Job* job : jobs) {
    if (std::optional<api::Shader> shader = runners.emplace_back(*job, options).load(standardInput))
      shaders.push_back(*shader);
  }
  for (size_t target = 0; shaders.size() == jobs.size() && target < options.targets.size(); ++target) {
    std::vector<api::Variant> variants;
    variants.reserve(runners.size());
    for (const Runner& runner : runners) variants.push_back(runner.variantFor(target));
    std::vector<api::Output> outputs =
        options.links ? api::emitLinked(shaders, variants) : std::vector{shaders[0].emit(variants[0])};
    for (size_t i = 0; i < outputs.size() && runners[i].deliver(target, outputs[i]);) ++i;
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(runners.size());
  for (Runner& runner : runners) outcomes.push_back(runner.finish(runners));
  return outcomes;
}

}  // namespace sheen::cli
