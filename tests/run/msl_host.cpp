#include "tests/run/msl_host.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <barrier>
#include <bit>
#include <cstring>
#include <list>
#include <mutex>
#include <spirv_cross/spirv_msl.hpp>
#include <thread>

#include "tests/run/execute.h"
#include "tests/support/matches.h"
#include "tests/support/msl_judge.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

using Use = Resource::Use;

constexpr uint32_t kHostValuesSlot = 29;
constexpr uint32_t kPushConstantsSlot = 30;
constexpr uint32_t kFirstSize = 8;  // in the words of the host values
constexpr uint32_t kMostSeconds = 10;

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
    if (!buffer.isBlock()) continue;
    uint32_t slot = buffer.use == Resource::Use::PushConstants ? kPushConstantsSlot : buffer.binding + buffer.element;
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

  void run(Launch launch, Invocation invocation, bool hasBarriers) {
    invocation.waitForThreadgroup = wait;
    std::vector<std::jthread> threads;
    for (invocation.index = 0; invocation.index < volumeOf(size_); ++invocation.index) {
      invocation.inGroup = positionOf(invocation.index, size_);
      for (size_t i = 0; i < 3; ++i) invocation.inGrid[i] = invocation.group[i] * size_[i] + invocation.inGroup[i];
      if (!hasBarriers) {
        launch(&invocation);
        continue;
      }
      threads.emplace_back([this, launch, invocation]() mutable {
        current = this;
        std::scoped_lock lock(turn_);
        launch(&invocation);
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

// Vulkan's rasteriser stands in for Metal's, and interpolates as the MSL's attributes say.
Words interpolate(const MslRun& run) {
  Workload quad{.resources = {{.descriptor = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                               .words = Words(size_t{kImageSize} * kImageSize * kLocations * 4)}},
                .stage = spv::ExecutionModel::Fragment,
                .otherStages = run.workload->otherStages};
  return execute(recordingFragmentShader(varyingsOf(run.msl)), quad)[0];
}

class Execution {
 public:
  Execution(const MslRun& run, Launch launch)
      : workload_(*run.workload), launch_(launch), hasBarriers_(run.msl.find("_barrier(") != std::string::npos) {
    std::string heading = run.msl.substr(0, run.msl.find("#include"));
    slots_ = bindBuffers(heading, workload_);
    if (workload_.isCompute()) groupSize_ = threadgroupSize(heading, workload_.options);
    if (workload_.stage == spv::ExecutionModel::Fragment) pixels_ = interpolate(run);
  }

  Outputs run() {
    for (const Resource& resource : workload_.resources) outputs_.push_back(resource.words);
    invocation_.buffers[kHostValuesSlot] = hostValues_.data();
    for (size_t slot = 0; slot < kBufferSlots; ++slot) {
      if (slots_[slot] == nullptr) continue;
      invocation_.buffers[slot] = wordsOf(*slots_[slot]).data();
      hostValues_[kFirstSize + slot] = slots_[slot]->words.size() * sizeof(uint32_t);
    }
    workload_.isCompute() ? dispatch() : pixels_.empty() ? shadeVertices() : shadePixels();
    for (const Resource& buffer : workload_.resources) {
      for (size_t i = 0; buffer.isBlock() && i < buffer.words.size(); ++i) {
        if (!buffer.isMember[i]) wordsOf(buffer)[i] = buffer.words[i];
      }
    }
    return outputs_;
  }

 private:
  Words& wordsOf(const Resource& resource) { return outputs_[&resource - workload_.resources.data()]; }

  void dispatch() {
    invocation_.groupCount = workload_.options.workgroups;
    for (uint32_t group = 0; group < volumeOf(invocation_.groupCount); ++group) {
      invocation_.group = positionOf(group, invocation_.groupCount);
      Threadgroup(groupSize_).run(launch_, invocation_, hasBarriers_);
    }
  }

  void shadeVertices() {
    const Resource& plot = workload_.resources.back();
    for (uint32_t vertex = 0; vertex < kImageSize; ++vertex) {
      for (const Resource& attribute : workload_.resources) {
        if (attribute.use == Use::Attribute)
          std::copy_n(&attribute.words[vertex * 4], 4, invocation_.inputs.at(attribute.binding).begin());
      }
      invocation_.index = vertex;
      launch_(&invocation_);
      for (uint32_t word = 0; word < kLocations * 4; ++word) {
        size_t at = (word / 4 * kImageSize + vertex) * 4 + word % 4;
        if (plot.isMember[at]) wordsOf(plot)[at] = invocation_.outputs[word / 4][word % 4];
      }
    }
  }

  void shadePixels() {
    for (size_t pixel = 0; pixel < size_t{kImageSize} * kImageSize; ++pixel) {
      std::memcpy(invocation_.inputs.data(), &pixels_[pixel * kLocations * 4], sizeof(Locations));
      invocation_.isDiscarded = 0;
      invocation_.outputs[kDepthOutput][0] = invocation_.inputs[kPositionLocation][2];
      launch_(&invocation_);
      if (invocation_.isDiscarded != 0) continue;
      for (const Resource& target : workload_.resources) {
        if (target.use == Use::Colour)
          std::copy_n(invocation_.outputs[target.binding].begin(), target.writtenChannels, &wordsOf(target)[pixel * 4]);
        if (target.use != Use::Depth) continue;
        float depth = std::clamp(std::bit_cast<float>(invocation_.outputs[kDepthOutput][0]), 0.0F, 1.0F);
        wordsOf(target)[pixel] = std::bit_cast<uint32_t>(depth);
      }
    }
  }

  const Workload& workload_;
  Launch launch_;
  bool hasBarriers_;
  std::array<const Resource*, kBufferSlots> slots_{};
  Triple groupSize_{};
  Words pixels_;
  Outputs outputs_;
  Invocation invocation_{};
  std::array<uint32_t, kFirstSize + kBufferSlots> hostValues_{};
};

using Library = std::unique_ptr<void, int (*)(void*)>;

Library build(const std::string& source) {
  ScratchDirectory scratch;
  std::string complaint = buildMsl(source, scratch / "shaders.so");
  if (!complaint.empty()) throw std::runtime_error(complaint);
  Library library(dlopen((scratch / "shaders.so").c_str(), RTLD_NOW), dlclose);
  if (!library) throw std::runtime_error(dlerror());
  return library;
}

}  // namespace

std::vector<Outputs> executeMsl(const std::vector<MslRun>& runs) {
  Library library = build(withLaunchers(runs));
  std::list<Execution> executions;
  for (const MslRun& run : runs) {
    std::string launcher = fmt::format("sheen_launch{}", executions.size());
    executions.emplace_back(run, reinterpret_cast<Launch>(dlsym(library.get(), launcher.c_str())));
  }
  Words all = peers::wordsOf(runInChild(kMostSeconds, [&] {
    std::string bytes;
    for (Execution& execution : executions) {
      for (const Words& words : execution.run()) bytes += peers::bytesOf(words);
    }
    return bytes;
  }));

  std::vector<Outputs> results;
  auto next = all.begin();
  for (const MslRun& run : runs) {
    Outputs& outputs = results.emplace_back();
    for (const Resource& resource : run.workload->resources)
      next += std::ssize(outputs.emplace_back(next, next + std::ssize(resource.words)));
  }
  return results;
}

std::string peerMsl(const Words& spirv) {
  spirv_cross::CompilerMSL peer(spirv);
  peer.set_msl_options(
      {.msl_version = spirv_cross::CompilerMSL::Options::make_msl_version(2, 3), .enable_decoration_binding = true});
  peer.add_msl_resource_binding({.stage = peer.get_execution_model(),
                                 .desc_set = spirv_cross::kPushConstDescSet,
                                 .msl_buffer = kPushConstantsSlot});
  std::string msl = std::regex_replace(peer.compile(), std::regex(R"(#include <simd/simd.h>| threadgroup(?=\n))"), "");
  return std::regex_replace(msl, std::regex(R"(\n\{)"), " {");  // as the launcher expects
}

}  // namespace sheen::test
