/* A stateful key in a store of one's own: a device with write-once memory for the secret and a
 * counter that only goes up. The device is simulated; its two calls are what real hardware has to
 * provide. */
#include <stdio.h>
#include <string.h>
#include <wattle.h>
#include <wattle/state.h>

typedef struct device {
    uint8_t secret[WATTLE_MAX_STORED_SECRET_SIZE];
    size_t secret_len;
    uint64_t leaves;
    uint64_t counter;
} device;

/* On real hardware, this returns only when the secret would survive a power cut. */
static int device_provision(device *chip, const uint8_t *secret, size_t len, uint64_t leaves) {
    if (chip->secret_len != 0) {
        return -1;
    }
    memcpy(chip->secret, secret, len);
    chip->secret_len = len;
    chip->leaves = leaves;
    return 0;
}

/* On real hardware, this is one indivisible step, and the new value would survive a power cut.
 * Reading the counter and then writing it would let two signers read the same value. */
static int device_advance(device *chip, uint64_t *before, uint64_t steps) {
    if (steps > chip->leaves - chip->counter) {
        return -1;
    }
    *before = chip->counter;
    chip->counter += steps;
    return 0;
}

static wattle_status create(void *state, const wattle_key *public_key, const uint8_t *secret,
                            size_t secret_len, const wattle_count *leaves) {
    (void)public_key;
    /* A key with more leaves than the counter can count just ends early. */
    const int failed = device_provision(state, secret, secret_len, wattle_count_clamp(leaves));
    return failed ? WATTLE_ERR_STORE : WATTLE_OK;
}

static wattle_status load(void *state, uint8_t *secret, size_t secret_size, size_t *secret_len) {
    const device *chip = state;
    if (chip->secret_len == 0 || chip->secret_len > secret_size) {
        return WATTLE_ERR_STORE;
    }
    memcpy(secret, chip->secret, chip->secret_len);
    *secret_len = chip->secret_len;
    return WATTLE_OK;
}

static wattle_status reserve(void *state, wattle_count *first, uint64_t count) {
    uint64_t before = 0;
    if (device_advance(state, &before, count) != 0) {
        return WATTLE_ERR_EXHAUSTED;
    }
    *first = wattle_count_of(before);
    return WATTLE_OK;
}

static wattle_status remaining(void *state, wattle_count *count) {
    const device *chip = state;
    *count = wattle_count_of(chip->leaves - chip->counter);
    return WATTLE_OK;
}

/* What a signer does after each start. This store has no cache, so the tree is built again. */
static wattle_status sign_release(const wattle_store *store, const char *release) {
    uint8_t signature[2600];
    size_t signature_len = 0;
    wattle_count left;
    char text[WATTLE_COUNT_TEXT_SIZE];
    wattle_key *key = NULL;
    wattle_status status = wattle_key_open(&key, store, NULL);
    if (status == WATTLE_OK) {
        status = wattle_sign(signature, sizeof signature, &signature_len, key, release,
                             strlen(release), NULL);
    }
    if (status == WATTLE_OK) {
        status = wattle_verify(key, signature, signature_len, release, strlen(release), NULL);
    }
    if (status == WATTLE_OK) {
        status = wattle_key_remaining(&left, key);
    }
    if (status == WATTLE_OK) {
        status = wattle_count_print(text, sizeof text, &left);
    }
    if (status == WATTLE_OK) {
        printf("signed %s; %s signatures remain\n", release, text);
    }
    wattle_key_free(key);
    return status;
}

int main(void) {
    static device chip;
    const wattle_store store = {
        .state = &chip, .create = create, .load = load, .reserve = reserve, .remaining = remaining};

    wattle_scheme scheme = 0;
    wattle_key *key = NULL;
    wattle_status status = wattle_scheme_find(&scheme, "LMS-SHA256-H10-W4");
    if (status == WATTLE_OK) {
        status = wattle_key_create(&key, scheme, &store, NULL);
        wattle_key_free(key);
    }
    if (status == WATTLE_OK) {
        status = sign_release(&store, "firmware 1.0");
    }
    if (status == WATTLE_OK) {
        status = sign_release(&store, "firmware 1.1");
    }
    if (status != WATTLE_OK) {
        fprintf(stderr, "%s\n", wattle_status_message(status));
    }
    return status != WATTLE_OK;
}
