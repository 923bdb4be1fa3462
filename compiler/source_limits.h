#pragma once

#include <bitset>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace sheen {

// Refuses source whose size, nesting or longest statement would exhaust a parser. What its macros expand to is
// estimated, from the largest definition of each in any file so far, whether or not an #if leaves it out.
class SourceLimits {
 public:
  // Call it before the parser sees the text, each time that it does. The text must outlive this.
  void add(const std::string& name, std::string_view text);
  // For a new pass over the same files.
  void restart();

 private:
  struct File {
    std::string_view name;
    std::string_view text;
    size_t operators = 0;
    size_t inclusions = 0;
    std::vector<std::string_view> macros;  // that it defines
  };

  struct Definition {
    const File* file;
    std::string_view body;  // with its parameters
  };

  struct Macro {
    std::vector<Definition> definitions;
    size_t repeats = 1;  // how often it uses an argument, at most
    size_t operators = 0;
    bool isMeasured = false;
  };

  static void require(size_t count, size_t limit, std::string_view what, const File& file, std::string_view where) {
    if (count > limit) refuse(limit, what, file, where);
  }
  [[noreturn]] static void refuse(size_t limit, std::string_view what, const File& file, std::string_view where);
  void findMacros(File& file);
  void indexMentions(File& file);
  void remeasureUsersOf(std::vector<std::string_view> names);
  const Macro* macroNamed(std::string_view word, uint32_t depth);
  size_t measure(const File& file, std::string_view text, uint32_t depth);
  size_t countRepeats(std::string_view definition, uint32_t depth);
  void countMembers(const File& file, std::string_view definition);
  void measureFile(File& file);

  std::map<std::string, File> files_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::unordered_map<std::string_view, std::vector<File*>> mentions_;  // of each word
  std::vector<File*> unindexed_;  // not in it yet: most files are followed by none that has macros
  std::bitset<4096> mayBeMacro_;
  std::unordered_map<std::string_view, size_t> members_;  // of each struct, nested ones included

  size_t operators_ = 0;  // of all inclusions
  size_t bytesMeasured_ = 0;
};

}  // namespace sheen
