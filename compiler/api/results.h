// What lies behind the C results. Each derives from its C struct, so the two convert by a cast.
#pragma once

#include "compiler/api/flags.h"
#include "compiler/api/reflection.h"
#include "emit/code_observer.h"

namespace sheen::api {

template <class Raw>
class OwnedResult : public Raw {
 public:
  Reflection reflected;

  OwnedResult() : Raw{} { this->log = ""; }

  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }

  void add(const Diagnostic& diagnostic, sheen_status ifError = SHEEN_FAILED) {
    bool isError = diagnostic.severity == Diagnostic::Severity::Error;
    if (isError) this->status = ifError;
    list_.push_back(
        {int(isError), keep(diagnostic.file), diagnostic.line, keep(diagnostic.message), keep(diagnostic.text())});
    this->diagnostics = list_.data();
    this->diagnostic_count = list_.size();
  }

  void add(const std::vector<Diagnostic>& all, const Settings& settings) {
    for (Diagnostic diagnostic : all) {
      if (diagnostic.severity == Diagnostic::Severity::Warning && settings.hidesWarnings) continue;
      if (settings.failsOnWarnings) diagnostic.severity = Diagnostic::Severity::Error;
      add(diagnostic);
    }
  }

 private:
  std::list<std::string> texts_;
  std::vector<sheen_diagnostic> list_;
};

struct LoadedShader : OwnedResult<sheen_shader> {
  Settings settings;
  std::optional<Shader> shader;
  std::vector<const char*> found;
  std::vector<const char*> missing;
};

struct EmittedOutput : OwnedResult<sheen_output> {
  std::unique_ptr<CodeObserver> sourceMap;  // which owns the origins

  void setCode(std::string bytes) {
    size = bytes.size();
    code = keep(std::move(bytes));
  }
};

}  // namespace sheen::api
