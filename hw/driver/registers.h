/* The engine's registers, as docs/hardware.md describes them. */
#ifndef WATTLE_ENGINE_REGISTERS_H
#define WATTLE_ENGINE_REGISTERS_H

enum {
    ENGINE_ID = 0x00,
    ENGINE_CONFIG = 0x04,
    ENGINE_STATUS = 0x08,
    ENGINE_COMMAND = 0x0c,
    ENGINE_SIGNATURE = 0x18,
    ENGINE_CYCLES = 0x1c,
    ENGINE_STREAM = 0x20,
    ENGINE_MESSAGE = 0x40,
    /* The private page. */
    ENGINE_KEY = 0x10000,
    ENGINE_ATTEMPT = 0x10004
};

enum { ENGINE_IDENTITY = 0x57544c02 };

enum { ENGINE_SIGN_MESSAGE = 1, ENGINE_SIGN_MU = 2, ENGINE_CLEAR = 3, ENGINE_ZEROISE = 4 };

enum { ENGINE_BUSY = 1, ENGINE_KEYED = 2, ENGINE_READY = 4 };
#define ENGINE_ERROR(status) ((status) >> 4 & 0xfU)
#define ENGINE_LEVEL(status) ((status) >> 8 & 0xffU)

enum { ENGINE_EMPTY = 1, ENGINE_FULL = 2, ENGINE_OUT_OF_TURN = 3, ENGINE_BAD_ACCESS = 4 };

#endif
