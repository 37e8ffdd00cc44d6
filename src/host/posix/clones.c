/* Noticing that this process has been cloned, by a fork or with its virtual machine. Both checks
 * read a mapped page, so that signing makes no system call for them. */
#include "host/platform.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Forks ---- */

/* `mark` holds the epoch, and is zero in a new child. Two things clear it: the kernel, which also
 * sees clone() and _Fork(), and a fork handler, for emulators that accept the kernel's flag and
 * ignore it. Without the kernel's help, the process id becomes part of the epoch. */
static atomic_uint ordinary_mark;
static atomic_uint *mark = &ordinary_mark;
static atomic_uint last_epoch;
static bool needs_process_id = true;
static pthread_once_t prepared = PTHREAD_ONCE_INIT;

static void clear_mark(void) {
    atomic_store(mark, 0);
}

static void prepare(void) {
#ifdef MADV_WIPEONFORK
    void *page =
        mmap(NULL, sizeof *mark, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED && madvise(page, sizeof *mark, MADV_WIPEONFORK) == 0) {
        mark = page;
        needs_process_id = false;
    } else if (page != MAP_FAILED) {
        (void)munmap(page, sizeof *mark);
    }
#endif
    if (pthread_atfork(NULL, NULL, clear_mark) != 0) {
        needs_process_id = true;
    }
}

uint64_t wt_system_epoch(void) {
    (void)pthread_once(&prepared, prepare);
    unsigned epoch = atomic_load(mark);
    if (epoch == 0) {
        /* Of threads that get here together, all take the first one's number. */
        const unsigned fresh = atomic_fetch_add(&last_epoch, 1) + 1;
        if (atomic_compare_exchange_strong(mark, &epoch, fresh)) {
            epoch = fresh;
        }
    }
    return (needs_process_id ? (uint64_t)getpid() << 32 : 0) | epoch;
}

/* ---- Virtual machines ---- */

/* VMClock's page is little-endian (Linux's vmclock-abi.h). SysGenID's is one 32-bit counter. */
enum {
    VMCLOCK_MAGIC = 0x4b4c4356,
    VMCLOCK_SIZE_AT = 4,
    VMCLOCK_VERSION_AT = 8,
    VMCLOCK_FLAGS_AT = 24,
    VMCLOCK_HAS_GENERATION = 1 << 8,
    VMCLOCK_GENERATION_AT = 104,
    VMCLOCK_SIZE = VMCLOCK_GENERATION_AT + 8
};

/* The hypervisor writes these before the guest runs on. Only a change matters, so the low half of
 * VMClock's counter will do, in any byte order, and needs no sequence lock. */
static const uint32_t no_counter;
static const volatile uint32_t *vmclock_counter = &no_counter;
static const volatile uint32_t *sysgenid_counter = &no_counter;
static pthread_once_t looked_for_devices = PTHREAD_ONCE_INIT;

/* NULL if it cannot be had. The mapping stays for the life of the process. */
static void *map_device(const char *path, size_t size) {
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (fd < 0) {
        return NULL;
    }
    /* Reading past the end of a regular file would be a bus error. */
    struct stat file;
    const bool usable =
        fstat(fd, &file) == 0 && (S_ISCHR(file.st_mode) || file.st_size >= (off_t)size);
    void *page = usable ? mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0) : MAP_FAILED;
    (void)close(fd);
    return page != MAP_FAILED ? page : NULL;
}

static uint32_t little_endian(const uint8_t bytes[4]) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static const uint32_t *map_vmclock(const char *path) {
    uint8_t *page = map_device(path, VMCLOCK_SIZE);
    if (page == NULL) {
        return &no_counter;
    }
    if (little_endian(page) == VMCLOCK_MAGIC &&
        little_endian(page + VMCLOCK_SIZE_AT) >= VMCLOCK_SIZE &&
        (little_endian(page + VMCLOCK_VERSION_AT) & 0xffff) == 1 &&
        (little_endian(page + VMCLOCK_FLAGS_AT) & VMCLOCK_HAS_GENERATION) != 0) {
        return (const void *)(page + VMCLOCK_GENERATION_AT);
    }
    (void)munmap(page, VMCLOCK_SIZE);
    return &no_counter;
}

static void map_counters(const char *vmclock_path, const char *sysgenid_path) {
    const uint32_t *sysgenid = map_device(sysgenid_path, sizeof *sysgenid);
    sysgenid_counter = sysgenid != NULL ? sysgenid : &no_counter;
    vmclock_counter = map_vmclock(vmclock_path);
}

static void look_for_devices(void) {
    map_counters("/dev/vmclock0", "/dev/sysgenid");
}

static void look_for_nothing(void) {
}

void wt_watch_vm_devices(const char *vmclock_path, const char *sysgenid_path) {
    (void)pthread_once(&looked_for_devices, look_for_nothing);
    map_counters(vmclock_path, sysgenid_path);
}

bool wt_system_watches_vm(void) {
    (void)pthread_once(&looked_for_devices, look_for_devices);
    return vmclock_counter != &no_counter || sysgenid_counter != &no_counter;
}

uint32_t wt_system_vm_generation(void) {
    (void)pthread_once(&looked_for_devices, look_for_devices);
    return *vmclock_counter + *sysgenid_counter;
}
