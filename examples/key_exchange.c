/* Two processes agree on a key over a socket, with mutual authentication, and confirm it. Then a
 * stranger tries the same in the client's name, and both sides notice. */
#include <stdbool.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wattle.h>

#define SCHEME WATTLE_ML_KEM_768

enum { MAX_MESSAGE = 4096, TAG_SIZE = 32 };

typedef enum outcome { CONFIRMED, MISMATCH, FAILED } outcome;

/* The session key is used for nothing but deriving these. */
typedef struct derived {
    uint8_t server_tag[TAG_SIZE];
    uint8_t client_tag[TAG_SIZE];
    uint8_t traffic_key[32];
} derived;

static bool succeeds(wattle_status status) {
    if (status != WATTLE_OK) {
        (void)fprintf(stderr, "%s\n", wattle_status_message(status));
    }
    return status == WATTLE_OK;
}

static bool transmit(int link, const uint8_t *bytes, size_t len) {
    return send(link, bytes, len, MSG_NOSIGNAL) == (ssize_t)len;
}

/* Every message has a fixed length, so none needs framing. */
static bool receive(int link, uint8_t *bytes, size_t len) {
    return recv(link, bytes, len, MSG_WAITALL) == (ssize_t)len;
}

/* Each side sends a tag of its own, so that neither can be reflected. A real program would go on
 * to encrypt with the traffic key. */
static outcome confirm(int link, uint8_t *session_key, bool is_server) {
    derived keys;
    uint8_t received[TAG_SIZE];
    outcome result = FAILED;
    if (succeeds(wattle_hash((uint8_t *)&keys, sizeof keys, WATTLE_SHAKE_256, session_key,
                             WATTLE_SESSION_KEY_SIZE)) &&
        transmit(link, is_server ? keys.server_tag : keys.client_tag, TAG_SIZE) &&
        receive(link, received, TAG_SIZE)) {
        const uint8_t *expected = is_server ? keys.client_tag : keys.server_tag;
        /* Not memcmp(), whose time would tell how many bytes were right. */
        unsigned difference = 0;
        for (size_t i = 0; i < TAG_SIZE; i++) {
            difference |= (unsigned)(received[i] ^ expected[i]);
        }
        result = difference == 0 ? CONFIRMED : MISMATCH;
    }
    wattle_wipe(&keys, sizeof keys);
    wattle_wipe(session_key, WATTLE_SESSION_KEY_SIZE);
    return result;
}

static outcome run_client(int link, const wattle_key *own_key, const wattle_key *server_key) {
    const size_t request_len = wattle_exchange_request_size(SCHEME, WATTLE_AKE);
    const size_t reply_len = wattle_exchange_reply_size(SCHEME, WATTLE_AKE);
    uint8_t request[MAX_MESSAGE];
    uint8_t reply[MAX_MESSAGE];
    uint8_t session_key[WATTLE_SESSION_KEY_SIZE];
    wattle_exchange *exchange = NULL;
    const bool has_key = succeeds(wattle_exchange_begin(&exchange, request, sizeof request,
                                                        WATTLE_AKE, own_key, server_key, NULL)) &&
                         transmit(link, request, request_len) && receive(link, reply, reply_len) &&
                         succeeds(wattle_exchange_finish(exchange, session_key, sizeof session_key,
                                                         reply, reply_len));
    wattle_exchange_free(exchange);
    return has_key ? confirm(link, session_key, false) : FAILED;
}

static outcome run_server(int link, const wattle_key *own_key, const wattle_key *client_key) {
    const size_t request_len = wattle_exchange_request_size(SCHEME, WATTLE_AKE);
    const size_t reply_len = wattle_exchange_reply_size(SCHEME, WATTLE_AKE);
    uint8_t request[MAX_MESSAGE];
    uint8_t reply[MAX_MESSAGE];
    uint8_t session_key[WATTLE_SESSION_KEY_SIZE];
    const bool has_key = receive(link, request, request_len) &&
                         succeeds(wattle_exchange_respond(
                             reply, sizeof reply, session_key, sizeof session_key, WATTLE_AKE,
                             own_key, client_key, request, request_len, NULL)) &&
                         transmit(link, reply, reply_len);
    return has_key ? confirm(link, session_key, true) : FAILED;
}

/* Real parties would read these from key files, and get the public ones by a trusted route. */
typedef struct identity {
    wattle_key *secret_key;
    wattle_key *public_key;
} identity;

static bool make_identity(identity *made) {
    uint8_t bytes[MAX_MESSAGE];
    size_t len = 0;
    return succeeds(wattle_key_generate(&made->secret_key, SCHEME, NULL)) &&
           succeeds(
               wattle_key_export(bytes, sizeof bytes, &len, made->secret_key, WATTLE_KEY_PUBLIC)) &&
           succeeds(wattle_key_import(&made->public_key, SCHEME, WATTLE_KEY_PUBLIC, bytes, len));
}

/* The server, in a process of its own, expects `client`. Returns what both sides found. */
static outcome meet(const identity *server, const identity *client, const identity *caller) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return FAILED;
    }
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        _exit((int)run_server(ends[1], server->secret_key, client->public_key));
    }
    close(ends[1]);
    const outcome found = run_client(ends[0], caller->secret_key, server->public_key);
    close(ends[0]);
    int status = 0;
    const bool same = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
                      WEXITSTATUS(status) == (int)found;
    return same ? found : FAILED;
}

int main(void) {
    static const char *const words[] = {"key confirmed", "keys differ", "failed"};
    enum { SERVER, CLIENT, STRANGER, PARTIES };
    identity parties[PARTIES] = {0};
    bool ok = make_identity(&parties[SERVER]) && make_identity(&parties[CLIENT]) &&
              make_identity(&parties[STRANGER]);
    if (ok) {
        const outcome honest = meet(&parties[SERVER], &parties[CLIENT], &parties[CLIENT]);
        const outcome forged = meet(&parties[SERVER], &parties[CLIENT], &parties[STRANGER]);
        printf("the client: %s\na stranger: %s\n", words[honest], words[forged]);
        ok = honest == CONFIRMED && forged == MISMATCH;
    }
    for (size_t i = 0; i < PARTIES; i++) {
        wattle_key_free(parties[i].secret_key);
        wattle_key_free(parties[i].public_key);
    }
    return ok ? 0 : 1;
}
