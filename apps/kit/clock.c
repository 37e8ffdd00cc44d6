#include "kit/clock.h"

#include <time.h>

static uint64_t read_clock(clockid_t id) {
    struct timespec now = {0};
    (void)clock_gettime(id, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t app_now_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t app_running_ns(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t app_calendar_ns(void) {
    return read_clock(CLOCK_REALTIME);
}

date_text app_date_of(const struct tm *utc) {
    date_text date;
    if (strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", utc) == 0) {
        date.text[0] = '\0';
    }
    return date;
}

date_text app_date_now(void) {
    const time_t now = time(NULL);
    struct tm utc;
    return gmtime_r(&now, &utc) != NULL ? app_date_of(&utc) : (date_text){""};
}
