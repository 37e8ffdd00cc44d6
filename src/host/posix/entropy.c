/* Randomness from the kernel. The library has no generator or buffer of its own, since a fork or a
 * snapshot would repeat it. */
#include "host/platform.h"

#include <errno.h>
#include <unistd.h>
#if defined(__linux__) || defined(__APPLE__)
#include <sys/random.h>
#endif

/* Linux 6.11 and later can run their generator in the process, through the vDSO, which saves the
 * system call. The caller only lends it memory: the kernel seeds that, wipes it in a forked child,
 * keeps it out of swap and core dumps, and reseeds it whenever it reseeds itself, as after a
 * snapshot. glibc does all of this from 2.41. */
#if defined(__linux__) && defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__)) &&    \
    !(defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 241)
#include <elf.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

typedef ssize_t vdso_getrandom(void *output, size_t len, unsigned flags, void *state, size_t size);

/* A state serves one call at a time and may not cross a page. A call that finds all of them taken
 * makes the system call. */
enum { STATE_ROOM = 256, STATE_BITS = 5, STATES = 1 << STATE_BITS };

static struct {
    vdso_getrandom *call;
    uint8_t *states;
    size_t state_size;
    struct {
        WT_ALIGNED atomic_bool taken;
    } locks[STATES];
} vdso;

/* The vDSO is a whole shared object, mapped as it lies in its file. */
static vdso_getrandom *find_in_vdso(void) {
    const uintptr_t base = getauxval(AT_SYSINFO_EHDR);
    if (base == 0) {
        return NULL;
    }
    /* NOLINTBEGIN(performance-no-int-to-ptr): the kernel gives the address as a number. */
    const Elf64_Ehdr *header = (const void *)base;
    const Elf64_Shdr *sections = (const void *)(base + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        const size_t count = table->sh_type == SHT_DYNSYM ? table->sh_size / sizeof(Elf64_Sym) : 0;
        for (size_t i = 0; i < count; i++) {
            const Elf64_Sym *symbol = (const Elf64_Sym *)(base + table->sh_offset) + i;
            const char *name = (const char *)(base + sections[table->sh_link].sh_offset);
            name += symbol->st_name;
            if (strcmp(name, "__vdso_getrandom") == 0 || strcmp(name, "__kernel_getrandom") == 0) {
                const Elf64_Shdr *code = &sections[symbol->st_shndx];
                return (vdso_getrandom *)(base + code->sh_offset + symbol->st_value -
                                          code->sh_addr);
            }
        }
    }
    /* NOLINTEND(performance-no-int-to-ptr) */
    return NULL;
}

static bool set_up_vdso(void) {
    /* With a size of all ones, the call describes the memory that it wants. */
    struct {
        uint32_t state_size, protection, flags, reserved[13];
    } wanted = {0};
    vdso.call = find_in_vdso();
    if (vdso.call == NULL || vdso.call(NULL, 0, 0, &wanted, SIZE_MAX) != 0 ||
        wanted.state_size > STATE_ROOM) {
        return false;
    }
    vdso.state_size = wanted.state_size;
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping has no descriptor */
    vdso.states =
        mmap(NULL, (size_t)STATES * STATE_ROOM, (int)wanted.protection, (int)wanted.flags, -1, 0);
    return vdso.states != MAP_FAILED;
}

/* Nothing here waits, so a fork or a signal at any point costs only speed. */
static bool has_vdso(void) {
    enum { UNTRIED, UNUSABLE, READY };
    static atomic_int stage;
    int seen = atomic_load(&stage);
    if (seen == UNTRIED && atomic_compare_exchange_strong(&stage, &seen, UNUSABLE) &&
        set_up_vdso()) {
        atomic_store(&stage, seen = READY);
    }
    return seen == READY;
}

static bool fill_from_vdso(uint8_t *output, size_t len) {
    if (!has_vdso()) {
        return false;
    }
    /* MemorySanitizer does not see the vDSO write. */
    wt_fill(output, 0, len);
    /* By a hash of where errno lies, each thread mostly keeps to a state of its own. */
    const size_t first = (uintptr_t)&errno * UINT64_C(0x9e3779b97f4a7c15) >> (64 - STATE_BITS);
    for (size_t tried = 0; tried < STATES; tried++) {
        const size_t i = (first + tried) % STATES;
        if (!atomic_exchange_explicit(&vdso.locks[i].taken, true, memory_order_acquire)) {
            const ssize_t got =
                vdso.call(output, len, 0, vdso.states + i * STATE_ROOM, vdso.state_size);
            atomic_store_explicit(&vdso.locks[i].taken, false, memory_order_release);
            return got == (ssize_t)len;
        }
    }
    return false;
}
#else
#define fill_from_vdso(output, len) false
#endif

static bool fill_from_libc(uint8_t *output, size_t len) {
#ifdef __linux__
    ssize_t got = 0;
    do {
        got = getrandom(output, len, 0);
    } while (got < 0 && errno == EINTR);
    return got == (ssize_t)len;
#else
    return getentropy(output, len) == 0;
#endif
}

bool wt_system_entropy(uint8_t *output, size_t len) {
    /* Once the kernel's generator is ready, a request of this size is never cut short. */
    enum { MOST_PER_CALL = 256 };
    for (size_t at = 0; at < len; at += MOST_PER_CALL) {
        const size_t piece = wt_min(len - at, MOST_PER_CALL);
        if (!fill_from_vdso(output + at, piece) && !fill_from_libc(output + at, piece)) {
            return false;
        }
    }
    return true;
}
