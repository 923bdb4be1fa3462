#include "tests/run/msl_host.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <barrier>
#include <mutex>
#include <regex>
#include <thread>

#include "tests/support/msl_judge.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

using Triple = std::array<uint32_t, 3>;
constexpr uint32_t kBufferSlots = 31;
constexpr uint32_t kFirstSize = 8;  // in the words of the host values

// What one thread is given. kLauncher declares the same.
struct Invocation {
  alignas(16) Triple inGrid;
  alignas(16) Triple inGroup;
  alignas(16) Triple group;
  alignas(16) Triple groupCount;
  alignas(16) uint32_t index;
  std::array<void*, kBufferSlots> buffers;
};

constexpr std::string_view kLauncher = R"(
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
struct sheen_invocation {{
  uint3 thread_position_in_grid, thread_position_in_threadgroup, threadgroup_position_in_grid, threadgroups_per_grid;
  uint thread_index_in_threadgroup;
  ulong buffers[31];
}};
static ulong sheen_wait;
void __metal::waitForThreadgroup() {{ ((void (*)())sheen_wait)(); }}
uint __metal::functionConstantBits(int id) {{ {constants} return 0; }}
extern "C" void sheen_launch(sheen_invocation* given, ulong wait) {{
  sheen_wait = wait;
  main0({arguments});
}}
)";

using Launch = void (*)(const Invocation*, void (*wait)());

template <class Visit>
void forEachMatch(const std::string& text, const std::regex& pattern, Visit visit) {
  std::for_each(std::sregex_iterator(text.begin(), text.end(), pattern), {}, visit);
}

std::string withLauncher(std::string msl, const WorkloadOptions& options) {
  static const std::regex kParameter(R"([(,]\s*([\w ]+?)([&*]?) \w+ \[\[(\w+)\(?(\d*))");
  std::string arguments;
  forEachMatch(msl.substr(msl.find("kernel void main0(")), kParameter, [&](const std::smatch& parameter) {
    if (!arguments.empty()) arguments += ", ";
    if (parameter[2] == "&") arguments += '*';
    arguments += parameter.format(parameter[3] == "buffer" ? "($1*)given->buffers[$4]" : "given->$3");
  });
  std::string constants;
  for (auto [id, bits] : options.specialisation) {
    constants += fmt::format("if (id == {}) return {}u; ", id, bits);
    msl = std::regex_replace(msl, std::regex(fmt::format(R"(is_function_constant_defined\(sheen_constant_{}\))", id)),
                             "true");
    msl.insert(0, fmt::format("#define SHEEN_CONSTANT_{} {}\n", id, bits));
  }
  return msl + fmt::format(kLauncher, fmt::arg("constants", constants), fmt::arg("arguments", arguments));
}

Triple threadgroupSize(const std::string& heading, const WorkloadOptions& options) {
  static const std::regex kSize(R"((?:threadgroup:|,) (\d+)(?: \(or constant (\d+)\))?)");
  std::vector<uint32_t> sizes;
  forEachMatch(heading, kSize, [&](const std::smatch& size) {
    auto chosen = size[2].matched ? options.specialisation.find(std::stoul(size[2])) : options.specialisation.end();
    sizes.push_back(chosen != options.specialisation.end() ? chosen->second : std::stoul(size[1]));
  });
  return {sizes.at(0), sizes.at(1), sizes.at(2)};
}

// The lowest set gets the slot of its binding, and the heading says where the others are.
std::array<const Resource*, kBufferSlots> bindBuffers(const std::string& heading, const Workload& workload) {
  static const std::regex kMove(R"(\(set (\d+), binding (\d+)\) is moved to buffer (\d+))");
  std::array<const Resource*, kBufferSlots> slots{};
  for (const Resource& buffer : workload.resources) {
    if (buffer.isMember.empty()) continue;
    uint32_t slot = buffer.use == Resource::Use::PushConstants ? 30 : buffer.binding + buffer.element;
    if (slot < kBufferSlots && (slots[slot] == nullptr || buffer.set < slots[slot]->set)) slots[slot] = &buffer;
  }
  forEachMatch(heading, kMove, [&](const std::smatch& move) {
    for (const Resource& buffer : workload.resources) {
      if (buffer.use == Resource::Use::Descriptor && buffer.set == std::stoul(move[1]) &&
          buffer.binding == std::stoul(move[2]))
        slots.at(std::stoul(move[3]) + buffer.element) = &buffer;
    }
  });
  return slots;
}

