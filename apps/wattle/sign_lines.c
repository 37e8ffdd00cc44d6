/* sign --lines. With --pool, one thread answers the lines and the pool's own thread refills it, so
 * that no line waits for a refill or for the sync that reserves leaves. */
#include "kit/file.h"
#include "kit/input.h"
#include "kit/interrupt.h"
#include "kit/lines.h"
#include "kit/output.h"
#include "kit/report.h"
#include "wattle/signing.h"

#include <errno.h>
#include <inttypes.h>
#include <openssl/evp.h>
#include <string.h>
#include <unistd.h>

/* Lines that are waiting share a reservation. A failed write would lose that many leaves. */
enum { MOST_LINES_PER_RESERVATION = 256 };

typedef struct line_signer {
    signer *key;
    const request *asked;
    const wattle_options *options;
    wattle_pool *pool; /* or NULL */
    line_reader input;
    buffer signature;
    buffer answer;
    uint64_t answered;
} line_signer;

/* Zero for no pool. */
static bool parse_capacity(uint64_t *capacity, const request *asked) {
    *capacity = 0;
    return app_given_number(capacity, asked->given, OPT_POOL, 0, WATTLE_MAX_POOL_CAPACITY);
}

bool sign_lines_check(const request *asked) {
    if (asked->value[OPT_LINES] == NULL) {
        return (asked->value[OPT_POOL] == NULL && asked->value[OPT_STATS] == NULL) ||
               app_fail("--pool and --stats go with --lines");
    }
    uint64_t capacity = 0;
    return (asked->value[OPT_OUTPUT] == NULL ||
            app_fail("--lines answers each line on standard output, and takes no -o")) &&
           parse_capacity(&capacity, asked) &&
           (capacity == 0 || asked->value[OPT_DETERMINISTIC] == NULL ||
            app_fail("signatures from a pool cannot be deterministic; leave out --pool"));
}

static wattle_pool_info pool_info(const line_signer *s) {
    wattle_pool_info info;
    wattle_pool_describe(&info, s->pool);
    return info;
}

/* The store's callbacks share their state with the refilling thread, so that ends first. */
static bool check(const line_signer *s, wattle_status status) {
    if (status == WATTLE_OK) {
        return true;
    }
    wattle_pool_stop(s->pool);
    s->key->store.explained &= s->key->store.last_failure == status;
    return signer_check(s->key, status);
}

/* Never unasked: if a pool's memory is rolled back, two signatures share a mask, which gives the
 * key away. */
static bool make_pool(line_signer *s) {
    uint64_t capacity = 0;
    if (!parse_capacity(&capacity, s->asked)) {
        return false;
    }
    if (capacity == 0) {
        return true;
    }
    if ((s->key->info.abilities & WATTLE_CAN_POOL) == 0) {
        return app_fail("--pool does not apply to %s", s->key->info.name);
    }
    const wattle_pool_options options = {.capacity = (size_t)capacity};
    if (!app_check(wattle_pool_create(&s->pool, s->key->loaded.key, &options))) {
        return false;
    }
    if ((pool_info(s).protection & WATTLE_POOL_LOCKED) == 0) {
        app_warn("cannot lock the pool's memory, so its secrets may reach swap; raise 'ulimit -l', "
                 "or choose a smaller --pool");
    }
    return check(s, wattle_pool_fill(s->pool, WATTLE_POOL_ALL)) &&
           app_check(wattle_pool_start(s->pool, 0));
}

/* If too few leaves are left for all, each line reserves its own. */
static wattle_status reserve_for_waiting_lines(const line_signer *s) {
    const wattle_key *key = s->key->loaded.key;
    if (!signer_is_stateful(s->key) || pool_info(s).level > 0 || wattle_key_held(key) > 0) {
        return WATTLE_OK;
    }
    const wattle_status status =
        wattle_key_reserve(key, 1 + lines_waiting(&s->input, MOST_LINES_PER_RESERVATION - 1));
    return status == WATTLE_ERR_EXHAUSTED ? WATTLE_OK : status;
}

static bool answer(line_signer *s, wattle_bytes line) {
    buffer *signature = &s->signature;
    char name[PATH_MAX + 32];
    wattle_options options = *s->options;
    if (signer_is_stateful(s->key)) {
        (void)snprintf(name, sizeof name, "%s, line %" PRIu64, s->input.name, s->input.number);
        options.message_name = name;
    }
    wattle_status status = reserve_for_waiting_lines(s);
    if (status == WATTLE_OK) {
        status = s->pool != NULL
                     ? wattle_pool_sign(signature->data, signature->size, &signature->len, s->pool,
                                        line.data, line.len, &options)
                     : wattle_sign(signature->data, signature->size, &signature->len,
                                   s->key->loaded.key, line.data, line.len, &options);
    }
    if (!check(s, status)) {
        return app_fail("%s: line %" PRIu64 " and any after it were not signed", s->input.name,
                        s->input.number);
    }
    s->answer.len = (size_t)EVP_EncodeBlock(s->answer.data, signature->data, (int)signature->len);
    s->answer.data[s->answer.len++] = '\n';
    if (!write_all(STDOUT_FILENO, s->answer.data, s->answer.len)) {
        return app_fail("standard output: cannot write: %s", strerror(errno));
    }
    s->answered++;
    return true;
}

static bool answer_all(line_signer *s) {
    for (;;) {
        wattle_bytes line;
        const line_outcome outcome = lines_next(&line, &s->input);
        if (interrupt_came()) {
            return app_fail("interrupted after %" PRIu64 " lines", s->answered);
        }
        if (outcome != LINE_READ || !answer(s, line)) {
            return outcome == LINE_END;
        }
    }
}

static void report_end(const line_signer *s) {
    const wattle_pool_info info = pool_info(s);
    if (s->asked->value[OPT_STATS] != NULL) {
        app_advise("lines signed: %" PRIu64 "; from the pool: %" PRIu64 "; entries spent: %" PRIu64
                   "; pool capacity: %zu",
                   s->answered, info.signatures, info.spent, info.capacity);
    }
    sign_report_leaves(s->key, info.level);
}

static bool get_ready(line_signer *s) {
    const char *path = s->asked->arguments[0];
    output out;
    return output_plan(&out, "-", 0) && input_check(path, "the data") && signer_open(s->key) &&
           signer_prepare(s->key) &&
           lines_open(&s->input, input_open(path, "the data"), input_name(path), MAX_LINE_SIZE) &&
           buffer_make(&s->signature, wattle_signature_size(s->key->loaded.key)) &&
           buffer_make(&s->answer, (s->signature.size + 2) / 3 * 4 + 1);
}

bool sign_lines(signer *key, const request *asked, const wattle_options *options) {
    line_signer s = {.key = key, .asked = asked, .options = options, .input = {.fd = -1}};
    bool ok = get_ready(&s);
    if (ok) {
        if (signer_is_stateful(key)) {
            interrupt_ends_input(s.input.fd);
        }
        ok = make_pool(&s) && answer_all(&s);
        wattle_pool_stop(s.pool);
        report_end(&s);
        interrupt_restore();
    }
    wattle_pool_free(s.pool);
    lines_close(&s.input);
    buffer_free(&s.signature);
    buffer_free(&s.answer);
    return ok;
}
