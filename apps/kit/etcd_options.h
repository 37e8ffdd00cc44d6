/* How every program is told where etcd is. Naming the options needs no libcurl. */
#ifndef KIT_ETCD_OPTIONS_H
#define KIT_ETCD_OPTIONS_H

/* Each initialises an app_option. */
#define APP_OPTION_ETCD                                                                            \
    { "etcd", 0, "URL,...", "etcd's client URLs (or WATTLE_ETCD)" }
#define APP_OPTION_ETCD_CACERT                                                                     \
    { "etcd-cacert", 0, "FILE", "etcd's authority (or WATTLE_ETCD_CACERT)" }
#define APP_OPTION_ETCD_CERT                                                                       \
    { "etcd-cert", 0, "FILE", "the client's certificate (or WATTLE_ETCD_CERT)" }
#define APP_OPTION_ETCD_KEY                                                                        \
    { "etcd-key", 0, "FILE", "its private key (or WATTLE_ETCD_KEY)" }
#define APP_OPTION_ETCD_TIMEOUT                                                                    \
    { "etcd-timeout", 0, "SECONDS", "how long to try etcd (default 15)" }

/* The options' values. For each NULL the client reads the environment variable. */
typedef struct etcd_options {
    const char *endpoints;
    const char *cacert;
    const char *cert;
    const char *key;
    const char *timeout;
    const char *default_endpoints; /* if neither the option nor the variable names any */
} etcd_options;

#endif
