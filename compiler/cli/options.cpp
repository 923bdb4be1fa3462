#include "compiler/cli/options.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>

namespace sheen::cli {
namespace {

constexpr int kDeepestResponseFile = 16;

// Words have space between them, and quotes keep space in one. A backslash is a path's own.
void splitWords(std::string_view text, std::vector<std::string>& words) {
  char quote = 0;
  bool isInWord = false;
  for (char c : text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0)) {
    if (c == 0) throw UsageError("a response file must be UTF-8, not UTF-16");
    if (quote == 0 && std::string_view(" \t\r\n").find(c) != std::string_view::npos) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    bool isQuote = quote != 0 ? c == quote : c == '"' || c == '\'';
    isQuote ? void(quote = quote != 0 ? '\0' : c) : words.back().push_back(c);
  }
  if (quote != 0) throw UsageError("a quote in a response file is not closed");
}

void expandResponseFiles(const std::vector<std::string>& arguments, std::vector<std::string>& expanded, int depth = 0) {
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('@')) {
      expanded.push_back(argument);
      continue;
    }
    std::ifstream file(argument.substr(1), std::ios::binary);
    if (!file) throw UsageError("cannot read the response file '" + argument.substr(1) + "'");
    if (depth == kDeepestResponseFile) throw UsageError("the response file '" + argument.substr(1) + "' names itself");
    std::vector<std::string> words;
    splitWords(std::string(std::istreambuf_iterator<char>(file), {}), words);
    expandResponseFiles(words, expanded, depth + 1);
  }
}

// `names` have commas between them. A letter may stand among others, as in -gw.
bool mayName(const std::vector<std::string>& arguments, std::string_view names) {
  std::string_view name = names.substr(0, names.find(','));
  bool isNamed = std::ranges::any_of(arguments, [&](const std::string& argument) {
    return name.size() > 2 ? argument.starts_with(name)
                           : argument.starts_with('-') && argument.find(name[1]) != std::string::npos;
  });
  return isNamed || (name != names && mayName(arguments, names.substr(name.size() + 1)));
}

class Parser {
 public:
  explicit Parser(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {
    app_.option_defaults()->take_last();
    addOwnOptions();
    // Declaring every flag takes CLI11 longer than most shaders take to compile.
    bool wantsHelp = mayName(arguments_, "-h,--help");
    for (size_t i = 0; const sheen_flag* flag = sheen_flag_at(i); ++i) {
      if (wantsHelp || mayName(arguments_, flag->names)) addLibraryFlag(*flag);
    }
    app_.set_version_flag("--version", std::string("sheen ") + sheen_version());
    app_.footer("@FILE stands for the arguments in that file.");
  }

  std::optional<Options> parse() {
    for (std::string& argument : arguments_) {
      size_t equals = std::min(argument.find('='), argument.size());
      auto respelling = respellings_.find(argument.substr(0, equals));
      if (respelling != respellings_.end()) argument.replace(0, equals, respelling->second);
    }
    std::reverse(arguments_.begin(), arguments_.end());
    try {
      app_.parse(arguments_);
    } catch (const CLI::Success& answer) {
      app_.exit(answer);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what());
    }
    finish();
    return options_;
  }

 private:
  using Product = Options::Product;

  CLI::Option* addList(const char* name, std::vector<std::string>& list, const char* form, const char* help) {
    return app_.add_option(name, list, help)->allow_extra_args(false)->take_all()->type_name(form);
  }

