/* Serves the engine's bus on standard input and output. */
#include "link.h"
#include "model.h"

#include <stdio.h>

int main(void) {
    /* Longer pauses are cut short, which can only make the firmware wait more. */
    enum { LONGEST_PAUSE = 2000 };
    const wattle_engine_bus *bus = model_start();
    link_access access;
    while (fread(&access, sizeof access, 1, stdin) == 1) {
        model_idle(access.instructions < LONGEST_PAUSE ? access.instructions : LONGEST_PAUSE);
        if (access.writes) {
            bus->write(NULL, access.offset, access.value);
        } else {
            const uint32_t value = bus->read(NULL, access.offset);
            if (fwrite(&value, sizeof value, 1, stdout) != 1 || fflush(stdout) != 0) {
                return 1;
            }
        }
    }
    return ferror(stdin);
}
