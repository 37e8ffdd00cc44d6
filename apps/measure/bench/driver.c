#include "measure/bench/driver.h"

#include "measure/bench/memory.h"

#include <stdlib.h>

bool bench_session_open(bench_session *session, const bench_library *library,
                        const bench_scheme *scheme) {
    const bench_driver *driver = bench_is_stateful(scheme) ? library->stateful : library->stateless;
    void *state = driver != NULL ? bench_allocate(1, driver->state_size) : NULL;
    if (state == NULL) {
        return false;
    }
    *session = (bench_session){driver, scheme, library->functions, state};
    if (driver->open != NULL && !driver->open(session)) {
        bench_session_close(session);
        return false;
    }
    return true;
}

void bench_session_close(bench_session *session) {
    session->driver->close(session);
    free(session->state);
}

bool bench_session_before(bench_session *session, bench_operation operation, bench_case *cases,
                          size_t count) {
    return session->driver->before == NULL ||
           session->driver->before(session, operation, cases, count);
}
