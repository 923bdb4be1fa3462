// A Vulkan 1.3 device: lavapipe if the loader offers it, and otherwise the loader's first. To choose another, name its
// driver in VK_DRIVER_FILES or VK_ICD_FILENAMES.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <vector>

namespace sheen::test {

// Throws unless the result is success.
void require(VkResult result);

class Device {
 public:
  // A device to a thread, because lavapipe compiles shaders on its one queue.
  static const Device& forThisThread();

  // The others that the loader offers are numbered from 1.
  explicit Device(size_t number = 0);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  uint32_t queueFamily = 0;
  size_t offered = 0;  // by the loader, with this one
  VkPhysicalDeviceProperties properties{};

  uint32_t memoryType(uint32_t allowedTypes, VkMemoryPropertyFlags flags) const;

 private:
  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDeviceMemoryProperties memory_{};
};

// Owns the Vulkan objects of one run, and destroys them, newest first.
class ObjectScope {
 public:
  explicit ObjectScope(const Device& device) : device(device) {}
  ~ObjectScope() {
    for (; !destructors_.empty(); destructors_.pop_back()) destructors_.back()();
  }
  ObjectScope(const ObjectScope&) = delete;
  ObjectScope& operator=(const ObjectScope&) = delete;

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  Handle own(Handle object, Destroy<Handle> destroy) {
    destructors_.emplace_back([=, this] { destroy(device.handle, object, nullptr); });
    return object;
  }

  template <class Handle, class Info>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*), Destroy<Handle> destroy,
              const std::type_identity_t<Info>& info) {
    Handle object = VK_NULL_HANDLE;
    require(create(device.handle, &info, nullptr, &object));
    return own(object, destroy);
  }

  const Device& device;

 private:
  std::vector<std::function<void()>> destructors_;
};

}  // namespace sheen::test
