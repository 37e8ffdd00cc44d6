/* Serves the engine's bus and DMA on standard input and output. */
#include "../driver/registers.h"
#include "link.h"
#include "model.h"

#include <stdio.h>

static bool reply(const void *bytes, size_t len) {
    return fwrite(bytes, len, 1, stdout) == 1 && fflush(stdout) == 0;
}

static bool serve(const wattle_engine_bus *bus, const link_access *access) {
    if (access->kind == LINK_WRITE) {
        bus->write(NULL, access->offset, access->value);
        return true;
    }
    if (access->kind == LINK_READ) {
        const uint32_t value = bus->read(NULL, access->offset);
        return reply(&value, sizeof value);
    }
    uint8_t packet[2 + WATTLE_ENGINE_MAX_MESSAGE_SIZE];
    uint8_t answer[WATTLE_ENGINE_SIGNATURE_SIZE] = {0};
    if (access->offset > sizeof packet || fread(packet, access->offset, 1, stdin) != 1) {
        return false;
    }
    const uint32_t len =
        (uint32_t)bus->exchange(NULL, answer, packet, access->offset, access->value);
    return reply(&len, sizeof len) && reply(answer, sizeof answer);
}

int main(void) {
    /* Longer pauses are cut short, which can only make the firmware wait more. The engine has
     * nothing to do before the next word of an attempt. */
    enum { LONGEST_PAUSE = 2000 };
    const wattle_engine_bus *bus = model_start();
    link_access access;
    while (fread(&access, sizeof access, 1, stdin) == 1) {
        const bool loading = access.kind == LINK_WRITE && access.offset == ENGINE_ATTEMPT;
        const uint32_t longest = loading ? 0 : LONGEST_PAUSE;
        model_idle(access.instructions < longest ? access.instructions : longest);
        if (!serve(bus, &access)) {
            return 1;
        }
    }
    return ferror(stdin);
}
