#ifndef KIT_CLOCK_H
#define KIT_CLOCK_H

#include <stdint.h>
#include <time.h>

/* Steady, from an arbitrary start. */
uint64_t app_now_ns(void);

/* Processor time that this thread has had. */
uint64_t app_running_ns(void);

/* Since 1970. */
uint64_t app_calendar_ns(void);

/* In UTC, as "2027-01-31T09:30:00Z". Such texts sort as their times do. */
typedef struct date_text {
    char text[21];
} date_text;

/* Empty for a year past 9999. */
date_text app_date_of(const struct tm *utc);
date_text app_date_now(void);

#endif
