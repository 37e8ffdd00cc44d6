/* Requests as the gateway takes them. Each function returns NULL if memory runs out. */
#ifndef ETCD_REQUEST_H
#define ETCD_REQUEST_H

#include "etcd/client.h"

#include <jansson.h>

json_t *etcd_json_number(int64_t number);

/* Keys must have at most ETCD_MAX_KEY_SIZE bytes. */
json_t *etcd_json_query(const etcd_query *query);
json_t *etcd_json_transaction(const etcd_transaction *transaction);

#endif
