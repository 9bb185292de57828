// LLVM's OpenMP keeps a few blocks of its own past exit. A leak is matched by its allocator's caller alone,
// so ours are still reported, even those made inside a parallel region.

// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__asan_default_options(void) { return "malloc_context_size=2:print_suppressions=0"; }
const char *__lsan_default_suppressions(void) { return "leak:libomp.so"; }
// NOLINTEND(bugprone-reserved-identifier)
