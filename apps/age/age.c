#include "age/age.h"

#include "age/payload.h"
#include "kit/file.h"
#include "kit/report.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>

enum { NONCE_SIZE = 16, HEADER_STEP = 1 << 14 };

static const char stanza_info[] = "age-encryption.org/mlkem768x25519";
static const hpke_context wrapping = {.info = {stanza_info, sizeof stanza_info - 1}};

typedef struct transfer {
    bool encrypts, armored;
    age_source *source;
    uint8_t file_key[AGE_FILE_KEY_SIZE];
    buffer start;      /* the header and the nonce, and when decrypting what was read after them */
    size_t payload_at; /* in `start` */
} transfer;

static bool libcrypto_did(bool ok) {
    return ok || app_fail("libcrypto could not give randomness, HKDF or HMAC");
}

static bool derive(uint8_t *key, const transfer *t, wattle_bytes salt, const char *info) {
    uint8_t prk[SYMMETRIC_KEY_SIZE];
    const bool ok = hkdf_extract(prk, salt, (wattle_bytes){t->file_key, sizeof t->file_key}) &&
                    hkdf_expand(key, SYMMETRIC_KEY_SIZE, prk, (wattle_bytes){info, strlen(info)});
    wattle_wipe(prk, sizeof prk);
    return libcrypto_did(ok);
}

static bool header_mac(uint8_t *mac, const transfer *t, size_t covered_len) {
    uint8_t key[SYMMETRIC_KEY_SIZE];
    const bool ok = derive(key, t, (wattle_bytes){NULL, 0}, "header") &&
                    libcrypto_did(hmac(mac, key, (wattle_bytes){t->start.data, covered_len}));
    wattle_wipe(key, sizeof key);
    return ok;
}

static bool send_contents(void *work, int fd, const output *out) {
    const transfer *t = work;
    age_sink sink = {.out = out, .fd = fd, .is_armored = t->armored};
    const wattle_bytes nonce = {t->start.data + t->payload_at - NONCE_SIZE, NONCE_SIZE};
    const wattle_bytes already_read = {t->start.data + t->payload_at, t->start.len - t->payload_at};
    uint8_t key[SYMMETRIC_KEY_SIZE];
    widen_pipe(fd);
    const bool ok = derive(key, t, nonce, "payload") &&
                    (!t->encrypts ||
                     age_sink_write(&sink, (wattle_bytes){t->start.data, t->start.len}, false)) &&
                    age_payload_run(&sink, t->source, already_read, key, t->encrypts);
    wattle_wipe(key, sizeof key);
    return ok;
}

static bool finish(output *out, transfer *t, bool ok) {
    out->send = send_contents;
    out->source = t;
    ok = ok && outputs_write(out, 1);
    out->source = NULL;
    wattle_wipe(t->file_key, sizeof t->file_key);
    buffer_free(&t->start);
    return ok;
}

static bool wrap(age_stanza *stanzas, const transfer *t, const age_keys *recipients) {
    for (size_t i = 0; i < recipients->count; i++) {
        const wattle_status status =
            hpke_seal(stanzas[i].enc, stanzas[i].body, recipients->keys[i], &wrapping,
                      (wattle_bytes){t->file_key, sizeof t->file_key}, NULL);
        if (status != WATTLE_OK) {
            return app_fail("cannot encrypt to recipient %zu: %s", i + 1,
                            wattle_status_message(status));
        }
    }
    return true;
}

bool age_encrypt(output *out, age_source *source, const age_keys *recipients, bool armored) {
    transfer t = {.encrypts = true, .armored = armored, .source = source};
    age_stanza *stanzas = calloc(recipients->count, sizeof *stanzas);
    uint8_t mac[AGE_MAC_SIZE];
    bool ok = (stanzas != NULL || app_fail("out of memory")) &&
              libcrypto_did(RAND_priv_bytes(t.file_key, sizeof t.file_key) == 1) &&
              wrap(stanzas, &t, recipients) &&
              age_header_write(&t.start, stanzas, recipients->count, NONCE_SIZE) &&
              header_mac(mac, &t, t.start.len);
    free(stanzas);
    if (ok) {
        age_header_finish(&t.start, mac);
        ok = libcrypto_did(RAND_priv_bytes(t.start.data + t.start.len, NONCE_SIZE) == 1);
        t.start.len += NONCE_SIZE;
        t.payload_at = t.start.len;
    }
    return finish(out, &t, ok);
}

