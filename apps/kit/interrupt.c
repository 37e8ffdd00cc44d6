#include "kit/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <unistd.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t input = -1;
static volatile sig_atomic_t came;

/* One that the parent had ignored, as nohup does, stays so. */
static void handle_with(void (*handler)(int)) {
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction earlier;
        if (sigaction(signals[i], NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN) {
            (void)sigaction(signals[i],
                            &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART},
                            NULL);
        }
    }
}

/* A flag alone would be missed by a read that is just about to wait. */
static void end_input(int signal_number) {
    (void)signal_number;
    const int error = errno;
    came = 1;
    const int empty = open("/dev/null", O_RDONLY);
    (void)dup2(empty, input);
    (void)close(empty);
    handle_with(SIG_DFL);
    errno = error;
}

void interrupt_ends_input(int fd) {
    input = fd;
    handle_with(end_input);
}

void interrupt_restore(void) {
    handle_with(SIG_DFL);
}

bool interrupt_came(void) {
    return came != 0;
}
