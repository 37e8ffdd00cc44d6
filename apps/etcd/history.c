#include "etcd/history.h"

#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* ---- The cluster's id ---- */

/* etcd's ids are the first 8 bytes of a SHA-1. A founding member's is over its peer URLs and the
 * token, and the cluster's over the founders' ids in rising order. */
static uint64_t id_of(const void *bytes, size_t len) {
    uint8_t hash[SHA_DIGEST_LENGTH] = {0};
    (void)SHA1(bytes, len, hash);
    uint64_t id = 0;
    for (size_t i = 0; i < 8; i++) {
        id = id << 8 | hash[i];
    }
    return id;
}

static uint64_t default_member_id(const char *peer_urls) {
    char text[ETCD_PEER_URLS_SIZE + 16];
    (void)snprintf(text, sizeof text, "%setcd-cluster", peer_urls);
    return id_of(text, strlen(text));
}

/* Of a cluster that is founded by those whose bits are set in `founders`. */
static uint64_t cluster_id_of(const uint64_t *ids, uint32_t founders) {
    uint8_t bytes[8 * ETCD_MAX_MEMBERS];
    size_t len = 0;
    for (; founders != 0; founders >>= 1, ids++) {
        for (int shift = 56; (founders & 1) != 0 && shift >= 0; shift -= 8) {
            bytes[len++] = (uint8_t)(*ids >> shift);
        }
    }
    return id_of(bytes, len);
}

static int compare_ids(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

etcd_outcome etcd_has_default_token(etcd_client *client, bool *has) {
    etcd_members found = {0};
    const etcd_outcome outcome = etcd_list_members(client, &found);
    /* What a restore without any option makes. */
    const uint64_t lone = default_member_id("http://localhost:2380");
    *has = outcome == ETCD_OK && found.cluster_id == cluster_id_of(&lone, 1);
    uint64_t ids[ETCD_MAX_MEMBERS] = {0};
    for (size_t i = 0; i < found.count; i++) {
        ids[i] = default_member_id(found.members[i].peer_urls);
        *has |= ids[i] == found.members[i].id;
    }
    /* Founders that were replaced have new ids, but a restore gives their URLs the old ones. */
    qsort(ids, found.count, sizeof *ids, compare_ids);
    for (uint32_t founders = 1; !*has && founders < UINT32_C(1) << found.count; founders++) {
        *has = found.cluster_id == cluster_id_of(ids, founders);
    }
    return outcome;
}

/* ---- The Raft log ---- */

etcd_outcome etcd_read_position(etcd_client *client, etcd_position *now, bool *is_current,
                                const etcd_header *answer) {
    etcd_status status = {0};
    const etcd_outcome outcome = etcd_member_status(client, &status);
    *now = (etcd_position){status.header.cluster_id, status.header.raft_term, status.raft_index};
    *is_current = outcome == ETCD_OK && status.header.cluster_id == answer->cluster_id &&
                  status.header.member_id == answer->member_id &&
                  status.header.revision >= answer->revision;
    return outcome;
}

/* ---- Markers ---- */

enum { MOST_READINGS = 5, PAUSE_MS = 100, LONGEST_WAIT_MS = 3000 };

/* "wattle" and the version 1. It is the older lease of all markers. */
static const int64_t old_lease = 0x776174746c650001;
static const int64_t year = INT64_C(365) * 24 * 3600;

static int64_t marker_lease(uint64_t owner, uint64_t term) {
    return (int64_t)((owner + term) % (UINT64_C(1) << 62)) + 1;
}

/* Ages are whole seconds, and tick between the readings. A marker is over a second younger than
 * the old lease, so a reading of that lease before it proves it intact, and one after it reset. */
static etcd_outcome compare_ages(etcd_client *client, etcd_marker *marker, int64_t id) {
    etcd_lease before = {0};
    etcd_lease young = {0};
    etcd_lease after = {0};
    etcd_outcome outcome = etcd_read_lease(client, &before, old_lease);
    *marker = ETCD_MARKER_MISSING;
    for (int i = 0; outcome == ETCD_OK && before.exists && i < MOST_READINGS; i++) {
        outcome = etcd_read_lease(client, &young, id);
        if (outcome != ETCD_OK || !young.exists) {
            break;
        }
        if (young.age < before.age) {
            *marker = ETCD_MARKER_INTACT;
            break;
        }
        outcome = etcd_read_lease(client, &after, old_lease);
        if (outcome == ETCD_OK && after.exists && after.age <= young.age) {
            /* The old lease is the younger only if someone has revoked it in the past. */
            *marker = after.age == young.age ? ETCD_MARKER_RESET : ETCD_MARKER_INTACT;
            break;
        }
        before = after;
    }
    return outcome;
}

etcd_outcome etcd_read_marker(etcd_client *client, etcd_marker *marker, uint64_t owner,
                              uint64_t term) {
    etcd_outcome outcome = compare_ages(client, marker, marker_lease(owner, term));
    if (outcome == ETCD_OK && *marker == ETCD_MARKER_RESET) {
        /* An election may have come meanwhile. Any read shows its term. */
        etcd_reply reply;
        outcome = etcd_get(client, &reply, etcd_text("/wattle"));
        *marker = reply.header.raft_term == term ? ETCD_MARKER_RESET : ETCD_MARKER_MISSING;
        etcd_reply_free(&reply);
    }
    return outcome;
}

void etcd_set_marker(etcd_client *client, uint64_t owner, uint64_t term, bool patient) {
    const int64_t deadline_ms = etcd_clock_ms() + LONGEST_WAIT_MS;
    etcd_lease old;
    bool granted = false;
    while (etcd_read_lease(client, &old, old_lease) == ETCD_OK) {
        /* An age is rounded up. */
        if (old.exists && old.age >= 2) {
            (void)etcd_grant_lease(client, marker_lease(owner, term), year);
            return;
        }
        if (!old.exists && !granted) {
            (void)etcd_grant_lease(client, old_lease, 100 * year);
            granted = true;
        } else if (!old.exists || !(patient || granted) || etcd_clock_ms() >= deadline_ms) {
            return;
        }
        (void)nanosleep(&(struct timespec){.tv_nsec = PAUSE_MS * 1000000L}, NULL);
    }
}
