/* What all the stored formats share: hashes, tags, big-endian numbers, limits and a block's header.
 * docs/formats/ledger.md specifies them, and none may change. */
#ifndef LEDGER_FORMAT_H
#define LEDGER_FORMAT_H

#include <stdbool.h>
#include <string.h>
#include <wattle.h>

enum {
    LEDGER_VERSION = 1,
    LEDGER_HASH_SIZE = 32,
    LEDGER_MOST_SCHEMES = 255,
    LEDGER_MOST_OPENING_ACCOUNTS = 1000 * 1000,
    LEDGER_MOST_TRANSACTIONS = 100 * 1000, /* in a block */
    LEDGER_MOST_SIGNATURE_BYTES = 128 << 10,
    LEDGER_MOST_BLOCK_BYTES = 64 << 20
};

/* Of an amount, a balance and all balances together: the largest integer that SQLite holds. */
#define LEDGER_MOST_MONEY ((uint64_t)INT64_MAX)

/* The byte after the version. It keeps the hashes of different things apart. */
typedef enum ledger_tag {
    LEDGER_PAYMENT = 1,
    LEDGER_REKEY = 2,
    LEDGER_TAG_HEADER = 3,
    LEDGER_TAG_RULES = 4,
    LEDGER_TAG_KEY = 5,
    LEDGER_TAG_ACCOUNT = 6,
    LEDGER_TAG_NODE = 7
} ledger_tag;

enum { LEDGER_TAG_SIZE = 2 }; /* with the version */

typedef struct ledger_hash {
    uint8_t bytes[LEDGER_HASH_SIZE];
} ledger_hash;

/* SHA-256, side by side in vector lanes. */
void ledger_hash_many(ledger_hash *hashes, const wattle_bytes *messages, size_t count);
ledger_hash ledger_hash_of(const void *message, size_t len);

static inline bool ledger_same(const ledger_hash *a, const ledger_hash *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

typedef struct ledger_hex {
    char digits[2 * LEDGER_HASH_SIZE + 1];
} ledger_hex;

ledger_hex ledger_hex_of(const ledger_hash *hash);

/* Each writer returns the end of what it wrote. */
static inline uint8_t *ledger_put_number(uint8_t *at, uint64_t number, size_t width) {
    for (size_t i = 0; i < width; i++) {
        at[i] = (uint8_t)(number >> 8 * (width - 1 - i));
    }
    return at + width;
}

static inline uint8_t *ledger_put_bytes(uint8_t *at, const void *bytes, size_t len) {
    if (len > 0) {
        memcpy(at, bytes, len);
    }
    return at + len;
}

static inline uint8_t *ledger_put_hash(uint8_t *at, const ledger_hash *hash) {
    return ledger_put_bytes(at, hash, sizeof *hash);
}

static inline uint8_t *ledger_put_tag(uint8_t *at, ledger_tag tag) {
    return ledger_put_number(at, LEDGER_VERSION << 8 | tag, LEDGER_TAG_SIZE);
}

/* Reading past the end sets `ran_out`, and gives NULL or zeros from then on. */
typedef struct ledger_reader {
    const uint8_t *next;
    size_t left;
    bool ran_out;
} ledger_reader;

static inline ledger_reader ledger_reader_of(wattle_bytes bytes) {
    return (ledger_reader){bytes.data, bytes.len, bytes.data == NULL};
}

static inline const uint8_t *ledger_take_bytes(ledger_reader *from, size_t len) {
    from->ran_out |= len > from->left;
    if (from->ran_out) {
        return NULL;
    }
    const uint8_t *bytes = from->next;
    from->next += len;
    from->left -= len;
    return bytes;
}

static inline uint64_t ledger_take_number(ledger_reader *from, size_t width) {
    const uint8_t *bytes = ledger_take_bytes(from, width);
    uint64_t number = 0;
    for (size_t i = 0; bytes != NULL && i < width; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

static inline ledger_hash ledger_take_hash(ledger_reader *from) {
    ledger_hash hash = {{0}};
    const uint8_t *bytes = ledger_take_bytes(from, sizeof hash);
    if (bytes != NULL) {
        memcpy(&hash, bytes, sizeof hash);
    }
    return hash;
}

static inline bool ledger_take_tag(ledger_reader *from, ledger_tag tag) {
    return ledger_take_number(from, LEDGER_TAG_SIZE) == (LEDGER_VERSION << 8 | tag);
}

enum { LEDGER_HEADER_SIZE = LEDGER_TAG_SIZE + 8 + 3 * LEDGER_HASH_SIZE + 4 + 8 };

/* Its hash is the block's. */
typedef struct ledger_header {
    uint64_t height;
    ledger_hash parent;
    ledger_hash merkle_root; /* of the transactions; in the first block, the hash of the rules */
    ledger_hash state_root;  /* of all accounts after the block */
    uint32_t transaction_count;
    uint64_t account_count;
} ledger_header;

void ledger_header_encode(uint8_t bytes[LEDGER_HEADER_SIZE], const ledger_header *header);

/* False if it is cut short, or is no header of this version. */
bool ledger_header_decode(ledger_header *header, ledger_reader *from);

ledger_hash ledger_header_hash(const ledger_header *header);

#endif
