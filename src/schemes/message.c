#include "schemes/message.h"

#include "base/secret.h"
#include "base/system.h"

size_t wt_message_prefix(uint8_t prefix[WT_MAX_PREFIX_SIZE], const wt_message *message) {
    /* DER of 2.16.840.1.101.3.4.2.n, less the last arc. */
    static const uint8_t hash_oid[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};
    if (message->is_encoded) {
        return 0;
    }
    const bool prehashed = message->prehash != WATTLE_HASH_NONE;
    size_t len = 0;
    prefix[len++] = prehashed ? 1 : 0;
    prefix[len++] = (uint8_t)message->context_len;
    if (message->context_len > 0) {
        wt_copy(prefix + len, message->context, message->context_len);
        len += message->context_len;
    }
    if (prehashed) {
        wt_copy(prefix + len, hash_oid, sizeof hash_oid);
        len += sizeof hash_oid;
        prefix[len++] = (uint8_t)message->prehash;
    }
    return len;
}

wattle_status wt_random_bytes(uint8_t *output, size_t len, const wt_randomness *randomness) {
    const bool filled = randomness->source != NULL
                            ? randomness->source(randomness->state, output, len) == 0
                            : wt_system_entropy(output, len);
    if (!filled) {
        wt_wipe(output, len);
        return WATTLE_ERR_RANDOM;
    }
    wt_classify(output, len);
    return WATTLE_OK;
}
