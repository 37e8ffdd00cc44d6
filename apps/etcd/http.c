#include "etcd/http.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <string.h>

static size_t receive(char *bytes, size_t one, size_t len, void *state) {
    (void)one;
    http_session *session = state;
    session->traffic.bytes_received += len;
    if (len > ETCD_MAX_RESPONSE_SIZE - session->body_len) {
        session->overflowed = true;
        return 0;
    }
    const size_t needed = session->body_len + len;
    if (needed >= session->body_size) {
        const size_t size = needed + needed / 2 + 1;
        char *larger = realloc(session->body, size);
        if (larger == NULL) {
            return 0;
        }
        session->body = larger;
        session->body_size = size;
    }
    memcpy(session->body + session->body_len, bytes, len);
    session->body_len = needed;
    return len;
}

/* libcurl's own totals count a small body twice, so this adds up what it really moves. */
static int count_bytes(CURL *curl, curl_infotype kind, char *bytes, size_t len, void *state) {
    (void)curl;
    (void)bytes;
    http_session *session = state;
    if (kind == CURLINFO_HEADER_OUT || kind == CURLINFO_DATA_OUT) {
        session->traffic.bytes_sent += len;
    } else if (kind == CURLINFO_HEADER_IN) {
        session->traffic.bytes_received += len;
    }
    return 0;
}

/* When a reused connection dies unanswered, libcurl sends the request again on a new one. That
 * could apply a write twice, or hide that it was applied. */
static int before_sending(void *state, char *remote_ip, char *local_ip, int remote_port,
                          int local_port) {
    (void)remote_ip;
    (void)local_ip;
    (void)remote_port;
    (void)local_port;
    http_session *session = state;
    return session->sends++ == 0 ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

static bool add_header(http_session *session, const char *line) {
    struct curl_slist *longer = curl_slist_append(session->headers, line);
    if (longer != NULL) {
        session->headers = longer;
    }
    return longer != NULL;
}

#define SET(option, value) (curl_easy_setopt(session->curl, CURLOPT_##option, value) == CURLE_OK)

static bool set_tls(http_session *session, const etcd_settings *settings) {
    /* Only for a message, and not every build of libcurl has it. */
    (void)SET(CERTINFO, (long)(settings->cert != NULL));
    /* A given authority replaces the system's. From libcurl 8.21 a NULL folder stands for the
     * system's, so name one that holds nothing. An empty password keeps OpenSSL from prompting. */
    return SET(SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2) &&
           (settings->cacert == NULL ||
            (SET(CAINFO, settings->cacert) && SET(CAPATH, "/dev/null"))) &&
           SET(SSLCERT, settings->cert) && SET(SSLKEY, settings->key) && SET(KEYPASSWD, "");
}

bool http_open(http_session *session, const etcd_settings *settings) {
    *session = (http_session){.curl = curl_easy_init()};
    /* With "hasleader", a member that is cut off says so at once, before it proposes anything. */
    return session->curl != NULL && add_header(session, "Content-Type: application/json") &&
           add_header(session, "Grpc-Metadata-Hasleader: true") && add_header(session, "Expect:") &&
           SET(HTTPHEADER, session->headers) && SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1) &&
           SET(PROXY, "") && SET(NOSIGNAL, 1L) && SET(TCP_KEEPALIVE, 1L) &&
           SET(MAXCONNECTS, (long)ETCD_MAX_ENDPOINTS) && SET(ERRORBUFFER, session->cause) &&
           SET(WRITEFUNCTION, receive) && SET(WRITEDATA, session) &&
           SET(DEBUGFUNCTION, count_bytes) && SET(DEBUGDATA, session) && SET(VERBOSE, 1L) &&
           SET(PREREQFUNCTION, before_sending) && SET(PREREQDATA, session) &&
           set_tls(session, settings);
}

void http_close(http_session *session) {
    curl_easy_cleanup(session->curl);
    curl_slist_free_all(session->headers);
    free(session->body);
}

static bool is_tls_refusal(const http_session *session, CURLcode code) {
    /* In TLS 1.3 a server's verdict on the client's certificate comes after the handshake. */
    static const char *const alerts[] = {"alert bad certificate", "alert certificate",
                                         "alert unknown ca"};
    for (size_t i = 0; i < sizeof alerts / sizeof *alerts; i++) {
        if (session->sends <= 1 && strstr(session->cause, alerts[i]) != NULL) {
            return true;
        }
    }
    return session->sends == 0 &&
           (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CERTPROBLEM ||
            code == CURLE_SSL_CACERT_BADFILE);
}

static http_result classify_failure(http_session *session, CURLcode code) {
    if (session->overflowed) {
        return HTTP_TOO_LARGE;
    }
    if (session->sends > 1) {
        (void)snprintf(session->cause, sizeof session->cause, "the connection was lost");
    } else if (session->cause[0] == '\0') {
        (void)snprintf(session->cause, sizeof session->cause, "%s", curl_easy_strerror(code));
    }
    if (is_tls_refusal(session, code)) {
        return HTTP_TLS_REFUSED;
    }
    if (session->sends == 0) {
        return HTTP_NOT_SENT;
    }
    if (code == CURLE_UNSUPPORTED_PROTOCOL || code == CURLE_WEIRD_SERVER_REPLY) {
        return HTTP_OTHER_PROTOCOL;
    }
    const bool closed =
        code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR;
    return closed && session->sends == 1 ? HTTP_HUNG_UP : HTTP_LOST;
}

http_result http_post(http_session *session, const char *url, const char *body, int64_t limit_ms) {
    session->body_len = 0;
    session->overflowed = false;
    session->sends = 0;
    session->cause[0] = '\0';
    session->traffic.requests++;
    CURLcode code = CURLE_OUT_OF_MEMORY;
    if (SET(URL, url) && SET(POSTFIELDS, body) && SET(TIMEOUT_MS, (long)limit_ms)) {
        code = curl_easy_perform(session->curl);
    }
    if (code == CURLE_OK) {
        code = curl_easy_getinfo(session->curl, CURLINFO_RESPONSE_CODE, &session->status);
    }
    return code == CURLE_OK ? HTTP_ANSWERED : classify_failure(session, code);
}

bool http_peer_lacks_client_auth(const http_session *session) {
    static const char label[] = "Cert:";
    const struct curl_certinfo *chain = NULL;
    if (curl_easy_getinfo(session->curl, CURLINFO_CERTINFO, &chain) != CURLE_OK || chain == NULL ||
        chain->num_of_certs == 0) {
        return false;
    }
    const struct curl_slist *field = chain->certinfo[0];
    while (field != NULL && strncmp(field->data, label, sizeof label - 1) != 0) {
        field = field->next;
    }
    BIO *text = field != NULL ? BIO_new_mem_buf(field->data + sizeof label - 1, -1) : NULL;
    X509 *certificate = text != NULL ? PEM_read_bio_X509(text, NULL, NULL, NULL) : NULL;
    const bool lacks =
        certificate != NULL && (X509_get_extended_key_usage(certificate) & XKU_SSL_CLIENT) == 0;
    X509_free(certificate);
    BIO_free(text);
    return lacks;
}
