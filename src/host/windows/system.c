/* Entropy, guarded pages and threads. */
#include "base/cpu.h"
#include "host/platform.h"

#include <process.h>
#include <windows.h>

#include <bcrypt.h>

bool wt_system_entropy(uint8_t *output, size_t len) {
    enum { MOST_PER_CALL = 1 << 20 };
    for (size_t at = 0; at < len; at += MOST_PER_CALL) {
        if (BCryptGenRandom(NULL, output + at, (ULONG)wt_min(len - at, MOST_PER_CALL),
                            BCRYPT_USE_SYSTEM_PREFERRED_RNG) != 0) {
            return false;
        }
    }
    return true;
}

/* Windows has no fork. */
uint64_t wt_system_epoch(void) {
    return 1;
}

/* Its generation id can only be asked of a driver, which is too slow for each signature. */
uint32_t wt_system_vm_generation(void) {
    return 0;
}

bool wt_system_watches_vm(void) {
    return false;
}

uint64_t wt_system_time(void) {
    /* Windows counts tenths of microseconds from 1601. */
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return ((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) / 10000000 - 11644473600;
}

unsigned wt_system_arm_features(void) {
    return IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE) ? WT_CPU_SHA : 0;
}

size_t wt_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

void *wt_pages_map(size_t size) {
    return VirtualAlloc(NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
}

void wt_pages_release(void *memory, size_t size) {
    (void)size;
    (void)VirtualFree(memory, 0, MEM_RELEASE);
}

uint32_t wt_pages_protect(uint8_t *memory, size_t entries_at, size_t size) {
    (void)entries_at;
    return VirtualLock(memory, size) ? WATTLE_POOL_LOCKED : 0;
}

enum { STACK_SIZE = 1 << 20 };

void wt_system_pause(unsigned attempt) {
    enum { YIELDS = 16 };
    Sleep(attempt < YIELDS ? 0 : 1);
}

uint32_t wattle_thread_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    (void)GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    uint32_t count = 0;
    for (; allowed != 0; allowed &= allowed - 1) {
        count++;
    }
    return count > 0 ? count : 1;
}

static unsigned __stdcall enter(void *started) {
    const wt_thread *thread = started;
    thread->run(thread->state);
    return 0;
}

/* A new thread has the normal priority, whatever its maker's is. */
bool wt_thread_start(wt_thread *thread, void (*run)(void *state), void *state, bool in_background) {
    (void)in_background;
    thread->run = run;
    thread->state = state;
    thread->native = (HANDLE)_beginthreadex(NULL, STACK_SIZE, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->native != NULL;
}

void wt_thread_join(const wt_thread *thread) {
    (void)WaitForSingleObject(thread->native, INFINITE);
    (void)CloseHandle(thread->native);
}

bool wt_flag_begin(wt_flag *flag) {
    flag->event = CreateEventW(NULL, TRUE, FALSE, NULL);
    return flag->event != NULL;
}

void wt_flag_raise(wt_flag *flag) {
    (void)SetEvent(flag->event);
}

bool wt_flag_wait(wt_flag *flag, uint32_t microseconds) {
    const DWORD milliseconds = (DWORD)(((uint64_t)microseconds + 999) / 1000);
    return WaitForSingleObject(flag->event, milliseconds) != WAIT_TIMEOUT;
}

void wt_flag_end(wt_flag *flag) {
    (void)CloseHandle(flag->event);
}
