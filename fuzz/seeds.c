/* Writes the fuzz targets' first inputs, from keys made here: fuzz_seeds DIR. */
#include "fuzz.h"
#include "host/store.h"
#include "keyfile/der.h"
#include "keyfile/state.h"
#include "ledger_sample.h"

#include <stdio.h>
#include <sys/stat.h>
#include <wattle/encoding.h>

enum { FILE_SIZE = 32768 };

static const char *corpus;

static void save(const char *target, const uint8_t *prefix, size_t prefix_len, const void *bytes,
                 size_t len) {
    static unsigned count;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", corpus, target);
    (void)mkdir(path, 0777);
    (void)snprintf(path, sizeof path, "%s/%s/seed-%u", corpus, target, count++);
    FILE *file = fopen(path, "wb");
    must(file != NULL && (prefix_len == 0 || fwrite(prefix, prefix_len, 1, file) == 1) &&
         fwrite(bytes, len, 1, file) == 1 && fclose(file) == 0);
}

static void save_text(uint8_t choice, const uint8_t *text, size_t len) {
    static uint8_t utf16[2 * FILE_SIZE];
    for (size_t i = 0; i < len; i++) {
        utf16[2 * i] = text[i];
    }
    save("text", &choice, 1, text, len);
    save("text", &choice, 1, utf16, 2 * len);
}

static void save_raw_keys(const wattle_key *key, uint8_t index) {
    for (wattle_key_part part = WATTLE_KEY_PUBLIC; part <= WATTLE_KEY_SEED; part++) {
        static uint8_t raw[FILE_SIZE / 2];
        static char hex[FILE_SIZE];
        size_t len = 0;
        must(wattle_key_export(raw, sizeof raw, &len, key, part) == WATTLE_OK);
        must(wattle_hex_encode(hex, sizeof hex, raw, len) == WATTLE_OK);
        save("raw_key", (uint8_t[]){index, (uint8_t)part}, 2, raw, len);
        save_text((uint8_t)(index << 3 | 4), (const uint8_t *)hex, 2 * len);
    }
}

static void save_foreign(const wattle_key *key, uint8_t index) {
    static uint8_t raw[FILE_SIZE / 4];
    static char text[2][FILE_SIZE / 2];
    static char file[FILE_SIZE + 256];
    for (size_t i = 0; i < 2; i++) {
        size_t len = 0;
        must(wattle_key_export(raw, sizeof raw, &len, key,
                               i == 0 ? WATTLE_KEY_SEED : WATTLE_KEY_PUBLIC) == WATTLE_OK);
        save("foreign", (uint8_t[]){2, index}, 2, raw, len);
        must(wattle_base64_encode(text[i], sizeof text[i] - 1, &len, raw, len, 0) == WATTLE_OK);
        text[i][len] = '\0';
    }
    save("foreign", (uint8_t[]){2, index}, 2, "b'A\\x00\\n'", 10);
    wattle_scheme_info info;
    must(wattle_scheme_describe(&info, wattle_key_scheme(key)) == WATTLE_OK);
    const int len = snprintf(file, sizeof file,
                             "{\"keys\":[{\"kty\":\"AKP\",\"alg\":\"%s\",\"priv\":\"%s\","
                             "\"pub\":\"%s\",\"list\":[1,22,255]}]}",
                             info.name, text[0], text[1]);
    for (uint8_t reader = 0; reader < 4; reader++) {
        save("foreign", (uint8_t[]){reader, index}, 2, file, (size_t)len);
    }
}

static void save_key_files(const wattle_key *key) {
    static uint8_t bundle[FILE_SIZE];
    size_t used = 0;
    for (wattle_keyfile_form form = WATTLE_FORM_PUBLIC; form <= WATTLE_FORM_BOTH; form++) {
        uint8_t *file = bundle + used;
        size_t len = 0;
        if (wattle_keyfile_write(file, FILE_SIZE - used, &len, key, form, WATTLE_FORMAT_DER) !=
            WATTLE_OK) {
            continue;
        }
        save("der", NULL, 0, file, len);
        save("text", (uint8_t[]){0}, 1, file, len);
        must(wattle_keyfile_write(file, FILE_SIZE - used, &len, key, form, WATTLE_FORMAT_PEM) ==
             WATTLE_OK);
        save("pem", NULL, 0, file, len);
        save_text(1, file, len);
        used += len;
    }
    save_text(0, bundle, used);
}

