#include "etcd/settings.h"

#include "kit/arguments.h"
#include "kit/report.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT = 15, MAX_TIMEOUT = 3600 };

static const char *option_or_variable(const char *option, const char *variable) {
    const char *value = getenv(variable);
    if (option != NULL) {
        value = option;
    }
    return value != NULL && *value != '\0' ? value : NULL;
}

static bool is_readable(const char *path, const char *role) {
    return path == NULL || access(path, R_OK) == 0 ||
           app_fail("%s: cannot read %s: %s", path, role, strerror(errno));
}

static bool has_part(CURLU *url, CURLUPart which, const char *other_than) {
    char *part = NULL;
    const bool has = curl_url_get(url, which, &part, 0) == CURLUE_OK &&
                     (other_than == NULL || strcmp(part, other_than) != 0);
    curl_free(part);
    return has;
}

/* Keeps scheme, host and port, and fails if there is more. */
static bool normalise(char result[ETCD_URL_SIZE], const char *text) {
    CURLU *url = curl_url();
    char *scheme = NULL;
    char *host = NULL;
    char *port = NULL;
    bool ok = url != NULL && curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK &&
              curl_url_get(url, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
              curl_url_get(url, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
              (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0) &&
              !has_part(url, CURLUPART_PATH, "/") && !has_part(url, CURLUPART_QUERY, NULL) &&
              !has_part(url, CURLUPART_FRAGMENT, NULL) && !has_part(url, CURLUPART_ZONEID, NULL);
    if (ok) {
        const bool has_port = curl_url_get(url, CURLUPART_PORT, &port, 0) == CURLUE_OK;
        ok = snprintf(result, ETCD_URL_SIZE, "%s://%s:%s", scheme, host, has_port ? port : "2379") <
             ETCD_URL_SIZE;
    }
    curl_free(scheme);
    curl_free(host);
    curl_free(port);
    curl_url_cleanup(url);
    return ok;
}

static bool add_endpoint(etcd_settings *settings, const char *text, size_t len) {
    if (settings->url_count == ETCD_MAX_ENDPOINTS) {
        return app_fail("there are more than %d etcd endpoints", ETCD_MAX_ENDPOINTS);
    }
    /* The message leaves the URL out, since it may hold a password. */
    if (memchr(text, '@', len) != NULL) {
        return app_fail("an etcd endpoint takes no user or password; use a client certificate");
    }
    const bool wants_tls = settings->cacert != NULL || settings->cert != NULL;
    const char *assumed = wants_tls ? "https://" : "http://";
    char typed[ETCD_URL_SIZE];
    char *url = settings->urls[settings->url_count];
    if (snprintf(typed, sizeof typed, "%s%.*s", memmem(text, len, "://", 3) != NULL ? "" : assumed,
                 (int)len, text) >= (int)sizeof typed ||
        !normalise(url, typed)) {
        return app_fail("'%.*s' is not an etcd endpoint; expected the likes of https://HOST:2379",
                        (int)len, text);
    }
    if (wants_tls && strncmp(url, "https:", 6) != 0) {
        return app_fail("%s would not use TLS, though certificates are given; use https://", url);
    }
    const size_t used = strlen(settings->joined_urls);
    (void)snprintf(settings->joined_urls + used, sizeof settings->joined_urls - used, "%s%s",
                   used > 0 ? "," : "", url);
    settings->url_count++;
    return true;
}

static bool add_endpoints(etcd_settings *settings, const char *list) {
    static const char separators[] = ", \t\n";
    for (list += strspn(list, separators); *list != '\0'; list += strspn(list, separators)) {
        const size_t len = strcspn(list, separators);
        if (!add_endpoint(settings, list, len)) {
            return false;
        }
        list += len;
    }
    return settings->url_count > 0 ||
           app_fail("no etcd endpoints are given; name them with --etcd or WATTLE_ETCD");
}

bool etcd_settings_read(etcd_settings *settings, const etcd_options *options) {
    *settings = (etcd_settings){.cacert = option_or_variable(options->cacert, "WATTLE_ETCD_CACERT"),
                                .cert = option_or_variable(options->cert, "WATTLE_ETCD_CERT"),
                                .key = option_or_variable(options->key, "WATTLE_ETCD_KEY")};
    const char *timeout = option_or_variable(options->timeout, "WATTLE_ETCD_TIMEOUT");
    const char *source = options->timeout != NULL ? "--etcd-timeout" : "WATTLE_ETCD_TIMEOUT";
    uint64_t seconds = DEFAULT_TIMEOUT;
    if (timeout != NULL && !app_parse_number(&seconds, source, timeout, 1, MAX_TIMEOUT)) {
        return false;
    }
    settings->timeout_ms = (int64_t)seconds * 1000;
    const char *list = option_or_variable(options->endpoints, "WATTLE_ETCD");
    if (list == NULL) {
        list = options->default_endpoints != NULL ? options->default_endpoints : "";
    }
    return (settings->key == NULL || settings->cert != NULL ||
            app_fail("a private key for etcd is given without its certificate; add --etcd-cert")) &&
           is_readable(settings->cacert, "the authority for etcd") &&
           is_readable(settings->cert, "the client certificate for etcd") &&
           is_readable(settings->key, "the private key for etcd") && add_endpoints(settings, list);
}
