/* Each thread reads a batch, seals or opens it, and writes it when its turn comes. Reading and
 * writing are in order, so pipes work as files do, and a batch stays in one core's cache. */
#include "age/payload.h"

#include "hybrid/symmetric.h"
#include "kit/progress.h"
#include "kit/report.h"
#include "kit/staging.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <wattle/threads.h>

enum {
    SEALED_SIZE = AGE_CHUNK_SIZE + AEAD_TAG_SIZE,
    BATCH_CHUNKS = 8,
    BATCH_ROOM = BATCH_CHUNKS * SEALED_SIZE + 64, /* with the byte that shows whether more come */
    MOST_THREADS = 8
};

typedef struct job {
    const uint8_t *key;
    bool encrypts;
    size_t chunk_size; /* as it is read */
    atomic_bool failed;

    pthread_mutex_t reading;
    age_source *source;
    uint8_t *carry; /* the start of the next chunk */
    size_t carry_len;
    uint64_t chunks_read;
    bool all_read;

    pthread_mutex_t writing;
    pthread_cond_t turn_passed;
    age_sink *sink;
    uint64_t chunks_written;
    progress line;
} job;

typedef struct batch {
    EVP_CIPHER_CTX *aead;
    uint8_t *input, *output;
    size_t input_len, output_len;
    size_t most_len; /* of all batches in this memory, for wiping */
    uint64_t first_chunk;
    size_t chunks;
    uint64_t source_read;
    bool is_last;
    const char *fault; /* of the chunk after output_len */
} batch;

/* Stops early if the source stalls while a chunk is ready, so that slow input is not held back. */
static bool fill(batch *b, job *j) {
    const size_t wanted = BATCH_CHUNKS * j->chunk_size + 1;
    memcpy(b->input, j->carry, j->carry_len);
    b->input_len = j->carry_len;
    while (b->input_len < wanted && !age_source_has_ended(j->source)) {
        size_t len = 0;
        if (j->failed) {
            return false;
        }
        if (staging_is_interrupted()) {
            return app_fail("%s: interrupted", j->sink->out->name);
        }
        if (!age_source_read(b->input + b->input_len, wanted - b->input_len, &len, j->source)) {
            return false;
        }
        b->input_len += len;
        if (len == 0 && b->input_len > j->chunk_size) {
            break;
        }
    }
    return true;
}

/* A chunk is the last only if no byte follows it, so at least one byte is carried over. */
static void cut_into_chunks(batch *b, job *j) {
    const size_t whole = b->input_len > 0 ? (b->input_len - 1) / j->chunk_size : 0;
    b->is_last = age_source_has_ended(j->source) && whole < BATCH_CHUNKS;
    b->chunks = whole + b->is_last;
    j->carry_len = b->is_last ? 0 : b->input_len - whole * j->chunk_size;
    b->input_len -= j->carry_len;
    memcpy(j->carry, b->input + b->input_len, j->carry_len);
    b->first_chunk = j->chunks_read;
    b->source_read = j->source->read;
    j->chunks_read += b->chunks;
}

/* False if there is none. Batches that were read before a failure are still written. */
static bool read_batch(batch *b, job *j, bool *failed) {
    pthread_mutex_lock(&j->reading);
    const bool has_more = !j->all_read && !j->failed;
    *failed = has_more && !fill(b, j);
    b->most_len = b->input_len > b->most_len ? b->input_len : b->most_len;
    if (has_more && !*failed) {
        cut_into_chunks(b, j);
    }
    j->all_read |= *failed || b->is_last;
    pthread_mutex_unlock(&j->reading);
    return has_more && !*failed;
}

static bool transform_chunk(batch *b, const job *j, uint64_t number, wattle_bytes chunk,
                            bool is_last) {
    uint8_t nonce[AEAD_NONCE_SIZE] = {[AEAD_NONCE_SIZE - 1] = is_last};
    for (size_t i = 0; i < sizeof number; i++) {
        nonce[AEAD_NONCE_SIZE - 2 - i] = (uint8_t)(number >> 8 * i);
    }
    return (j->encrypts ? aead_seal : aead_open)(b->output + b->output_len, b->aead, nonce,
                                                 (wattle_bytes){NULL, 0}, chunk);
}

static const char *fault_of_chunk(batch *b, const job *j, uint64_t number, wattle_bytes chunk,
                                  bool is_last) {
    if (!j->encrypts && transform_chunk(b, j, number, chunk, !is_last)) {
        return is_last ? "it is cut short" : "stray bytes follow its end";
    }
    return is_last ? "it was altered or cut short" : "it was altered";
}

