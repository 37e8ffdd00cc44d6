#include "host/threads.h"

#include "base/system.h"

#include <process.h>
#include <windows.h>

enum { STACK_SIZE = 1 << 20 };

void wt_system_pause(unsigned attempt) {
    enum { YIELDS = 16 };
    Sleep(attempt < YIELDS ? 0 : 1);
}

size_t wt_core_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    (void)GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    size_t count = 0;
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
