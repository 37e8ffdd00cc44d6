/* load PORT SECONDS: threads that share one SSL_CTX, and so one key and one root, each make full
 * handshakes with a server on loopback. The files are those of programs.py. Prints their number. */
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { THREADS = 4 };

static SSL_CTX *context;
static char *port;
static time_t deadline;
static atomic_ulong fetched;

static void require(bool ok, const char *what) {
    if (!ok) {
        (void)fprintf(stderr, "after %lu pages, could not %s\n", atomic_load(&fetched), what);
        ERR_print_errors_fp(stderr);
        _Exit(1);
    }
}

static void fetch(void) {
    static const char request[] = "GET / HTTP/1.0\r\n\r\n";
    char host[] = "127.0.0.1";
    char page[1024] = "";
    size_t len = 0;
    BIO *connection = BIO_new_ssl_connect(context);
    require(connection != NULL && BIO_set_conn_hostname(connection, host) == 1 &&
                BIO_set_conn_port(connection, port) == 1 && BIO_puts(connection, request) > 0,
            "shake hands");
    for (size_t got = 0; BIO_read_ex(connection, page + len, sizeof page - 1 - len, &got) == 1;) {
        len += got;
    }
    require(strstr(page, "hello from nginx X25519MLKEM768") != NULL, "read the page");
    BIO_free_all(connection);
    atomic_fetch_add(&fetched, 1);
}

static void *work(void *unused) {
    while (time(NULL) < deadline) {
        fetch();
    }
    return unused;
}

int main(int argc, char **argv) {
    require(argc == 3, "understand the arguments");
    port = argv[1];
    deadline = time(NULL) + strtol(argv[2], NULL, 10);
    context = SSL_CTX_new(TLS_client_method());
    require(context != NULL && SSL_CTX_load_verify_file(context, "server-root.crt") == 1 &&
                SSL_CTX_use_certificate_chain_file(context, "server.crt") == 1 &&
                SSL_CTX_use_PrivateKey_file(context, "server.key", SSL_FILETYPE_PEM) == 1,
            "load the certificates");
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        require(pthread_create(&threads[i], NULL, work, NULL) == 0, "start a thread");
    }
    for (size_t i = 0; i < THREADS; i++) {
        require(pthread_join(threads[i], NULL) == 0, "end a thread");
    }
    SSL_CTX_free(context);
    return printf("%lu\n", atomic_load(&fetched)) < 0;
}
