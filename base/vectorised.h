#pragma once

#include <atomic>
#include <cstdint>

namespace overland {

enum class InstructionSet : std::uint8_t { kPortable, kAvx2, kAvx512 };

inline InstructionSet best_instruction_set() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return wide ? InstructionSet::kAvx512 : InstructionSet::kAvx2;
  }
#endif
  return InstructionSet::kPortable;
}

// What kernels run with. It may be lowered at any time: every set gives the same bits.
inline std::atomic<InstructionSet> instruction_set{best_instruction_set()};

#ifdef __x86_64__
template <class Kernel>
[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] void run_with_avx2(const Kernel& kernel) {
  kernel();
}

template <class Kernel>
[[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2"), gnu::flatten]] void run_with_avx512(
    const Kernel& kernel) {
  kernel();
}
#endif

// Runs a plain loop, compiled once for each instruction set, with the widest that this processor has.
// All that the kernel calls is inlined into it, so keep it small and mark slow paths `gnu::noinline`.
template <class Kernel>
void vectorised(const Kernel& kernel) {
#ifdef __x86_64__
  switch (instruction_set.load(std::memory_order_relaxed)) {
    case InstructionSet::kAvx512:
      return run_with_avx512(kernel);
    case InstructionSet::kAvx2:
      return run_with_avx2(kernel);
    case InstructionSet::kPortable:
      break;
  }
#endif
  kernel();
}

}  // namespace overland