static void transform_batch(batch *b, const job *j) {
    b->output_len = 0;
    for (size_t i = 0; i < b->chunks && b->fault == NULL; i++) {
        const size_t at = i * j->chunk_size;
        const uint64_t number = b->first_chunk + i;
        const bool is_last = b->is_last && i + 1 == b->chunks;
        const wattle_bytes chunk = {b->input + at, is_last ? b->input_len - at : j->chunk_size};
        if (!transform_chunk(b, j, number, chunk, is_last)) {
            b->fault = fault_of_chunk(b, j, number, chunk, is_last);
        } else if (j->encrypts) {
            b->output_len += chunk.len + AEAD_TAG_SIZE;
        } else if (chunk.len == AEAD_TAG_SIZE && number > 0) {
            b->fault = "its last chunk is empty, which the format forbids";
        } else {
            b->output_len += chunk.len - AEAD_TAG_SIZE;
        }
    }
}

static bool report_fault(const batch *b, job *j) {
    progress_end(&j->line);
    if (j->encrypts) {
        return app_fail("libcrypto could not encrypt");
    }
    if (j->sink->out->kind == OUTPUT_FILE) {
        return app_fail("%s: cannot be decrypted: %s", j->source->name, b->fault);
    }
    return app_fail("%s: cannot be decrypted: %s; the output ends early, after %" PRIu64 " bytes",
                    j->source->name, b->fault, j->sink->written);
}

/* Every batch that was read takes its turn, so that none waits for ever. */
static bool write_batch(const batch *b, job *j, bool *is_damaged) {
    pthread_mutex_lock(&j->writing);
    while (j->chunks_written != b->first_chunk) {
        pthread_cond_wait(&j->turn_passed, &j->writing);
    }
    bool ok =
        !j->failed && age_sink_write(j->sink, (wattle_bytes){b->output, b->output_len}, b->is_last);
    if (ok && b->fault != NULL) {
        *is_damaged = !j->encrypts;
        ok = report_fault(b, j);
    }
    if (ok) {
        progress_update(&j->line, b->source_read, j->source->size);
    }
    j->failed = !ok;
    j->chunks_written += b->chunks;
    pthread_cond_broadcast(&j->turn_passed);
    pthread_mutex_unlock(&j->writing);
    return ok;
}

typedef struct worker {
    job *work;
    batch current;
    bool failed, found_damage;
} worker;

/* False when there is no more for this worker to do. */
static bool do_batch(worker *w) {
    batch *b = &w->current;
    if (b->input == NULL) {
        b->input = malloc((size_t)2 * BATCH_ROOM);
        b->aead = aead_begin(w->work->key);
        if (b->input == NULL || b->aead == NULL) {
            w->failed = true;
            return app_fail("out of memory, or libcrypto lacks ChaCha20-Poly1305");
        }
        b->output = b->input + BATCH_ROOM;
    }
    if (!read_batch(b, w->work, &w->failed)) {
        return false;
    }
    transform_batch(b, w->work);
    w->failed = !write_batch(b, w->work, &w->found_damage);
    return !w->failed && !b->is_last;
}

static void do_batches(void *workers, size_t index) {
    while (do_batch((worker *)workers + index)) {
    }
}

/* Only the plaintext is wiped, and only as far as it went, which spares a small file page faults.
 */
static void release(batch *b, bool encrypts) {
    if (b->output != NULL) {
        wattle_wipe(encrypts ? b->input : b->output, b->most_len);
    }
    free(b->input);
    EVP_CIPHER_CTX_free(b->aead);
}

bool age_payload_run(age_sink *sink, age_source *source, wattle_bytes start, const uint8_t *key,
                     bool encrypts) {
    buffer carry;
    if (!buffer_make(&carry, SEALED_SIZE)) {
        return false;
    }
    job j = {.key = key,
             .encrypts = encrypts,
             .chunk_size = encrypts ? AGE_CHUNK_SIZE : SEALED_SIZE,
             .reading = PTHREAD_MUTEX_INITIALIZER,
             .source = source,
             .carry = carry.data,
             .carry_len = start.len,
             .writing = PTHREAD_MUTEX_INITIALIZER,
             .turn_passed = PTHREAD_COND_INITIALIZER,
             .sink = sink,
             .line = progress_begin(encrypts ? "encrypting" : "decrypting", true)};
    memcpy(carry.data, start.data, start.len);
    worker workers[MOST_THREADS];
    for (size_t i = 0; i < MOST_THREADS; i++) {
        workers[i] = (worker){.work = &j};
    }
    /* A small file starts no thread. One more than the cores fills the waits for a turn. */
    if (do_batch(&workers[0])) {
        uint32_t threads = wattle_thread_count() + 1;
        threads = threads < MOST_THREADS ? threads : MOST_THREADS;
        wattle_parallel(threads, do_batches, workers, threads);
    }
    progress_end(&j.line);
    bool ok = true;
    for (size_t i = 0; i < MOST_THREADS; i++) {
        ok &= !workers[i].failed;
        source->is_damaged |= workers[i].found_damage;
        release(&workers[i].current, encrypts);
    }
    buffer_free(&carry);
    return ok;
}