/* The targets frame these themselves, so that a mutation gets past the checksum. */
static void save_state_files(void) {
    static uint8_t file[FILE_SIZE];
    const wt_share share = {.generation = 1,
                            .next = wattle_count_of(3),
                            .end = wattle_count_of(9),
                            .public_key_len = 4,
                            .secret_len = 4};
    save("share", NULL, 0, file + WT_ENVELOPE_HEAD,
         wt_share_encode(file, &share) - WT_ENVELOPE_OVERHEAD);
    wt_share bound = share;
    bound.next = bound.end;
    bound.binding_len = 4;
    save("share", NULL, 0, file + WT_ENVELOPE_HEAD,
         wt_share_encode(file, &bound) - WT_ENVELOPE_OVERHEAD);
    wt_share distant = bound;
    distant.generation = WT_SHARE_MAX_ANCESTORS + 1;
    save("share", NULL, 0, file + WT_ENVELOPE_HEAD,
         wt_share_encode(file, &distant) - WT_ENVELOPE_OVERHEAD);
    wt_record record = {.file = file};
    wt_record_add(&record, &share);
    save("record", (uint8_t[]){2, 1, 4, 9, 1}, 5, file + WT_ENVELOPE_HEAD + WT_RECORD_FIXED_SIZE,
         record.count * WT_RECORD_RANGE_SIZE);
    save("log", NULL, 0, file, wt_log_encode(file, &(wattle_log_entry){.name = "app.bin"}));
}

/* For each KEM, protocol and message: intact, and with one bit changed. */
static void save_exchanges(void) {
    for (uint8_t choice = 0; choice < 4 * 9; choice++) {
        save("exchange", &choice, 1, (uint8_t[]){0, 0, choice, choice % 3 != 0}, 4);
    }
}

static uint8_t *put_element(uint8_t *at, unsigned tag, size_t len) {
    return wt_der_put_header(at, tag, len) + len;
}

/* Round-3 keys as sequences of fields, all zeros, and a raw key of a 90s set. */
static void save_round3(void) {
    static uint8_t file[FILE_SIZE];
    wattle_scheme_info info;
    must(wattle_scheme_describe(&info, WATTLE_DILITHIUM_2) == WATTLE_OK);
    const size_t bits = wt_der_size(1 + info.public_key_size);
    const size_t fields = wt_der_size(1) + wt_der_size(1 + 32) +
                          wt_der_size(info.secret_key_size - 32) + wt_der_size(bits);
    const size_t algorithm = wt_der_size(info.oid_len);
    uint8_t *at = wt_der_put_header(file, WT_DER_SEQUENCE,
                                    wt_der_size(1) + wt_der_size(algorithm) +
                                        wt_der_size(wt_der_size(fields)));
    at = wt_der_put_header(put_element(at, WT_DER_INTEGER, 1), WT_DER_SEQUENCE, algorithm);
    at = put_element(at, WT_DER_OID, info.oid_len);
    memcpy(at - info.oid_len, info.oid, info.oid_len);
    at = wt_der_put_header(wt_der_put_header(at, WT_DER_OCTETS, wt_der_size(fields)),
                           WT_DER_SEQUENCE, fields);
    at = put_element(put_element(at, WT_DER_INTEGER, 1), WT_DER_BITS, 1 + 32);
    at = put_element(at, WT_DER_OCTETS, info.secret_key_size - 32);
    at = put_element(wt_der_put_header(at, WT_DER_CONSTRUCTED + 1, bits), WT_DER_BITS,
                     1 + info.public_key_size);
    save("der", NULL, 0, file, (size_t)(at - file));

    uint8_t index = 0;
    while (wattle_scheme_at(index) != WATTLE_KYBER_512_90S) {
        index++;
    }
    wattle_key *key = NULL;
    must(wattle_key_import(&key, WATTLE_KYBER_512_90S, WATTLE_KEY_SEED, file, 64) == WATTLE_OK);
    save_raw_keys(key, index);
    wattle_key_free(key);
}

static uint8_t *put_octets(uint8_t *at, const uint8_t *bytes, size_t len) {
    return (uint8_t *)memcpy(wt_der_put_header(at, WT_DER_OCTETS, len), bytes, len) + len;
}

