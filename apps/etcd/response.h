/* The gateway's answers. It writes 64-bit numbers as strings and bytes as base64, and leaves out
 * every field that is zero or empty. */
#ifndef ETCD_RESPONSE_H
#define ETCD_RESPONSE_H

#include "etcd/client.h"

#include <jansson.h>

/* False, with nothing to free, for NULL or a malformed answer. */
typedef bool etcd_parse_fn(void *result, const json_t *answer);

etcd_parse_fn etcd_parse_header;      /* into an etcd_header */
etcd_parse_fn etcd_parse_range;       /* into an etcd_reply */
etcd_parse_fn etcd_parse_transaction; /* into an etcd_reply */
etcd_parse_fn etcd_parse_lease;       /* into an etcd_lease */
etcd_parse_fn etcd_parse_members;     /* into an etcd_members */
etcd_parse_fn etcd_parse_status;      /* into an etcd_status */
etcd_parse_fn etcd_parse_alarms;      /* into an etcd_alarms */

/* False unless the answer is an error of etcd's. The outcome is as for a write, and the message
 * belongs to the answer. */
bool etcd_parse_error(etcd_outcome *outcome, const char **message, const json_t *answer);

#endif
