/* One call to the cluster: which endpoint gets it, when it is sent again, and what came of it. */
#ifndef ETCD_CALL_H
#define ETCD_CALL_H

#include "etcd/response.h"

typedef enum etcd_effect { ETCD_READS, ETCD_WRITES_REPEATABLY, ETCD_WRITES_ONCE } etcd_effect;

typedef struct etcd_call {
    const char *path; /* "kv/range" */
    json_t *request;  /* freed by the call; NULL if memory ran out */
    etcd_effect effect;
    etcd_parse_fn *parse;
    void *result;
} etcd_call;

etcd_outcome etcd_perform(etcd_client *client, const etcd_call *call);

/* Sets the text of etcd_error(), and returns `outcome`. */
__attribute__((format(printf, 3, 4))) etcd_outcome
etcd_fail(etcd_client *client, etcd_outcome outcome, const char *format, ...);

#endif
