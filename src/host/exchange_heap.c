#include "api/exchange.h"

#include <stdlib.h>

wattle_status wattle_exchange_begin(wattle_exchange **exchange, uint8_t *request,
                                    size_t request_size, wattle_protocol protocol,
                                    const wattle_key *own_key, const wattle_key *peer_key,
                                    const wattle_options *options) {
    const wattle_scheme scheme = wattle_key_scheme(peer_key);
    const size_t size = wattle_exchange_memory_size(scheme);
    void *memory = size > 0 ? malloc(size) : NULL;
    const wattle_status status =
        wattle_exchange_begin_in(exchange, memory, memory != NULL ? size : 0, request, request_size,
                                 protocol, own_key, peer_key, options);
    if (status == WATTLE_OK) {
        (*exchange)->release = free;
        return WATTLE_OK;
    }
    /* The request's buffer may be too small as well, so the status alone does not tell. */
    const bool no_memory = status == WATTLE_ERR_BUFFER && memory == NULL;
    free(memory);
    return no_memory ? WATTLE_ERR_MEMORY : status;
}
