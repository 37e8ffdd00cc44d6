#ifndef KIT_CLOCK_H
#define KIT_CLOCK_H

#include <stdint.h>

/* Steady, from an arbitrary start. */
uint64_t app_now_ns(void);

/* Processor time that this thread has had. */
uint64_t app_running_ns(void);

/* Since 1970. */
uint64_t app_calendar_ns(void);

#endif
