#include "etcd/call.h"

#include "etcd/http.h"
#include "kit/clock.h"
#include "kit/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FIRST_PAUSE_MS = 20, LONGEST_PAUSE_MS = 400, SHORTEST_ATTEMPT_MS = 50, CAUSE_SIZE = 400 };

/* Set-ups in which etcdctl works, and the gateway does not. */
static const char server_only_certificate[] =
    "the member's certificate allows only serverAuth, but under --client-cert-auth its gateway "
    "connects to the member with it; add clientAuth to its extended key usage";
static const char gateway_off[] =
    "etcd's JSON gateway is off, or this is not etcd; a member of 3.4 that starts with "
    "--config-file needs 'enable-grpc-gateway: true' there";
static const char grpc_only[] =
    "a member with --listen-client-http-urls speaks only gRPC on its client URL, so name its HTTP "
    "URL instead";

typedef struct endpoint_state {
    char cause[CAUSE_SIZE]; /* of its last failure in this call */
    bool has_served;
    bool lacks_client_auth;
} endpoint_state;

struct etcd_client {
    etcd_settings settings;
    http_session http;
    size_t current;
    endpoint_state endpoints[ETCD_MAX_ENDPOINTS];
    char error[8192];
};

etcd_client *etcd_open(const etcd_options *options) {
    etcd_client *client = calloc(1, sizeof *client);
    if (client == NULL || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(client);
        app_error("cannot start libcurl");
        return NULL;
    }
    if (etcd_settings_read(&client->settings, options) &&
        (http_open(&client->http, &client->settings) || app_fail("cannot set up libcurl"))) {
        return client;
    }
    etcd_close(client);
    return NULL;
}

void etcd_close(etcd_client *client) {
    if (client != NULL) {
        http_close(&client->http);
        curl_global_cleanup();
        free(client);
    }
}

const char *etcd_error(const etcd_client *client) {
    return client->error;
}

const char *etcd_endpoints(const etcd_client *client) {
    return client->settings.joined_urls;
}

int64_t etcd_timeout_ms(const etcd_client *client) {
    return client->settings.timeout_ms;
}

etcd_traffic etcd_traffic_of(const etcd_client *client) {
    return client->http.traffic;
}

int64_t etcd_clock_ms(void) {
    return (int64_t)(app_now_ns() / 1000000);
}

etcd_outcome etcd_fail(etcd_client *client, etcd_outcome outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(client->error, sizeof client->error, format, arguments);
    va_end(arguments);
    return outcome;
}

static etcd_outcome fail_with_causes(etcd_client *client, etcd_outcome outcome) {
    if (outcome == ETCD_UNAVAILABLE) {
        (void)etcd_fail(client, outcome,
                        "etcd is out of reach or has no quorum; gave up after %" PRId64 " s",
                        client->settings.timeout_ms / 1000);
    } else if (outcome == ETCD_NO_SPACE) {
        (void)etcd_fail(client, outcome,
                        "etcd's storage quota is used up; compact and defragment it, then run "
                        "'etcdctl alarm disarm'");
    } else {
        (void)etcd_fail(client, outcome,
                        outcome == ETCD_UNKNOWN ? "etcd did not say whether it applied a write"
                                                : "the request to etcd was refused");
    }
    for (size_t i = 0; i < client->settings.url_count; i++) {
        const size_t used = strlen(client->error);
        if (client->endpoints[i].cause[0] != '\0') {
            (void)snprintf(client->error + used, sizeof client->error - used, " [%s: %s]",
                           client->settings.urls[i], client->endpoints[i].cause);
        }
    }
    return outcome;
}

/* What a call has learnt so far. */
typedef struct progress {
    int64_t deadline_ms, attempt_ms, pause_ms;
    size_t refusals; /* in a row, each of which may be the fault of its endpoint alone */
    bool may_be_applied;
} progress;

/* The gateway reports its own failed connection to the member as a gRPC error that is not etcd's.
 * A member that stops does so too, and may have applied a write. */
static bool is_gateway_locked_out(const etcd_client *client, const etcd_call *call,
                                  const char *message) {
    return call->effect == ETCD_READS && !client->endpoints[client->current].has_served &&
           client->http.status == 503 && strstr(message, "etcdserver:") == NULL &&
           client->endpoints[client->current].lacks_client_auth;
}

static etcd_outcome read_answer(etcd_client *client, const etcd_call *call, bool *is_final) {
    const http_session *http = &client->http;
    char *cause = client->endpoints[client->current].cause;
    json_t *answer = json_loadb(http->body_len > 0 ? http->body : "", http->body_len, 0, NULL);
    const char *message = NULL;
    etcd_outcome outcome = ETCD_UNKNOWN;
    if (http->status == 200 && call->parse(call->result, answer)) {
        outcome = ETCD_OK;
        client->endpoints[client->current].has_served = true;
    } else if (etcd_parse_error(&outcome, &message, answer)) {
        (void)snprintf(cause, CAUSE_SIZE, "%s", message);
        *is_final = outcome != ETCD_UNKNOWN && outcome != ETCD_UNAVAILABLE;
        if (is_gateway_locked_out(client, call, message)) {
            (void)snprintf(cause, CAUSE_SIZE, "%s (%.150s)", server_only_certificate, message);
            outcome = ETCD_REFUSED;
        }
    } else if (http->status == 404) {
        (void)snprintf(cause, CAUSE_SIZE, "HTTP status 404: %s", gateway_off);
        outcome = ETCD_REFUSED;
    } else if (http->status >= 300 && http->status < 500) {
        const int shown = http->body_len < 200 ? (int)http->body_len : 200;
        (void)snprintf(cause, CAUSE_SIZE, "HTTP status %ld in place of etcd's v3 gateway: %.*s",
                       http->status, shown, shown > 0 ? http->body : "");
        cause[strcspn(cause, "\r\n")] = '\0';
        outcome = ETCD_REFUSED;
    } else {
        (void)snprintf(cause, CAUSE_SIZE, "a malformed response, with HTTP status %ld",
                       http->status);
    }
    json_decref(answer);
    return outcome;
}