Triple positionOf(uint32_t index, Triple size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}
uint32_t volumeOf(Triple size) { return size[0] * size[1] * size[2]; }

// One thread runs at a time, until it ends or meets a barrier.
class Threadgroup {
 public:
  explicit Threadgroup(Triple size) : size_(size), barrier_(volumeOf(size)) {}

  void run(Launch launch, Invocation invocation) {
    std::vector<std::jthread> threads;
    for (invocation.index = 0; invocation.index < volumeOf(size_); ++invocation.index) {
      invocation.inGroup = positionOf(invocation.index, size_);
      for (size_t i = 0; i < 3; ++i) invocation.inGrid[i] = invocation.group[i] * size_[i] + invocation.inGroup[i];
      threads.emplace_back([this, launch, invocation] {
        current = this;
        std::scoped_lock lock(turn_);
        launch(&invocation, wait);
        barrier_.arrive_and_drop();
      });
    }
  }

 private:
  static void wait() {
    current->turn_.unlock();
    current->barrier_.arrive_and_wait();
    current->turn_.lock();
  }

  static inline thread_local Threadgroup* current = nullptr;
  Triple size_;
  std::barrier<> barrier_;
  std::mutex turn_;
};

using Library = std::unique_ptr<void, int (*)(void*)>;

Library build(const std::string& source) {
  ScratchDirectory scratch;
  std::string complaint = buildMsl(source, scratch / "kernel.so");
  if (!complaint.empty()) throw std::runtime_error(complaint);
  Library library(dlopen((scratch / "kernel.so").c_str(), RTLD_NOW), dlclose);
  if (!library) throw std::runtime_error(dlerror());
  return library;
}

}  // namespace

bool canExecuteMsl(const std::string& msl, const Workload& workload) {
  return workload.isCompute() &&
         std::ranges::none_of(std::array{"[[texture(", "[[sampler(", "simd_", "simdgroup", "quad_"},
                              [&](const char* word) { return msl.find(word) != std::string::npos; });
}

Outputs executeMsl(const std::string& msl, const Workload& workload) {
  Library library = build(withLauncher(msl, workload.options));
  auto launch = reinterpret_cast<Launch>(dlsym(library.get(), "sheen_launch"));
  std::string heading = msl.substr(0, msl.find("#include"));
  Outputs outputs;
  for (const Resource& resource : workload.resources) outputs.push_back(resource.words);

  Invocation invocation{.groupCount = workload.options.workgroups};
  std::array<uint32_t, kFirstSize + kBufferSlots> hostValues{};
  invocation.buffers[29] = hostValues.data();
  for (size_t slot = 0; const Resource* buffer : bindBuffers(heading, workload)) {
    if (buffer != nullptr) {
      invocation.buffers[slot] = outputs[buffer - workload.resources.data()].data();
      hostValues[kFirstSize + slot] = buffer->words.size() * sizeof(uint32_t);
    }
    ++slot;
  }
  for (uint32_t group = 0; group < volumeOf(invocation.groupCount); ++group) {
    invocation.group = positionOf(group, invocation.groupCount);
    Threadgroup(threadgroupSize(heading, workload.options)).run(launch, invocation);
  }

  for (size_t r = 0; r < outputs.size(); ++r) {
    const Resource& buffer = workload.resources[r];
    for (size_t i = 0; i < buffer.isMember.size(); ++i) {
      if (!buffer.isMember[i]) outputs[r][i] = buffer.words[i];
    }
  }
  return outputs;
}

}  // namespace sheen::test
