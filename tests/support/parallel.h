#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace sheen::test {

// `work(item)` for every item, on all cores, with the results in the items' order. What it throws is thrown here.
template <class Item, class Work>
auto mapInParallel(const std::vector<Item>& items, Work work) {
  std::vector<std::invoke_result_t<Work, const Item&>> results(items.size());
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (size_t i = next++; i < items.size(); i = next++) results[i] = work(items[i]);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
  return results;
}

}  // namespace sheen::test
