#include "compiler/cli/outputs.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <set>

namespace sheen::cli {
namespace {

namespace fs = std::filesystem;

std::string fileNameFor(const std::string& input, Target target, const std::vector<Target>& all) {
  auto sharing =
      std::count_if(all.begin(), all.end(), [&](Target other) { return other.extension() == target.extension(); });
  std::string stem = input == "-" ? "stdin" : fs::path(input).filename().string();
  return stem + (sharing > 1 ? "." + target.name() : "") + std::string(target.extension());
}

// With links followed, so that two spellings of one file compare equal.
fs::path identityOf(const fs::path& path) {
  std::error_code problem;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path, problem), problem);
  return problem ? path : resolved;
}

void writeAll(FILE* file, std::string_view bytes) {
  bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  int reason = errno;
  bool closed = file && (file == stdout ? std::fflush(file) : std::fclose(file)) == 0;
  if (!written || !closed) throw std::system_error(written ? errno : reason, std::generic_category());
}

}  // namespace

std::vector<std::vector<fs::path>> planOutputs(const Options& options) {
  bool isSingle = options.inputs.size() * options.targets.size() == 1;
  std::error_code ignored;
  bool toDirectory = options.output.empty()
                         ? !isSingle || options.namesEachOutput
                         : !fs::path(options.output).has_filename() || fs::is_directory(options.output, ignored);
  if (!toDirectory && !isSingle) throw UsageError("several outputs need a directory: end the path after -o with /");
  fs::path single = !options.output.empty() ? options.output : options.targets[0].isText() ? "-" : "a.spv";

  std::set<fs::path> inputs;
  std::set<fs::path> outputs;
  for (const std::string& input : options.inputs) inputs.insert(identityOf(input));
  std::vector<std::vector<fs::path>> plan;
  for (const std::string& input : options.inputs) {
    std::vector<fs::path>& paths = plan.emplace_back();
    for (Target target : options.targets) {
      const fs::path& path = paths.emplace_back(
          toDirectory ? fs::path(options.output) / fileNameFor(input, target, options.targets) : single);
      if (path == "-") continue;
      fs::path identity = identityOf(path);
      if (inputs.contains(identity))
        throw UsageError(fmt::format("the output '{}' would overwrite an input", path.string()));
      if (!outputs.insert(identity).second)
        throw UsageError(fmt::format("two outputs would both be '{}'", path.string()));
    }
  }
  return plan;
}

void writeOutput(const fs::path& path, std::string_view bytes) {
  if (path == "-") return writeAll(stdout, bytes);
  std::error_code ignored;
  fs::file_status status = fs::symlink_status(path, ignored);
  // A device or a pipe cannot be replaced, and a link is followed rather than replaced.
  if (fs::exists(status) && !fs::is_regular_file(path, ignored))
    return writeAll(std::fopen(path.string().c_str(), "wb"), bytes);
  fs::path target = fs::is_symlink(status) ? fs::canonical(path) : path;
  if (!fs::exists(status) && path.has_parent_path()) fs::create_directories(path.parent_path());

  thread_local std::mt19937_64 random(std::random_device{}());
  fs::path temporary = target.parent_path() / fmt::format(".sheen-{:016x}", random());
  try {
    writeAll(std::fopen(temporary.string().c_str(), "wbx"), bytes);
    fs::rename(temporary, target);
  } catch (const std::system_error&) {
    fs::remove(temporary, ignored);
    throw;
  }
}

}  // namespace sheen::cli
