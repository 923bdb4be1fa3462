#include "compiler/glslang/deep_stack.h"

#include <future>
#include <memory>
#include <new>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

// Not every C library can switch stacks, and the sanitisers lose track.
#if defined(__GLIBC__) && !defined(SHEEN_SANITISED)
#define SHEEN_SWITCHES_STACKS
#include <sys/mman.h>
#include <ucontext.h>
#endif

namespace sheen {
namespace {

// Address space only: a page costs memory once it is touched.
constexpr size_t kStackBytes = size_t{256} << 20;

using Task = std::packaged_task<void()>;

#ifdef _WIN32
bool runOnThread(Task& task) {
  auto start = [](void* argument) -> DWORD { return (*static_cast<Task*>(argument))(), 0; };
  HANDLE thread = CreateThread(nullptr, kStackBytes, start, &task, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  return thread != nullptr && WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(thread);
}
#else
bool runOnThread(Task& task) {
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

#ifdef SHEEN_SWITCHES_STACKS
struct Unmap {
  void operator()(void* stack) const { munmap(stack, kStackBytes); }
};

bool runOnThisThread(Task& task) {
  constexpr size_t kGuardBytes = 1 << 20;
  constexpr size_t kKeptBytes = 1 << 20;
  thread_local std::unique_ptr<void, Unmap> stack;
  thread_local Task* current = nullptr;
  if (!stack) {
    void* mapped = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapped == MAP_FAILED) return false;
    std::unique_ptr<void, Unmap> fresh(mapped);
    if (mprotect(mapped, kGuardBytes, PROT_NONE) != 0) return false;
    stack = std::move(fresh);
  }
  ucontext_t caller;
  ucontext_t deep;
  getcontext(&deep);
  deep.uc_stack = {.ss_sp = stack.get(), .ss_size = kStackBytes};
  deep.uc_link = &caller;
  current = &task;
  makecontext(
      &deep, [] { (*current)(); }, 0);
  bool switched = swapcontext(&caller, &deep) == 0;
  current = nullptr;
  madvise(stack.get(), kStackBytes - kKeptBytes, MADV_DONTNEED);
  return switched;
}
#else
bool runOnThisThread(Task& /*task*/) { return false; }
#endif

}  // namespace

void runOnDeepStack(bool callsHost, const std::function<void()>& work) {
  Task task(work);
  if ((callsHost || !runOnThisThread(task)) && !runOnThread(task)) throw std::bad_alloc();
  task.get_future().get();
}

}  // namespace sheen