/* Each Falcon set's signature, and a key as a sequence of its polynomials. */
static void save_falcon(void) {
    static uint8_t file[FILE_SIZE];
    static const wattle_scheme sets[] = {WATTLE_FALCON_512, WATTLE_FALCON_1024,
                                         WATTLE_FALCON_PADDED_512, WATTLE_FALCON_PADDED_1024};
    const uint8_t seed[48] = {0};
    uint8_t secret[1281];
    uint8_t public_key[897];
    size_t len = 0;
    for (uint8_t set = 0; set < 4; set++) {
        wattle_key *key = NULL;
        must(wattle_key_import(&key, sets[set], WATTLE_KEY_SEED, seed, sizeof seed) == WATTLE_OK);
        must(wattle_sign(file, sizeof file, &len, key, "", 0, NULL) == WATTLE_OK);
        save("falcon_signature", &set, 1, file, len);
        save("falcon_key", &set, 1, seed, 2);
        must(set > 0 ||
             (wattle_key_export(secret, sizeof secret, &len, key, WATTLE_KEY_SECRET) == WATTLE_OK &&
              wattle_key_export(public_key, sizeof public_key, &len, key, WATTLE_KEY_PUBLIC) ==
                  WATTLE_OK));
        wattle_key_free(key);
    }
    static const uint8_t head[] = {2, 1, 0, 0x30, 7, 6, 5, 0x2b, 0xce, 0x0f, 3, 11};
    const size_t fields =
        wt_der_size(1) + 2 * wt_der_size(384) + wt_der_size(512) + wt_der_size(wt_der_size(896));
    memset(file, 0, sizeof file);
    uint8_t *at =
        wt_der_put_header(file, WT_DER_SEQUENCE, sizeof head + wt_der_size(wt_der_size(fields)));
    memcpy(at, head, sizeof head);
    at = wt_der_put_header(at + sizeof head, WT_DER_OCTETS, wt_der_size(fields));
    at = put_element(wt_der_put_header(at, WT_DER_SEQUENCE, fields), WT_DER_INTEGER, 1);
    at = put_octets(put_octets(put_octets(at, secret + 1, 384), secret + 385, 384), secret + 769,
                    512);
    at = put_octets(wt_der_put_header(at, WT_DER_SEQUENCE, wt_der_size(896)), public_key + 1, 896);
    wattle_key *key = NULL;
    must(wattle_keyfile_read(&key, NULL, file, (size_t)(at - file)) == WATTLE_OK);
    wattle_key_free(key);
    save("der", NULL, 0, file, (size_t)(at - file));
}

static void save_results(void) {
    static const char text[] =
        "{'format_version':1,'format':'wattle-bench','machine':{'cpu':'<a>'},'notes':['b'],"
        "'results':[{'scheme':'ML-DSA-44','operation':'verify','quoted':'mean','mean_ns':5,"
        "'p99_ns':9,'public_key_bytes':1312,'signature_bytes':2420},"
        "{'scheme':'Hawk-512','operation':'sign','p50_ns':1,'p50_cycles':2}],"
        "'footprints':[{'scheme':'Ed25519','sign_stack_bytes':7}],"
        "'ledger':[{'scheme':'Falcon-512','layout':'compact','transactions':2,'block_bytes':1500,"
        "'validate_ns':3e4}]}";
    char json[sizeof text];
    for (size_t i = 0; i < sizeof text; i++) {
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    }
    save("results", NULL, 0, json, sizeof json - 1);
}

static void save_hybrids(void) {
    static const char *const samples[][2] = {{"age", "data.age"},
                                             {"age", "armored.age"},
                                             {"hybrid_key", "identity.txt"},
                                             {"hybrid_key", "recipient.txt"},
                                             {"hybrid_key", "rsa.der"},
                                             {"hybrid_key", "rsa-public.der"},
                                             {"hybrid_key", "ecdsa.der"}};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        static uint8_t bytes[FILE_SIZE];
        char path[4096];
        (void)snprintf(path, sizeof path, "%s/%s", HYBRID_SAMPLES, samples[i][1]);
        FILE *file = fopen(path, "rb");
        must(file != NULL);
        save(samples[i][0], NULL, 0, bytes, fread(bytes, 1, sizeof bytes, file));
        must(fclose(file) == 0);
    }
}

static void save_ledgers(void) {
    for (uint8_t choice = 0; choice < 2; choice++) {
        const sample_chain *chain = sample_chain_for(choice);
        for (size_t i = 0; i < SAMPLE_TRANSACTIONS; i++) {
            const wattle_bytes each = chain->transactions[i];
            save("ledger_transaction", &choice, 1, each.data, each.len);
        }
        save("ledger_block", &choice, 1, chain->second.bytes.data, chain->second.bytes.len);
        const ledger_archive_heading heading = {chain->rules.chain, 0, 1 + choice};
        ledger_list file = {0};
        must(ledger_archive_put_heading(&file, &heading) &&
             ledger_archive_put_block(&file, chain->first.bytes) &&
             (choice == 0 || ledger_archive_put_block(&file, chain->second.bytes)));
        save("ledger_export", NULL, 0, file.items, file.count);
        ledger_list_free(&file);
    }
}

