// sheen's C interface, with results that free themselves.
#pragma once

#include <sheen/sheen.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sheen::api {

using Flags = std::vector<std::string>;

namespace detail {

inline std::vector<const char*> pointersTo(const Flags& flags) {
  std::vector<const char*> pointers;
  pointers.reserve(flags.size());
  for (const std::string& flag : flags) pointers.push_back(flag.c_str());
  return pointers;
}

// Copies share the one result, which never changes.
template <class Raw>
class Result {
 public:
  Result(const Raw* raw, void (*release)(const Raw*)) : raw_(raw, release) {}

  explicit operator bool() const { return raw_->status == SHEEN_OK; }
  const Raw* operator->() const { return raw_.get(); }
  const Raw* get() const { return raw_.get(); }
  std::span<const sheen_diagnostic> diagnostics() const { return {raw_->diagnostics, raw_->diagnostic_count}; }

  // As the command line prints them.
  std::string messages() const {
    std::string text;
    for (const sheen_diagnostic& diagnostic : diagnostics()) text += diagnostic.text;
    return text;
  }

 private:
  std::shared_ptr<const Raw> raw_;
};

}  // namespace detail

struct Output : detail::Result<sheen_output> {
  explicit Output(const sheen_output* raw) : Result(raw, sheen_free_output) {}

  std::string_view text() const { return {static_cast<const char*>(get()->code), get()->size}; }
  std::span<const uint32_t> words() const { return {static_cast<const uint32_t*>(get()->code), get()->size / 4}; }
};

struct Input {
  std::string name;
  Flags flags = {};
  std::optional<std::string_view> data = {};  // or else the file is read
  sheen_read_file readFile = nullptr;
  void* user = nullptr;

  template <class Call>
  auto passTo(Call call) const {
    std::vector<const char*> pointers = detail::pointersTo(flags);
    const char* bytes = !data ? nullptr : data->empty() ? "" : data->data();
    sheen_load_options options{sizeof options, name.c_str(), bytes, data ? data->size() : 0, pointers.data(), pointers.size(), readFile, user};
    return call(&options);
  }
};

struct Variant {
  std::string target = "spirv";
  std::vector<sheen_specialisation> specialisations = {};
  Flags flags = {};
  sheen_reflect reflect = SHEEN_REFLECT_NOTHING;
  bool mapsSource = false;

  // The result points into this and into `pointers`.
  sheen_emit_options raw(std::vector<const char*>& pointers) const {
    pointers = detail::pointersTo(flags);
    return {sizeof(sheen_emit_options), target.c_str(), specialisations.data(), specialisations.size(), pointers.data(), pointers.size(), reflect, int(mapsSource)};
  }
};

struct Shader : detail::Result<sheen_shader> {
  explicit Shader(const Input& input) : Result(input.passTo(sheen_load), sheen_free_shader) {}

  Output emit(const Variant& variant = {}) const {
    std::vector<const char*> flags;
    sheen_emit_options options = variant.raw(flags);
    return Output(sheen_emit(get(), &options));
  }
};

// An output for each stage, with the variant of the same index.
inline std::vector<Output> emitLinked(std::span<const Shader> stages, std::span<const Variant> variants) {
  std::vector<const sheen_shader*> shaders;
  std::vector<std::vector<const char*>> flags(stages.size());
  std::vector<sheen_emit_options> options(stages.size());
  std::vector<const sheen_emit_options*> pointers;
  for (size_t i = 0; i < stages.size(); ++i) {
    shaders.push_back(stages[i].get());
    pointers.push_back(i < variants.size() ? &(options[i] = variants[i].raw(flags[i])) : nullptr);
  }
  std::vector<const sheen_output*> outputs(stages.size());
  sheen_emit_linked(shaders.data(), pointers.data(), stages.size(), outputs.data());
  return {outputs.begin(), outputs.end()};
}

inline Output preprocess(const Input& input) { return Output(input.passTo(sheen_preprocess)); }

inline Output checkUsage(const std::string& target, const Flags& flags) {
  return Output(sheen_check_usage(target.c_str(), detail::pointersTo(flags).data(), flags.size()));
}

}  // namespace sheen::api