/* Reads until `start` has `len` bytes or the source ends. */
static bool read_up_to(transfer *t, size_t len) {
    if (len > t->start.size) {
        buffer grown;
        if (!buffer_make(&grown, len + t->start.size)) {
            return false;
        }
        memcpy(grown.data, t->start.data, t->start.len);
        grown.len = t->start.len;
        buffer_free(&t->start);
        t->start = grown;
    }
    for (size_t got = 0; t->start.len < len && !age_source_has_ended(t->source);
         t->start.len += got) {
        if (!age_source_read(t->start.data + t->start.len, len - t->start.len, &got, t->source)) {
            return false;
        }
    }
    return true;
}

static bool read_header(age_header *header, transfer *t) {
    age_verdict verdict = AGE_INCOMPLETE;
    if (!buffer_make(&t->start, HEADER_STEP)) {
        return false;
    }
    t->start.len = 0;
    do {
        if (!read_up_to(t, t->start.len + HEADER_STEP)) {
            return false;
        }
        verdict = age_header_parse(header, (wattle_bytes){t->start.data, t->start.len});
    } while (verdict == AGE_INCOMPLETE && !age_source_has_ended(t->source));
    if (verdict == AGE_PAST_LIMIT) {
        return app_fail("%s: %s", t->source->name, header->fault);
    }
    if (verdict == AGE_DAMAGED) {
        return age_source_is_damaged(t->source, header->fault);
    }
    t->payload_at = header->len + NONCE_SIZE;
    return read_up_to(t, t->payload_at) &&
           ((verdict == AGE_SOUND && t->start.len >= t->payload_at) ||
            age_source_is_damaged(t->source, "it is cut short"));
}

/* Any other type may be ours with a letter altered, and so is a verdict on the file. */
static bool is_known_type(const char *type) {
    static const char *const known[] = {"X25519",  "ssh-ed25519",     "ssh-rsa",
                                        "p256tag", "mlkem768p256tag", "piv-p256"};
    bool found = false;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        found |= strcmp(type, known[i]) == 0;
    }
    return found;
}

static bool no_stanza_opens(const age_header *header, age_source *source) {
    const char *type = header->other_type;
    if (header->count > 0) {
        return age_source_is_damaged(source, "it is for other keys, or its header was altered");
    }
    if (strcmp(type, "scrypt") == 0) {
        return app_fail("%s: it is encrypted with a passphrase, not to a key; 'age -d' opens it",
                        source->name);
    }
    source->is_damaged = !is_known_type(type);
    return app_fail(
        "%s: it is for a recipient of type %s, and Wattle has only mlkem768x25519; open "
        "it with 'age -d -i IDENTITY', or have it encrypted to your age1pq recipient",
        source->name, type);
}

static bool unwrap(transfer *t, const age_header *header, const age_keys *identities) {
    for (size_t k = 0; k < identities->count; k++) {
        for (size_t i = 0; i < header->count; i++) {
            const age_stanza *stanza = &header->stanzas[i];
            const wattle_status status =
                hpke_open(t->file_key, identities->keys[k], &wrapping, stanza->enc,
                          (wattle_bytes){stanza->body, sizeof stanza->body});
            if (status != HYBRID_ERR_TAG && status != HYBRID_ERR_SMALL_ORDER) {
                return app_check(status);
            }
        }
    }
    return no_stanza_opens(header, t->source);
}

bool age_decrypt(output *out, age_source *source, const age_keys *identities) {
    transfer t = {.source = source};
    age_header header = {.stanzas = malloc(AGE_MOST_RECIPIENTS * sizeof *header.stanzas)};
    uint8_t mac[AGE_MAC_SIZE];
    const bool ok = (header.stanzas != NULL || app_fail("out of memory")) &&
                    read_header(&header, &t) && unwrap(&t, &header, identities) &&
                    header_mac(mac, &t, header.covered_len) &&
                    (CRYPTO_memcmp(mac, header.mac, sizeof mac) == 0 ||
                     age_source_is_damaged(source, "its header was altered"));
    free(header.stanzas);
    return finish(out, &t, ok);
}
