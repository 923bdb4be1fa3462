#include <atomic>
#include <cstdio>
#include <iostream>
#include <thread>

#include "compiler/cli/outputs.h"
#include "compiler/cli/pass_log.h"
#include "ir/error.h"

namespace sheen::cli {
namespace {

using Severity = Diagnostic::Severity;

// What one input has to say. It is printed after all are done, so that the order never depends on the threads.
class Report {
 public:
  std::string text;
  bool failed = false;
  std::vector<std::string> constantsFound;  // of those that --spec names

  void add(const std::vector<Diagnostic>& diagnostics, const Options& options) {
    for (Diagnostic diagnostic : diagnostics) {
      if (diagnostic.severity == Severity::Warning && options.hidesWarnings) continue;
      if (options.failsOnWarnings) diagnostic.severity = Severity::Error;
      failed |= diagnostic.severity == Severity::Error;
      text += diagnostic.text();
    }
  }
};

Result<Shader> loadInput(const std::string& input, const LoadOptions& options) {
  if (input == "-") return load("<stdin>", std::string(std::istreambuf_iterator<char>(std::cin), {}), options);
  try {
    return load(input, readFile(input), options);
  } catch (const CompileError& error) {
    return {std::nullopt, {{Severity::Error, input, 0, error.what()}}};
  }
}

std::optional<Shader> prepare(const std::string& input, const Options& options, Report& report) {
  PassLog log(options);
  LoadOptions loadOptions = options.load;
  loadOptions.afterPass = log.observer();
  Result<Shader> shader = loadInput(input, loadOptions);
  report.add(shader.diagnostics, options);

  // Among several inputs, each takes the constants that it has.
  std::vector<Specialisation> values;
  for (const Specialisation& given : options.specialisations) {
    if (shader.value && options.inputs.size() > 1 && !hasSpecialisationConstant(shader.value->module, given.constant))
      continue;
    values.push_back(given);
    report.constantsFound.push_back(given.constant);
  }
  if (shader.value && !values.empty()) {
    shader = specialise(*shader.value, values, loadOptions.afterPass);
    report.add(shader.diagnostics, options);
  }
  report.text.insert(0, log.text(input));
  return std::move(shader.value);
}

Report compile(const std::string& input, const std::vector<std::filesystem::path>& outputs, const Options& options) {
  Report report;
  std::optional<Shader> shader = prepare(input, options, report);
  if (!shader || report.failed) return report;

  for (size_t i = 0; i < outputs.size(); ++i) {
    Result<std::string> code = emit(*shader, options.targets[i], options.emit);
    report.add(code.diagnostics, options);
    try {
      if (code.value) writeOutput(outputs[i], *code.value);
    } catch (const std::system_error& error) {
      report.add({{Severity::Error, outputs[i].string(), 0, "cannot write the file: " + error.code().message()}},
                 options);
    }
  }
  return report;
}

bool compileAll(const Options& options) {
  auto outputs = planOutputs(options);
  std::vector<Report> reports(options.inputs.size());
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t i = next++; i < reports.size(); i = next++)
      reports[i] = compile(options.inputs[i], outputs[i], options);
  };
  size_t jobs =
      std::min<size_t>(reports.size(), options.jobs != 0 ? options.jobs : std::thread::hardware_concurrency());
  std::vector<std::thread> others;
  while (others.size() + 1 < jobs) others.emplace_back(work);
  work();
  for (std::thread& thread : others) thread.join();

  bool succeeded = true;
  for (const Report& report : reports) {
    std::cerr << report.text;
    succeeded &= !report.failed;
  }
  for (const Specialisation& given : options.specialisations) {
    if (std::ranges::any_of(reports,
                            [&](const Report& report) { return contains(report.constantsFound, given.constant); }))
      continue;
    std::cerr << Diagnostic{Severity::Error, "sheen", 0,
                            "no input has the specialisation constant '" + given.constant + "'"}
                     .text();
    succeeded = false;
  }
  return succeeded;
}

}  // namespace
}  // namespace sheen::cli

int main(int argc, char** argv) {
  using namespace sheen::cli;
  try {
    std::optional<Options> options = parseOptions({argv + 1, argv + argc});
    return !options || compileAll(*options) ? 0 : 1;
  } catch (const UsageError& error) {
    std::cerr << "sheen: error: " << error.what() << "\nRun sheen --help for the options.\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "sheen: error: " << error.what() << "\n";
    return 1;
  }
}
