#include "tests/run/device.h"

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <string>

namespace sheen::test {
namespace {

// lavapipe sets up LLVM without a lock.
std::mutex lifetimeMutex;

std::vector<VkPhysicalDevice> physicalDevices(VkInstance instance) {
  uint32_t count = 0;
  require(vkEnumeratePhysicalDevices(instance, &count, nullptr));
  std::vector<VkPhysicalDevice> devices(count);
  require(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
  if (devices.empty()) throw std::runtime_error("there is no Vulkan device; install Mesa's lavapipe");
  std::ranges::stable_partition(devices, [](VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    return std::string_view(properties.deviceName).starts_with("llvmpipe");
  });
  return devices;
}

uint32_t chooseQueueFamily(VkPhysicalDevice device) {
  uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (uint32_t family = 0; family < count; ++family) {
    if ((families[family].queueFlags & kNeeded) == kNeeded) return family;
  }
  throw std::runtime_error("the Vulkan device has no queue for both graphics and compute");
}

}  // namespace

void require(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("a Vulkan call failed with VkResult " + std::to_string(result));
}

const Device& Device::forThisThread() {
  thread_local const Device kDevice;
  return kDevice;
}

Device::Device(size_t number) {
  std::scoped_lock lock(lifetimeMutex);
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  require(vkCreateInstance(&instanceInfo, nullptr, &instance_));
  std::vector<VkPhysicalDevice> all = physicalDevices(instance_);
  offered = all.size();
  VkPhysicalDevice physical = all.at(number);
  vkGetPhysicalDeviceProperties(physical, &properties);
  vkGetPhysicalDeviceMemoryProperties(physical, &memory_);
  if (properties.apiVersion < VK_API_VERSION_1_3) throw std::runtime_error("the device is older than Vulkan 1.3");

  // Every feature that it has, robust access among them.
  VkPhysicalDeviceVulkan13Features features13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
  VkPhysicalDeviceVulkan11Features features11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
  vkGetPhysicalDeviceFeatures2(physical, &features);

  queueFamily = chooseQueueFamily(physical);
  float priority = 1;
  VkDeviceQueueCreateInfo queueInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                    .queueFamilyIndex = queueFamily,
                                    .queueCount = 1,
                                    .pQueuePriorities = &priority};
  VkDeviceCreateInfo deviceInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queueInfo};
  require(vkCreateDevice(physical, &deviceInfo, nullptr, &handle));
  vkGetDeviceQueue(handle, queueFamily, 0, &queue);
}

Device::~Device() {
  std::scoped_lock lock(lifetimeMutex);
  vkDestroyDevice(handle, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

uint32_t Device::memoryType(uint32_t allowedTypes, VkMemoryPropertyFlags flags) const {
  for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
    if ((allowedTypes >> type & 1) != 0 && (memory_.memoryTypes[type].propertyFlags & flags) == flags) return type;
  }
  throw std::runtime_error("the Vulkan device has no suitable memory");
}

}  // namespace sheen::test
