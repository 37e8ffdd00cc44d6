#include "keys/bound/formats.h"

#include <stdio.h>
#include <string.h>
#include <wattle/hash.h>

enum { NAME_SIZE = 16, HEAD_SIZE = NAME_SIZE + 4, CHECKSUM_SIZE = 32, VERSION = 1 };

static const char counter_name[] = "wattle-leafnext\n";
static const char record_name[] = "wattle-leafseen\n";
static const char binding_start[] = "wattle-etcd 1 ";

/* Numbers are big-endian. */
typedef struct counter_body {
    uint8_t halt[4], cluster_id[8], term[8], index[8];
    uint8_t epoch[EPOCH_SIZE];
    wattle_count first, base, next, end;
} counter_body;

_Static_assert(HEAD_SIZE + sizeof(counter_body) + CHECKSUM_SIZE == COUNTER_SIZE, "no padding");
_Static_assert(HEAD_SIZE + sizeof(signer_record) + CHECKSUM_SIZE == SIGNER_RECORD_SIZE, "likewise");

static void store_number(uint8_t *bytes, size_t len, uint64_t number) {
    for (size_t i = len; i-- > 0; number >>= 8) {
        bytes[i] = (uint8_t)number;
    }
}

static uint64_t load_number(const uint8_t *bytes, size_t len) {
    uint64_t number = 0;
    for (size_t i = 0; i < len; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

static bool checksum(uint8_t sum[CHECKSUM_SIZE], const uint8_t *bytes, size_t len) {
    return wattle_hash(sum, CHECKSUM_SIZE, WATTLE_SHA3_256, bytes, len) == WATTLE_OK;
}

static bool wrap(uint8_t *bytes, const char *name, const void *body, size_t body_size) {
    memcpy(bytes, name, NAME_SIZE);
    store_number(bytes + NAME_SIZE, HEAD_SIZE - NAME_SIZE, VERSION);
    memcpy(bytes + HEAD_SIZE, body, body_size);
    return checksum(bytes + HEAD_SIZE + body_size, bytes, HEAD_SIZE + body_size);
}

static stored_verdict unwrap(void *body, size_t body_size, const char *name, const uint8_t *bytes,
                             size_t len) {
    uint8_t sum[CHECKSUM_SIZE];
    if (len < HEAD_SIZE + CHECKSUM_SIZE || memcmp(bytes, name, NAME_SIZE) != 0 ||
        !checksum(sum, bytes, len - CHECKSUM_SIZE) ||
        memcmp(sum, bytes + len - CHECKSUM_SIZE, CHECKSUM_SIZE) != 0) {
        return STORED_DAMAGED;
    }
    const uint64_t version = load_number(bytes + NAME_SIZE, HEAD_SIZE - NAME_SIZE);
    if (version != VERSION || len != HEAD_SIZE + body_size + CHECKSUM_SIZE) {
        return version > VERSION ? STORED_NEWER : STORED_DAMAGED;
    }
    memcpy(body, bytes + HEAD_SIZE, body_size);
    return STORED_INTACT;
}

bool counter_encode(uint8_t bytes[COUNTER_SIZE], const counter *value) {
    counter_body body = {
        .first = value->first, .base = value->base, .next = value->next, .end = value->end};
    store_number(body.halt, sizeof body.halt, (uint64_t)value->halt);
    store_number(body.cluster_id, sizeof body.cluster_id, value->written_after.cluster_id);
    store_number(body.term, sizeof body.term, value->written_after.term);
    store_number(body.index, sizeof body.index, value->written_after.index);
    memcpy(body.epoch, value->epoch, EPOCH_SIZE);
    return wrap(bytes, counter_name, &body, sizeof body);
}

stored_verdict counter_decode(counter *value, const uint8_t *bytes, size_t len) {
    counter_body body;
    const stored_verdict verdict = unwrap(&body, sizeof body, counter_name, bytes, len);
    if (verdict != STORED_INTACT) {
        return verdict;
    }
    const uint64_t halt = load_number(body.halt, sizeof body.halt);
    if (halt > HALT_RESTORED) {
        return STORED_NEWER;
    }
    *value = (counter){.halt = (counter_halt)halt,
                       .written_after = {load_number(body.cluster_id, sizeof body.cluster_id),
                                         load_number(body.term, sizeof body.term),
                                         load_number(body.index, sizeof body.index)},
                       .first = body.first,
                       .base = body.base,
                       .next = body.next,
                       .end = body.end};
    memcpy(value->epoch, body.epoch, EPOCH_SIZE);
    const bool ordered = wattle_count_compare(&body.first, &body.base) <= 0 &&
                         wattle_count_compare(&body.base, &body.next) <= 0 &&
                         wattle_count_compare(&body.next, &body.end) <= 0;
    return ordered ? STORED_INTACT : STORED_DAMAGED;
}

bool signer_record_encode(uint8_t bytes[SIGNER_RECORD_SIZE], const signer_record *record) {
    return wrap(bytes, record_name, record, sizeof *record);
}

stored_verdict signer_record_decode(signer_record *record, const uint8_t *bytes, size_t len) {
    return unwrap(record, sizeof *record, record_name, bytes, len);
}

bool binding_encode(binding_text *binding, const char *endpoints) {
    return snprintf(binding->text, sizeof binding->text, "%s%s", binding_start, endpoints) <
           (int)sizeof binding->text;
}

bool binding_decode(binding_text *endpoints, const uint8_t *bytes, size_t len) {
    const size_t skipped = sizeof binding_start - 1;
    if (len <= skipped || len >= sizeof endpoints->text ||
        memcmp(bytes, binding_start, skipped) != 0 || memchr(bytes, 0, len) != NULL) {
        return false;
    }
    memcpy(endpoints->text, bytes + skipped, len - skipped);
    endpoints->text[len - skipped] = '\0';
    return true;
}
