/* One POST to one endpoint, through libcurl. Connections stay open between them. */
#ifndef ETCD_HTTP_H
#define ETCD_HTTP_H

#include "etcd/settings.h"

#include <curl/curl.h>

typedef enum http_result {
    HTTP_ANSWERED,
    HTTP_NOT_SENT,
    HTTP_TLS_REFUSED,    /* by either side, so the server read no request */
    HTTP_OTHER_PROTOCOL, /* the answer was not HTTP/1 */
    HTTP_HUNG_UP, /* a new connection was closed unanswered; the request may have been read */
    HTTP_LOST,    /* sent, perhaps, and not answered */
    HTTP_TOO_LARGE
} http_result;

typedef struct http_session {
    CURL *curl;
    struct curl_slist *headers;
    etcd_traffic traffic;
    /* Of the last POST: */
    long status;
    char *body;
    size_t body_len, body_size;
    bool overflowed;
    unsigned sends;
    char cause[CURL_ERROR_SIZE];
} http_session;

/* The session must stay in place. Close it even if opening fails. */
bool http_open(http_session *session, const etcd_settings *settings);
void http_close(http_session *session);

http_result http_post(http_session *session, const char *url, const char *body, int64_t limit_ms);

/* Whether the last POST made a new connection, to a server whose certificate is not valid for
 * clients too. */
bool http_peer_lacks_client_auth(const http_session *session);

#endif
