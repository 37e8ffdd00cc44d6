/* A client for etcd's v3 JSON gateway.
 *
 * A call tries one endpoint after another, starting with the last that answered, until it has an
 * answer or the time-out has passed. Reads are linearizable. Only etcd_open() prints; after any
 * other failure etcd_error() has the cause. One thread at a time may use a client. */
#ifndef ETCD_CLIENT_H
#define ETCD_CLIENT_H

#include "kit/etcd_options.h"

#include <stdbool.h>
#include <wattle.h>

enum {
    ETCD_MAX_ENDPOINTS = 16,
    ETCD_MAX_MEMBERS = 16,
    ETCD_PEER_URLS_SIZE = 1024,
    ETCD_MAX_KEY_SIZE = 1024,
    /* A member that is set to take much larger values may be unable to restart. */
    ETCD_MAX_VALUE_SIZE = 1 << 20,
    /* Keys and values of one request together: etcd's default of 1.5 MiB, less its framing. */
    ETCD_MAX_REQUEST_SIZE = (3 << 19) - (16 << 10),
    /* etcd's default, for the comparisons and for each branch of a transaction. */
    ETCD_MAX_OPERATIONS = 128,
    /* Of JSON, in which values are a third larger. */
    ETCD_MAX_RESPONSE_SIZE = 32 << 20
};

typedef enum etcd_outcome {
    ETCD_OK,
    /* Not applied, and never will be: */
    ETCD_UNAVAILABLE, /* no member with a quorum answered in time */
    ETCD_REFUSED,     /* trying again will not help: TLS, permissions, a request past a limit */
    ETCD_TOO_LARGE,   /* a read's response passed ETCD_MAX_RESPONSE_SIZE */
    /* A write may have been applied, or may yet be: */
    ETCD_UNKNOWN,
    ETCD_NO_SPACE /* the quota is used up; etcd can apply the very write that exceeds it */
} etcd_outcome;

typedef struct etcd_client etcd_client;

/* Checks the options and makes no connection. NULL after reporting why. */
etcd_client *etcd_open(const etcd_options *options);
void etcd_close(etcd_client *client);

/* One line on the last failure, valid until the next call. */
const char *etcd_error(const etcd_client *client);

/* The URLs in full, with commas between them. */
const char *etcd_endpoints(const etcd_client *client);

/* The time-out of one call, and a steady clock, for callers that bound retries of their own. */
int64_t etcd_timeout_ms(const etcd_client *client);
int64_t etcd_clock_ms(void);

/* Since opening. Bytes are those of HTTP, headers included, without TLS and TCP. */
typedef struct etcd_traffic {
    uint64_t requests, retries, bytes_sent, bytes_received;
} etcd_traffic;

etcd_traffic etcd_traffic_of(const etcd_client *client);

/* ---- Keys and values ---- */

/* One key; with `prefix`, all that start with it; with `end`, those from it up to, and without,
 * that one. */
typedef struct etcd_keys {
    wattle_bytes key;
    wattle_bytes end;
    bool prefix;
} etcd_keys;

wattle_bytes etcd_text(const char *text);

typedef struct etcd_header {
    uint64_t cluster_id, member_id, raft_term;
    int64_t revision; /* of the whole store; after a write, the write's */
} etcd_header;

typedef struct etcd_item {
    wattle_bytes key, value; /* a zero byte follows each */
    int64_t create_revision, mod_revision, version;
} etcd_item;

/* Every call that takes one sets it, to empty if it fails. */
typedef struct etcd_reply {
    etcd_header header;
    etcd_item *items; /* in the order of their keys; of a transaction, those of each read in turn */
    size_t item_count;
    int64_t matched; /* keys in the range, whatever the limit */
    int64_t deleted;
    bool more;      /* the limit left some out */
    bool succeeded; /* all of a transaction's comparisons held */
} etcd_reply;

void etcd_reply_free(etcd_reply *reply);

typedef struct etcd_query {
    etcd_keys keys;
    int64_t limit; /* zero for none */
    bool keys_only;
} etcd_query;

etcd_outcome etcd_range(etcd_client *client, etcd_reply *reply, const etcd_query *query);

/* No items if the key is missing. */
etcd_outcome etcd_get(etcd_client *client, etcd_reply *reply, wattle_bytes key);

/* ---- Writing ---- */

typedef enum etcd_target {
    ETCD_VERSION,
    ETCD_CREATED,
    ETCD_MODIFIED,
    ETCD_VALUE,
    ETCD_ALL_CREATED /* ETCD_CREATED for every key that starts with the given one */
} etcd_target;

typedef enum etcd_relation { ETCD_EQUAL, ETCD_NOT_EQUAL, ETCD_LESS, ETCD_GREATER } etcd_relation;

/* A missing key's numbers are zero, and every comparison of its value fails. So {.key = key} alone
 * says that the key is missing. */
typedef struct etcd_comparison {
    wattle_bytes key;
    etcd_target target;
    etcd_relation relation;
    int64_t number;
    wattle_bytes value; /* for ETCD_VALUE */
} etcd_comparison;

typedef enum etcd_verb { ETCD_GET, ETCD_PUT, ETCD_DELETE } etcd_verb;

typedef struct etcd_operation {
    etcd_verb verb;
    etcd_keys keys;
    wattle_bytes value; /* for ETCD_PUT */
} etcd_operation;

typedef struct etcd_transaction {
    const etcd_comparison *when;
    size_t when_count;
    const etcd_operation *then;
    size_t then_count;
    const etcd_operation *otherwise;
    size_t otherwise_count;
    /* Send it again after an unknown outcome. The reply is then that of the last copy, and an
     * earlier one may be applied before it or after it. */
    bool repeatable;
} etcd_transaction;

/* ETCD_OK whichever branch ran. Unless repeatable, it is applied at most once. */
etcd_outcome etcd_transact(etcd_client *client, etcd_reply *reply,
                           const etcd_transaction *transaction);

/* Repeatable. It works even when the quota is used up. */
etcd_outcome etcd_delete(etcd_client *client, etcd_keys keys);

/* ---- Leases ---- */

typedef struct etcd_lease {
    bool exists;
    int64_t age; /* in seconds, rounded up; a new leader starts it again, a little below zero */
} etcd_lease;

etcd_outcome etcd_read_lease(etcd_client *client, etcd_lease *lease, int64_t id);

/* Refused if it exists. */
etcd_outcome etcd_grant_lease(etcd_client *client, int64_t id, int64_t seconds);

/* ---- Maintenance ---- */

/* A place in the Raft log of one cluster. */
typedef struct etcd_position {
    uint64_t cluster_id, term, index;
} etcd_position;

typedef struct etcd_members {
    uint64_t cluster_id;
    size_t count; /* any beyond ETCD_MAX_MEMBERS are left out */
    struct {
        uint64_t id;
        char peer_urls[ETCD_PEER_URLS_SIZE]; /* sorted and joined, with nothing between them */
    } members[ETCD_MAX_MEMBERS];
} etcd_members;

etcd_outcome etcd_list_members(etcd_client *client, etcd_members *members);

/* One member's view, which may lag. */
typedef struct etcd_status {
    etcd_header header;
    uint64_t leader;
    uint64_t raft_index; /* of the last entry that it knows to be committed */
    int64_t size, size_in_use;
} etcd_status;

etcd_outcome etcd_member_status(etcd_client *client, etcd_status *status);

/* While either is raised on any member, the cluster takes no new values. */
typedef struct etcd_alarms {
    bool no_space, corrupt;
} etcd_alarms;

etcd_outcome etcd_list_alarms(etcd_client *client, etcd_alarms *alarms);

#endif
