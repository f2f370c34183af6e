// Compiles a function for several instruction sets, of which the loader picks the best that the processor has.
#pragma once

// The code that chooses a version runs before ThreadSanitizer has started, and would crash under it.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_INSTRUCTION_SET __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define FOR_EACH_INSTRUCTION_SET
#endif
