#include "measure/bench/peer.h"

#include "kit/report.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

const char *bench_peer_bind(void *functions, void *handle, const bench_symbol *symbols) {
    for (; symbols->name != NULL; symbols++) {
        void *address = dlsym(handle, symbols->name);
        if (address == NULL) {
            return symbols->name;
        }
        memcpy((char *)functions + symbols->offset, &address, sizeof address);
    }
    return NULL;
}

bool bench_peer_load(bench_library *library, const char *path) {
    *library = (bench_library){.path = path};
    if (*path == '\0') {
        return app_fail("--against needs the name of a shared library");
    }
    /* dlopen() would look for a bare name everywhere but in this folder. RTLD_LOCAL keeps the
     * system's libcrypto, which liboqs links, apart from the one that is to be measured. */
    char *file = realpath(path, NULL);
    void *handle = dlopen(file != NULL ? file : path, RTLD_NOW | RTLD_LOCAL);
    free(file);
    if (handle == NULL) {
        return app_fail("cannot load %s as a shared library: %s", path, dlerror());
    }
    /* In this order, since a handle also finds the symbols of the library's dependencies. */
    if (dlsym(handle, "OQS_init") != NULL) {
        return bench_liboqs_load(library, handle);
    }
    if (dlsym(handle, "awslc_api_version_num") != NULL) {
        return bench_awslc_load(library, handle);
    }
    if (dlsym(handle, "OpenSSL_version_num") != NULL) {
        return bench_openssl_load(library, handle);
    }
    (void)dlclose(handle);
    return app_fail("%s is neither a liboqs nor a libcrypto", path);
}

void bench_peer_free(bench_library *library) {
    free(library->functions);
    library->functions = NULL;
}