static etcd_outcome attempt(etcd_client *client, const etcd_call *call, const char *body,
                            progress *so_far, bool *is_final) {
    char url[ETCD_URL_SIZE + 32];
    (void)snprintf(url, sizeof url, "%s/v3/%s", client->settings.urls[client->current], call->path);
    int64_t limit = so_far->deadline_ms - etcd_clock_ms();
    limit = limit < so_far->attempt_ms ? limit : so_far->attempt_ms;
    const http_result result = http_post(&client->http, url, body,
                                         limit > SHORTEST_ATTEMPT_MS ? limit : SHORTEST_ATTEMPT_MS);
    char *cause = client->endpoints[client->current].cause;
    (void)snprintf(cause, CAUSE_SIZE, "%s", client->http.cause);
    switch (result) {
    case HTTP_ANSWERED:
        client->endpoints[client->current].lacks_client_auth |=
            client->http.status != 200 && http_peer_lacks_client_auth(&client->http);
        return read_answer(client, call, is_final);
    case HTTP_NOT_SENT:
        return ETCD_UNAVAILABLE;
    case HTTP_TLS_REFUSED:
        (void)snprintf(cause, CAUSE_SIZE, "TLS: %s", client->http.cause);
        return ETCD_REFUSED;
    case HTTP_OTHER_PROTOCOL:
        (void)snprintf(cause, CAUSE_SIZE, "the answer is not HTTP/1; %s", grpc_only);
        return call->effect == ETCD_READS ? ETCD_REFUSED : ETCD_UNKNOWN;
    case HTTP_HUNG_UP:
        if (!client->endpoints[client->current].has_served) {
            (void)snprintf(cause, CAUSE_SIZE, "it hung up (%.150s); %s", client->http.cause,
                           grpc_only);
        }
        return ETCD_UNKNOWN;
    case HTTP_TOO_LARGE:
        (void)snprintf(cause, CAUSE_SIZE, "the response is larger than %d MiB",
                       ETCD_MAX_RESPONSE_SIZE >> 20);
        *is_final = true;
        return call->effect == ETCD_READS ? ETCD_TOO_LARGE : ETCD_UNKNOWN;
    default:
        return ETCD_UNKNOWN;
    }
}

/* After each round of the endpoints. The clock's low digits keep clients out of step. */
static void pause_before_retry(progress *so_far) {
    const int64_t now = etcd_clock_ms();
    int64_t pause = so_far->pause_ms / 2 + now % (so_far->pause_ms / 2);
    pause = pause < so_far->deadline_ms - now ? pause : so_far->deadline_ms - now;
    if (pause > 0) {
        (void)nanosleep(&(struct timespec){.tv_nsec = (long)pause * 1000000}, NULL);
    }
    so_far->pause_ms =
        2 * so_far->pause_ms < LONGEST_PAUSE_MS ? 2 * so_far->pause_ms : LONGEST_PAUSE_MS;
}

static etcd_outcome attempt_until_settled(etcd_client *client, const etcd_call *call,
                                          const char *body) {
    const etcd_settings *settings = &client->settings;
    /* An endpoint that hangs gets a third of the time, which leaves enough for the others. */
    progress so_far = {.deadline_ms = etcd_clock_ms() + settings->timeout_ms,
                       .attempt_ms = settings->timeout_ms / (settings->url_count > 1 ? 3 : 1),
                       .pause_ms = FIRST_PAUSE_MS};
    for (size_t attempts = 1;; attempts++) {
        bool is_final = false;
        const etcd_outcome outcome = attempt(client, call, body, &so_far, &is_final);
        if (outcome == ETCD_OK) {
            return ETCD_OK;
        }
        so_far.may_be_applied |= outcome == ETCD_UNKNOWN && call->effect != ETCD_READS;
        so_far.refusals = outcome == ETCD_REFUSED ? so_far.refusals + 1 : 0;
        if (is_final || so_far.refusals == settings->url_count) {
            return so_far.may_be_applied && outcome != ETCD_NO_SPACE ? ETCD_UNKNOWN : outcome;
        }
        client->current = (client->current + 1) % settings->url_count;
        if (so_far.may_be_applied && call->effect == ETCD_WRITES_ONCE) {
            return ETCD_UNKNOWN;
        }
        if (attempts % settings->url_count == 0) {
            pause_before_retry(&so_far);
        }
        if (etcd_clock_ms() >= so_far.deadline_ms) {
            return so_far.may_be_applied ? ETCD_UNKNOWN : ETCD_UNAVAILABLE;
        }
        client->http.traffic.retries++;
    }
}

etcd_outcome etcd_perform(etcd_client *client, const etcd_call *call) {
    char *body = call->request != NULL ? json_dumps(call->request, JSON_COMPACT) : NULL;
    json_decref(call->request);
    if (body == NULL) {
        return etcd_fail(client, ETCD_REFUSED, "out of memory for a request to etcd");
    }
    for (size_t i = 0; i < ETCD_MAX_ENDPOINTS; i++) {
        client->endpoints[i].cause[0] = '\0';
    }
    const etcd_outcome outcome = attempt_until_settled(client, call, body);
    free(body);
    return outcome == ETCD_OK ? ETCD_OK : fail_with_causes(client, outcome);
}
