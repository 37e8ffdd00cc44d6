#include "measure/bench/results.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static void read_cpu_name(char *name, size_t name_size) {
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file == NULL) {
        return;
    }
    char line[256];
    while (fgets(line, sizeof line, file) != NULL) {
        const char *colon = strstr(line, ": ");
        if (strncmp(line, "model name", strlen("model name")) == 0 && colon != NULL) {
            (void)snprintf(name, name_size, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
            break;
        }
    }
    (void)fclose(file);
}

bench_machine bench_describe_machine(void) {
    bench_machine machine = {.cpu = "unknown",
                             .cores = sysconf(_SC_NPROCESSORS_ONLN),
                             .compiler = BENCH_COMPILER,
                             .build = BENCH_BUILD,
                             .backend = wattle_backend_name(wattle_backend_current())};
    read_cpu_name(machine.cpu, sizeof machine.cpu);
    struct utsname system;
    if (uname(&system) == 0) {
        (void)snprintf(machine.system, sizeof machine.system, "%.64s %.64s", system.sysname,
                       system.release);
        (void)snprintf(machine.architecture, sizeof machine.architecture, "%.64s", system.machine);
    }
    const time_t now = time(NULL);
    struct tm utc;
    if (gmtime_r(&now, &utc) != NULL) {
        (void)strftime(machine.date, sizeof machine.date, "%Y-%m-%dT%H:%M:%SZ", &utc);
    }
    return machine;
}
