/* Telling whether etcd still has the history that a client knew.
 *
 * Restoring a snapshot keeps all keys and revisions. With the same peer URLs and token it also
 * keeps the cluster's id. Then only the Raft log starts again, and the leader's memory. */
#ifndef ETCD_HISTORY_H
#define ETCD_HISTORY_H

#include "etcd/client.h"

/* For messages. */
#define ETCD_NEW_TOKEN "--initial-cluster-token $(openssl rand -hex 16)"

/* Whether a restore that names no token could give the cluster's id again. */
etcd_outcome etcd_has_default_token(etcd_client *client, bool *has);

/* Asks a member how far its Raft log goes. `is_current` says that this member gave `answer`, and
 * so has the log up to it; any other may lag. */
etcd_outcome etcd_read_position(etcd_client *client, etcd_position *now, bool *is_current,
                                const etcd_header *answer);

/* A marker shows a restore after which the Raft term is the same and the log has grown back, as
 * health probes make it. It is a lease that is younger than a second one. A new leader starts all
 * leases afresh, so equal ages within the marker's own term show that the term came twice. */
typedef enum etcd_marker { ETCD_MARKER_MISSING, ETCD_MARKER_INTACT, ETCD_MARKER_RESET } etcd_marker;

/* `owner` is a random number, and `term` the present one. */
etcd_outcome etcd_read_marker(etcd_client *client, etcd_marker *marker, uint64_t owner,
                              uint64_t term);

/* Waits a second on a cluster's first use, and if `patient` up to three after an election. It sets
 * none if it cannot, as when the quota is used up: the next caller finds it missing, and tries. */
void etcd_set_marker(etcd_client *client, uint64_t owner, uint64_t term, bool patient);

#endif
