/* What the tests of the file store share: a directory to work in, and the store's reports. */
#ifndef TESTS_STORE_SCRATCH_H
#define TESTS_STORE_SCRATCH_H

#include "support/support.h"

#include <wattle/file_store.h>

#define SMALL_SCHEME "LMS-SHA256-H5-W2"
#define LARGER_SCHEME "LMS-SHA256-H10-W1"

/* The test runs in an empty directory, with XDG_STATE_HOME at "state" inside it. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* From now on the records are those of the machine with this name; the first is "state". */
void move_to_machine(const char *name);

/* The record of the one key that this machine knows. */
const char *record_path(void);

/* Options that count the reports. */
extern const wattle_file_store_options reporting;
extern size_t report_count;
extern wattle_file_store_event last_report;

/* Asserts that exactly one report came since the last such call. */
void assert_reported(wattle_status what, bool failed);

void create_key(const char *path, const char *scheme_name);
wattle_key *open_key(const char *path);

/* Signs with a bare LMS key, verifies, and gives the leaf. These do not assert, so that threads and
 * child processes can use them. */
wattle_status sign_with(uint32_t *leaf, const wattle_key *key);
wattle_status sign_with_file(uint32_t *leaf, const char *path);

/* sign_with_file() that must succeed, and one that must fail so. */
uint32_t next_leaf(const char *path);
void assert_refused(const char *path, wattle_status status);

wattle_status split(const char *share_path, const char *path, uint64_t count);
void adopt(const char *path);
uint64_t remaining(const char *path);

size_t read_whole(uint8_t *bytes, size_t size, const char *path);
void write_whole(const char *path, const uint8_t *bytes, size_t len);
void copy_file(const char *target, const char *source);

#endif
