#include "compiler/glslang/deep_stack.h"

#include <future>
#include <new>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace sheen {
namespace {

// Address space only: a page costs memory once it is touched.
constexpr size_t kStackBytes = size_t{256} << 20;

using Task = std::packaged_task<void()>;

#ifdef _WIN32
bool runToEnd(Task& task) {
  auto start = [](void* argument) -> DWORD { return (*static_cast<Task*>(argument))(), 0; };
  HANDLE thread = CreateThread(nullptr, kStackBytes, start, &task, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  return thread != nullptr && WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(thread);
}
#else
bool runToEnd(Task& task) {
  auto start = [](void* argument) -> void* { return (*static_cast<Task*>(argument))(), nullptr; };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread;
  bool started = pthread_create(&thread, &attributes, start, &task) == 0;
  pthread_attr_destroy(&attributes);
  return started && pthread_join(thread, nullptr) == 0;
}
#endif

}  // namespace

void runOnDeepStack(const std::function<void()>& work) {
  Task task(work);
  if (!runToEnd(task)) throw std::bad_alloc();
  task.get_future().get();
}

}  // namespace sheen
