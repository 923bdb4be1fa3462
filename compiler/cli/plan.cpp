#include "compiler/cli/plan.h"

#include <algorithm>
#include <map>
#include <set>

namespace sheen::cli {
namespace {

namespace fs = std::filesystem;
using Product = Options::Product;

constexpr size_t kMostJobs = 1'000'000;

std::string fitForFileName(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
  return text;
}

std::vector<Job> permute(const std::vector<Job>& jobs, const Permutation& permutation) {
  if (jobs.size() * permutation.values.size() > kMostJobs)
    throw UsageError("there are more than a million permutations");
  std::vector<Job> permuted;
  for (const Job& job : jobs) {
    for (const std::string& value : permutation.values) {
      Job& copy = permuted.emplace_back(job);
      copy.stem += "." + fitForFileName(permutation.macro + "-" + value);
      copy.defines.push_back("-D" + permutation.macro + "=" + value);
    }
  }
  return permuted;
}

std::vector<std::string> suffixesOf(const Options& options) {
  if (options.product == Product::Header) return {".h"};
  if (options.product == Product::Preprocessed) return {".i"};
  std::vector<std::string> suffixes;
  for (const sheen_target& target : options.targets) {
    auto sharing = std::ranges::count(options.targets, std::string_view(target.extension), &sheen_target::extension);
    suffixes.push_back((sharing > 1 ? std::string(".") + target.name : "") + target.extension);
  }
  return suffixes;
}

// Compares files with links followed, so that two spellings of one are found out.
class Claims {
 public:
  explicit Claims(const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) inputs_.insert(identityOf(input));
  }

  void claim(const fs::path& output) {
    if (output.empty() || output == "-") return;
    fs::path identity = identityOf(output);
    if (inputs_.contains(identity)) throw UsageError("the output '" + output.string() + "' would overwrite an input");
    if (!outputs_.insert(identity).second) throw UsageError("two outputs would both be '" + output.string() + "'");
  }

 private:
  static fs::path resolved(const fs::path& path) {
    std::error_code problem;
    fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, problem), problem);
    return problem ? path : real;
  }

  // A batch has few folders, so each is resolved once.
  fs::path identityOf(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_symlink(path, ignored)) return resolved(path);
    auto [folder, isNew] = folders_.try_emplace(path.parent_path());
    if (isNew) folder->second = resolved(folder->first);
    return folder->second / path.filename();
  }

  std::set<fs::path> inputs_;
  std::set<fs::path> outputs_;
  std::map<fs::path, fs::path> folders_;
};

// The one output's path, or an empty one if outputs are named after their inputs.
fs::path singleOutput(const Options& options, bool isSingle) {
  std::error_code ignored;
  bool isText = options.product == Product::Preprocessed || options.product == Product::Header || options.reflects ||
                options.targets[0].is_text != 0;
  if (options.output.empty()) return !isSingle || options.namesEachOutput ? "" : isText ? "-" : "a.spv";
  if (!fs::path(options.output).has_filename() || fs::is_directory(options.output, ignored)) return "";
  if (!isSingle) throw UsageError("several outputs need a directory: end the path after -o with /");
  return options.output;
}

}  // namespace

std::vector<Job> planJobs(const Options& options) {
  std::vector<Job> jobs;
  jobs.reserve(options.inputs.size());
  for (const std::string& input : options.inputs)
    jobs.push_back({input, input == "-" ? "stdin" : fs::path(input).filename().string()});
  for (const Permutation& permutation : options.permutations) jobs = permute(jobs, permutation);
  std::vector<std::string> suffixes = suffixesOf(options);
  fs::path single = singleOutput(options, jobs.size() * suffixes.size() == 1);
  bool isOnlyJson = options.reflects && (single == "-" || single.extension() == ".json");

  Claims claims(options.inputs);
  claims.claim(options.depfile);
  for (Job& job : jobs) {
    for (const std::string& suffix : suffixes) {
      fs::path path = single.empty() ? fs::path(options.output) / (job.stem + suffix) : single;
      claims.claim(job.outputs.emplace_back(isOnlyJson ? "" : path));
      claims.claim(job.reflections.emplace_back(!options.reflects ? ""
                                                : isOnlyJson      ? path
                                                                  : fs::path(path) += ".json"));
    }
    if (!options.writesDepfiles) continue;
    if (single == "-" && (options.depfile.empty() || options.depfileTarget.empty()))
      throw UsageError("a depfile needs an output file, or -MF and -MT");
    if (options.depfile.empty()) claims.claim(job.depfile = fs::path(isOnlyJson ? single : job.outputs[0]) += ".d");
  }
  return jobs;
}

}  // namespace sheen::cli