  void addOwnOptions() {
    Options& o = options_;
    app_.add_option("INPUT", o.inputs, "Source or SPIR-V files; - is standard input")->required()->take_all();
    addList("-t,--target", targets_, "TARGET,...",
            "spirv (the default), glsl, essl, hlsl or msl, with or without a version as in hlsl-6.2 or glsl-330; ir or "
            "regions")
        ->delimiter(',');
    app_.add_option("-o,--output", o.output, "A file, a directory ending in /, or - for standard output")
        ->type_name("PATH");
    app_.add_flag("-c", o.namesEachOutput, "Without -o, name each output after its input");
    app_.add_flag("--link", o.links, "The inputs are the stages of one pipeline, and share slots and varyings");
    app_.add_flag("--reflect", o.reflects, "Write JSON that describes each output");
    app_.add_flag_callback(
        "--header", [&] { o.product = Product::Header; }, "Write a C header with the code, slots and structs");
    app_.add_flag_callback(
        "-E", [&] { o.product = Product::Preprocessed; }, "Only preprocess");
    app_.add_flag_callback(
        "-M", [&] { o.product = Product::Dependencies; }, "Only print what each output depends on");
    app_.add_flag("--MD", o.writesDepfiles, "Write a depfile beside each output; also -MD");
    app_.add_option("--MF", o.depfile, "Write one depfile, here; also -MF")->type_name("FILE");
    app_.add_option("--MT", o.depfileTarget, "The target of the depfile's rules; also -MT")->type_name("TARGET");
    addList("--permute", permutations_, "NAME=VALUE,...", "Compile once for each value of a macro");
    app_.add_option("-j,--jobs", o.jobs, "Shaders to compile at once (default: one for each core)")
        ->check(CLI::Range(1, 1024).description(""))
        ->type_name("N");
    app_.add_flag("--watch", o.watches, "Go on, and compile again what changes");
  }

  // glslc's long names with one dash are beyond CLI11, so they are respelt before it sees them.
  void addLibraryFlag(const sheen_flag& flag) {
    std::string names;
    std::string main;
    for (const std::string& name : CLI::detail::split(flag.names, ',')) {
      bool isParsable = name.size() == 2 || name.starts_with("--");
      isParsable ? void(names += (names.empty() ? "" : ",") + (main = name)) : void(respellings_[name] = main);
    }
    auto take = [this, main](const std::string& value) {
      if (main == "--spec") return options_.specialisations.push_back(value);
      options_.flags.insert(options_.flags.end(), {main, value});
    };
    CLI::Option* option = *flag.value == 0
                              ? app_.add_flag_callback(
                                    names, [this, main] { options_.flags.push_back(main); }, flag.help)
                              : app_.add_option_function<std::string>(names, take, flag.help)->type_name(flag.value);
    option->trigger_on_parse()->group(*flag.help == 0 ? "" : flag.is_for_output != 0 ? "Output" : "Compiling");
  }

  void finish() {
    api::Flags all = options_.flags;
    for (const std::string& text : options_.specialisations) all.push_back("--spec=" + text);
    if (targets_.empty()) targets_ = {"spirv"};
    for (const std::string& name : targets_) {
      api::Output check = api::checkUsage(name, all);
      if (!check) throw UsageError(check.diagnostics()[0].message);
      options_.targets.push_back(sheen_find_target(name.c_str()));
    }
    for (const std::string& text : permutations_) {
      size_t equals = text.find('=');
      if (equals == 0 || equals >= text.size() - 1)
        throw UsageError("--permute takes such as SHADOWS=0,1, not '" + text + "'");
      options_.permutations.push_back({text.substr(0, equals), CLI::detail::split(text.substr(equals + 1), ',')});
    }
    options_.writesDepfiles |= !options_.depfile.empty();
    if (options_.reflects && options_.product != Product::Code)
      throw UsageError("--reflect does not go with --header, -E or -M");
    if (options_.writesDepfiles && options_.product == Product::Preprocessed) throw UsageError("-E writes no depfile");
    if (options_.watches && std::ranges::count(options_.inputs, "-") > 0)
      throw UsageError("standard input cannot be watched");
  }

  std::vector<std::string> arguments_;
  CLI::App app_{"Compiles GLSL, HLSL or SPIR-V to SPIR-V, GLSL, HLSL or MSL.", "sheen"};
  std::map<std::string, std::string> respellings_ = {
      {"-MD", "--MD"}, {"-MMD", "--MD"}, {"-MM", "-M"}, {"-MF", "--MF"}, {"-MT", "--MT"}};
  Options options_;
  std::vector<std::string> targets_;
  std::vector<std::string> permutations_;
};

}  // namespace

std::optional<Options> parseOptions(const std::vector<std::string>& arguments) {
  std::vector<std::string> expanded;
  expandResponseFiles(arguments, expanded);
  return Parser(std::move(expanded)).parse();
}

}  // namespace sheen::cli
