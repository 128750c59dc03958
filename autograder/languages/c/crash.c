/* Linked into each C and C++ program. When a signal ends the program, this writes its calls to standard error.
 * It avoids functions such as write() and raise(), since a student may have used their names. */
#define _GNU_SOURCE
#include <stdio.h>

#ifdef __GLIBC__
#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#define HIDDEN __attribute__((visibility("hidden")))
enum { MOST_FRAMES = 40, USUAL_STACK = 64 << 20, LARGEST_STACK = 1 << 30 };
extern HIDDEN const ElfW(Ehdr) __ehdr_start;
extern const char __etext[] __attribute__((weak));
void __sanitizer_start_switch_fiber(void **, const void *, size_t) __attribute__((weak));
void __sanitizer_finish_switch_fiber(void *, const void **, size_t *) __attribute__((weak));

static char spare_stack[1 << 16], addresses[MOST_FRAMES][20], path[4096];
static char *arguments[MOST_FRAMES + 5] = {ADDR2LINE, "-fiCpe", path};
static volatile int count, steps, unwinding;
static size_t stack_top, stack_size, previous;
static sigjmp_buf damaged_stack;

/* Leaks cannot be found without /proc, and the settings cannot come from the environment without it either. */
__attribute__((weak)) const char *__asan_default_options(void) {
    return "detect_leaks=0:abort_on_error=1:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0"
           ":allocator_may_return_null=1:quarantine_size_mb=16:print_legend=0:malloc_context_size=10";
}

__attribute__((weak)) const char *__ubsan_default_options(void) {
    return "abort_on_error=1:handle_segv=0:handle_sigbus=0:handle_sigfpe=0";
}

/* With --wrap=main, a `void main` ends with status 0, and not with whatever was left in a register. */
void __real_main(int, char **, char **) __attribute__((weak));
__attribute__((weak)) int __wrap_main(int number, char **words, char **environment) {
    __real_main(number, words, environment);
    return 0;
}

static void say(const char *text) { syscall(SYS_write, 2, text, strlen(text)); }

static _Unwind_Reason_Code note(struct _Unwind_Context *context, void *unused) {
    int exact = 0;
    size_t address = _Unwind_GetIPInfo(context, &exact), start = (size_t)&__ehdr_start;
    if (steps++ && address != previous && address > start && address < (size_t)__etext) {
        size_t offset = address - !exact - (__ehdr_start.e_type == ET_DYN ? start : 0);
        snprintf(addresses[count], sizeof addresses[0], "%zx", offset);
        arguments[3 + count] = addresses[count];
        count++;
    }
    previous = address;
    return count < MOST_FRAMES && steps < 1000 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void report(int number, siginfo_t *facts, void *unused) {
    if (unwinding) siglongjmp(damaged_stack, 1);
    size_t depth = stack_top - (size_t)facts->si_addr;
    int overflow = number == SIGSEGV && depth > stack_size - (1 << 20) && depth < 2 * stack_size;
    say(overflow ? "[Stopped: stack overflow]\n" : "[Stopped: signal]\n");
    unwinding = 1;
    if (!sigsetjmp(damaged_stack, 1)) _Unwind_Backtrace(note, NULL);
    struct sigaction usual = {.sa_handler = SIG_DFL};
    sigaction(number, &usual, NULL);
    sigaction(SIGSEGV, &usual, NULL);
    pid_t child;
    char *environment[] = {NULL};
    const char *name = (const char *)getauxval(AT_EXECFN);
    if (syscall(SYS_readlinkat, -100, "/proc/self/exe", path, sizeof path - 1) < 0) strncpy(path, name, sizeof path - 1);
    int output = syscall(SYS_dup, 1);
    syscall(SYS_dup3, 2, 1, 0);
    if (count && !posix_spawn(&child, arguments[0], NULL, NULL, arguments, environment)) waitpid(child, NULL, 0);
    syscall(SYS_dup3, output, 1, 0);
    if (number != SIGXCPU) fflush_unlocked(stdout); /* so that the report shows how far the program got */
    syscall(SYS_kill, syscall(SYS_getpid), number);
}

__attribute__((constructor(101))) static void prepare(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU};
    if ((size_t)&__ehdr_start + __ehdr_start.e_entry != getauxval(AT_ENTRY) && __ehdr_start.e_type == ET_DYN)
        return; /* this is a library, and the program has its own copy */
    stack_top = (size_t)__builtin_frame_address(0);
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    if (limit.rlim_cur < USUAL_STACK) limit.rlim_cur = USUAL_STACK;
    setrlimit(RLIMIT_STACK, &limit);
    stack_size = limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK;
    /* Without /proc the address sanitizer cannot find the stack, and would report false errors after a `throw`. */
    if (__sanitizer_start_switch_fiber) {
        void *kept;
        size_t end = (getauxval(AT_EXECFN) + 4095) & ~(size_t)4095;
        __sanitizer_start_switch_fiber(&kept, (void *)(end - stack_size), stack_size);
        __sanitizer_finish_switch_fiber(kept, NULL, NULL);
    }
    stack_t spare = {.ss_sp = spare_stack, .ss_size = sizeof spare_stack};
    sigaltstack(&spare, NULL);
    struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t at = 0; at < sizeof signals / sizeof signals[0]; at++) sigaction(signals[at], &action, NULL);
}
#endif
