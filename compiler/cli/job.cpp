#include "compiler/cli/job.h"

#include <algorithm>

#include "compiler/cli/header.h"
#include "compiler/write_file.h"

namespace sheen::cli {
namespace {

namespace fs = std::filesystem;
using Product = Options::Product;

void writeOutput(const fs::path& path, std::string_view bytes) {
  if (path == "-") return writeAll(stdout, bytes);
  std::error_code ignored;
  fs::file_status status = fs::symlink_status(path, ignored);
  // A device or a pipe cannot be replaced, and a link is followed rather than replaced.
  if (fs::exists(status) && !fs::is_regular_file(status) && !fs::is_regular_file(path, ignored)) {
    return writeAll(std::fopen(path.string().c_str(), "wb"), bytes);
  }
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

  Outcome run(std::string_view standardInput) {
    api::Input input{job_.input == "-" ? "<stdin>" : job_.input, options_.flags};
    input.flags.insert(input.flags.end(), job_.defines.begin(), job_.defines.end());
    if (job_.input == "-") input.data = standardInput;
    outcome_.watchedFiles = {job_.input};
    try {
      options_.product == Product::Preprocessed ? write(job_.outputs[0], api::preprocess(input))
                                                : compile(api::Shader(input));
    } catch (const std::invalid_argument& error) {
      outcome_.fail(input.name, error.what());
    }
    return std::move(outcome_);
  }

 private:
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

  void compile(const api::Shader& shader) {
    std::span includes(shader->includes, shader->include_count);
    std::vector<std::string>& watched = outcome_.watchedFiles;
    watched.insert(watched.end(), includes.begin(), includes.end());
    watched.insert(watched.end(), shader->missing_includes, shader->missing_includes + shader->missing_include_count);
    api::Variant variant{.flags = specialisationsFor(shader)};
    if (!take(shader)) return;
    if (options_.writesDepfiles || options_.product == Product::Dependencies) makeRule(includes);
    if (options_.product == Product::Dependencies || overwritesAny(includes)) return;

    variant.reflect = options_.reflects                     ? SHEEN_REFLECT_JSON_TOO
                      : options_.product == Product::Header ? SHEEN_REFLECT_STRUCTS
                                                            : SHEEN_REFLECT_NOTHING;
    std::vector<api::Output> outputs;
    for (size_t i = 0; i < options_.targets.size(); ++i) {
      variant.target = options_.targets[i].name;
      const api::Output& output = outputs.emplace_back(shader.emit(variant));
      if (!take(output) || options_.product == Product::Header) continue;
      outcome_.write(job_.outputs[i], output.text());
      if (options_.reflects) outcome_.write(job_.reflections[i], output->reflection_json);
    }
    if (outcome_.failed) return;
    if (options_.product == Product::Header)
      outcome_.write(job_.outputs[0], makeHeader(job_.stem, options_.targets, outputs));
    outcome_.write(job_.depfile, outcome_.rule);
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

  void makeRule(std::span<const char* const> includes) {
    std::string& rule = outcome_.rule = options_.depfileTarget;
    for (const auto* paths : {&job_.outputs, &job_.reflections}) {
      for (const fs::path& path : *paths) {
        if (options_.depfileTarget.empty() && !path.empty())
          rule += (rule.empty() ? "" : " ") + escapedForMake(path.generic_string());
      }
    }
    rule += job_.input == "-" ? ":" : ": " + escapedForMake(job_.input);
    for (const char* include : includes) rule += " " + escapedForMake(include);
    rule += "\n";
  }

  const Job& job_;
  const Options& options_;
  Outcome outcome_;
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

Outcome runJob(const Job& job, const Options& options, std::string_view standardInput) {
  return Runner(job, options).run(standardInput);
}

}  // namespace sheen::cli
