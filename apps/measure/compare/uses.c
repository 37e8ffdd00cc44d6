#include "measure/compare/uses.h"

#include "measure/compare/run.h"
#include "measure/compare/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static double time_of(const json_t *scheme, const char *operation) {
    return compare_figure(scheme, "times", operation, "ns");
}

static double signature_bytes(const json_t *scheme) {
    const double mean = compare_figure(scheme, "mean_signature_bytes");
    return mean > 0 ? mean : compare_figure(scheme, "signature_bytes");
}

static double sending_ns(double bytes, double bits_per_second) {
    return bytes * 8e9 / bits_per_second;
}

static compare_merit for_ledger(const json_t *scheme, double bits_per_second) {
    const char *layout = NULL;
    const json_t *block = compare_block_of(scheme, &layout);
    const double count = compare_figure(block, "transactions");
    compare_merit merit = {0};
    if (count > 0) {
        const double bytes = compare_figure(block, "block_bytes") / count;
        const double link_ns = sending_ns(bytes, bits_per_second);
        const double validate_ns = compare_figure(block, "validate_ns") / count;
        merit.cost = fmax(link_ns, validate_ns);
        (void)snprintf(
            merit.figures, sizeof merit.figures,
            "%s transactions a second, bound by %s (each has %s bytes in a %s block, and %s in %s)",
            compare_count(1e9 / merit.cost).text,
            link_ns >= validate_ns ? "the link" : "validation", compare_count(bytes).text, layout,
            json_object_get(block, "estimated") != NULL ? "verifies" : "validates",
            format_time(validate_ns).text);
    }
    return merit;
}

static compare_merit for_firmware(const json_t *scheme, double bits_per_second) {
    (void)bits_per_second;
    const double bytes = compare_figure(scheme, "public_key_bytes") + signature_bytes(scheme);
    compare_merit merit = {.cost = sqrt(bytes * time_of(scheme, "verify"))};
    (void)snprintf(merit.figures, sizeof merit.figures,
                   "%s bytes of key and signature, verified in %s", compare_count(bytes).text,
                   format_time(time_of(scheme, "verify")).text);
    return merit;
}

static compare_merit delay_of(double bytes, double work_ns, double bits_per_second) {
    compare_merit merit = {.cost = work_ns + sending_ns(bytes, bits_per_second)};
    (void)snprintf(merit.figures, sizeof merit.figures, "%s: %s of work, and %s bytes on the link",
                   format_time(merit.cost).text, format_time(work_ns).text,
                   compare_count(bytes).text);
    return merit;
}

static compare_merit for_key_exchange(const json_t *scheme, double bits_per_second) {
    const double steps[] = {time_of(scheme, "keygen"), time_of(scheme, "encap"),
                            time_of(scheme, "decap")};
    const double bytes =
        compare_figure(scheme, "public_key_bytes") + compare_figure(scheme, "ciphertext_bytes");
    return steps[0] > 0 && steps[1] > 0 && steps[2] > 0
               ? delay_of(bytes, steps[0] + steps[1] + steps[2], bits_per_second)
               : (compare_merit){0};
}

/* A server keeps its own key prepared; a client meets that key anew. */
static compare_merit for_authentication(const json_t *scheme, double bits_per_second) {
    const double prepared_ns = time_of(scheme, "sign-prepared");
    const double sign_ns = prepared_ns > 0 ? prepared_ns : time_of(scheme, "sign");
    const double bytes = compare_figure(scheme, "public_key_bytes") + signature_bytes(scheme);
    return sign_ns > 0 && time_of(scheme, "verify") > 0
               ? delay_of(bytes, sign_ns + time_of(scheme, "verify"), bits_per_second)
               : (compare_merit){0};
}

static compare_merit for_realtime(const json_t *scheme, double bits_per_second) {
    static const char *const ways[][2] = {{"sign-online", "from a pool filled in idle time"},
                                          {"sign-prepared", "with a prepared key"},
                                          {"sign", "from the raw key"}};
    (void)bits_per_second;
    compare_merit merit = {0};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const double p99 = compare_figure(scheme, "times", ways[i][0], "p99_ns");
        if (p99 > 0 && (merit.cost == 0 || p99 < merit.cost)) {
            merit.cost = p99;
            (void)snprintf(merit.figures, sizeof merit.figures,
                           "99%% of signatures within %s and half within %s, %s",
                           format_time(p99).text,
                           format_time(compare_figure(scheme, "times", ways[i][0], "p50_ns")).text,
                           ways[i][1]);
        }
    }
    return merit;
}

static const char *caution_for_key_exchange(const char *name) {
    if (strcmp(name, "ML-KEM-768") == 0) {
        return "In TLS, use it as the hybrid group X25519MLKEM768, which browsers, Go and OpenSSL "
               "3.5 "
               "offer by default.";
    }
    return strcmp(name, "ML-KEM-1024") == 0
               ? "In TLS, use it as the hybrid group SecP384r1MLKEM1024. Most peers offer only "
                 "X25519MLKEM768, of level 3."
               : "No hybrid group of TLS has it. The deployed one is X25519MLKEM768, on "
                 "ML-KEM-768.";
}

static const char *caution_for_authentication(const char *name) {
    (void)name;
    return "Public certificate authorities do not issue such certificates yet, so it suits peers "
           "that you control.";
}

const compare_role compare_roles[] = {
    {.use = "ledger",
     .kind = "signature",
     .measure = "transactions a second, bound by the link or by one core",
     .judge = for_ledger,
     .uses_link = true},
    {.use = "firmware",
     .kind = "signature",
     .measure = "bytes of key and signature, and time to verify, with equal weight",
     .judge = for_firmware,
     .needs_standard = "a verifier in the field cannot follow a changing standard",
     .suits_hash_based = true},
    {.use = "handshake",
     .kind = "kem",
     .measure = "delay of a fresh key, an encapsulation and a decapsulation, with their bytes",
     .judge = for_key_exchange,
     .uses_link = true,
     .deployed = "ML-KEM-768",
     .caution = caution_for_key_exchange,
     .needs_standard = "other implementations must speak it too"},
    {.use = "handshake",
     .kind = "signature",
     .measure = "delay of signing and verifying, with the bytes of key and signature",
     .judge = for_authentication,
     .uses_link = true,
     .caution = caution_for_authentication,
     .needs_standard = "other implementations must speak it too"},
    {.use = "realtime",
     .kind = "signature",
     .measure = "99th percentile of the time from a message to its signature",
     .judge = for_realtime},
    {0},
};