/* An entry for a block of 200 bytes, and its chunk. */
static void save_log_entry(void) {
    uint8_t values[57 + 1 + 200] = "\1wattle-entry";
    values[56] = 200;
    values[57] = 1;
    save("ledger_entry", NULL, 0, values, sizeof values);
}

static void save_sheets(void) {
    static const char *const sheets[] = {
        "Title\r\n\r\nTo,Memo,Amount\r\nbob.pub,\"a,\n\"\"b\",\"1,234.00\"\r\n# end\r\n",
        "\ufeffsep=;\nwt26531888a3bd0163ec26a7cb2d1b338f5d103e4e45580ee7731a5abba7599f5592eb3bc4;"
        "1\u00a0234\n"};
    for (size_t i = 0; i < sizeof sheets / sizeof *sheets; i++) {
        save("ledger_csv", NULL, 0, sheets[i], strlen(sheets[i]));
    }
    save("ledger_csv", (uint8_t[]){0xff, 0xfe}, 2, "a\0\t\0001\0\n", 8);
}

static void save_etcd(void) {
    static const char *const answers[] = {
        "{'header':{'cluster_id':'9','revision':'3'},'more':true,'count':'2','kvs':[{'key':'YQ==',"
        "'value':'YWJj','version':'1','mod_revision':'2'}]}",
        "{'header':{'revision':'3'},'succeeded':true,'responses':[{'response_range':{'kvs':[{'key':"
        "'YWI='}]}},{'response_delete_range':{'deleted':'1'}}]}",
        "{'header':{'revision':'1'},'dbSize':'4096','raftIndex':'7','alarms':[{'alarm':'NOSPACE'}]"
        "}",
        "{'code':14,'message':'etcdserver: no leader'}"};
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        char json[256];
        const size_t len = strlen(answers[i]);
        for (size_t at = 0; at < len; at++) {
            json[at] = (char)(answers[i][at] == '\'' ? '"' : answers[i][at]);
        }
        save("etcd_response", NULL, 0, json, len);
    }
    static const uint8_t zeros[172];
    save("bound_key", (const uint8_t *)"wattle-leafnext\n\0\0\0\1", 20, zeros, sizeof zeros);
    save("bound_key", (const uint8_t *)"wattle-leafseen\n\0\0\0\1", 20, zeros, 64);
    save("bound_key", NULL, 0, "wattle-etcd 1 x", 15);
}

static void save_manifest(void) {
#define DIGITS "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"
    static const char text[] =
        "# wattle manifest 1\n# key: " DIGITS "\n"
        "# time: 2027-01-01T00:00:00Z\n# hash: SHA2-256\n# comment: 1.0\n" DIGITS "  ./-\n\\" DIGITS
        "  a/b\\n\\\\\n";
    save("manifest", NULL, 0, text, strlen(text));
}

int main(int argc, char **argv) {
    must(argc == 2);
    corpus = argv[1];
    save_state_files();
    save_results();
    save_manifest();
    save_hybrids();
    save_ledgers();
    save_log_entry();
    save_sheets();
    save_etcd();
    save_exchanges();
    save_round3();
    save_falcon();
    wattle_scheme_info info;
    const char *last_family = "";
    for (size_t i = 0; wattle_scheme_describe(&info, wattle_scheme_at(i)) == WATTLE_OK; i++) {
        /* A family's first set is enough, but not one of SLH-DSA's slow ("s") ones. */
        if ((info.abilities & WATTLE_IS_STATEFUL) || info.name[strlen(info.name) - 1] == 's' ||
            strcmp(info.family, last_family) == 0) {
            continue;
        }
        last_family = info.family;
        const uint8_t seed[128] = {(uint8_t)i};
        wattle_key *key = NULL;
        must(wattle_key_import(&key, wattle_scheme_at(i), WATTLE_KEY_SEED, seed, info.seed_size) ==
             WATTLE_OK);
        save_raw_keys(key, (uint8_t)i);
        save_foreign(key, (uint8_t)i);
        save_key_files(key);
        wattle_key_free(key);
    }
    return 0;
}
