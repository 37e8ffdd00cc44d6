/* The options and the environment, checked and in the form that the transport needs. */
#ifndef ETCD_SETTINGS_H
#define ETCD_SETTINGS_H

#include "etcd/client.h"

enum { ETCD_URL_SIZE = 280 };

typedef struct etcd_settings {
    char urls[ETCD_MAX_ENDPOINTS][ETCD_URL_SIZE]; /* "https://host:port" */
    size_t url_count;
    char joined_urls[ETCD_MAX_ENDPOINTS * ETCD_URL_SIZE];
    const char *cacert, *cert, *key; /* each may be NULL */
    int64_t timeout_ms;
} etcd_settings;

bool etcd_settings_read(etcd_settings *settings, const etcd_options *options);

#endif
