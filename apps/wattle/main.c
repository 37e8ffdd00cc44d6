/* The wattle program: its table of commands. */
#include "hybrid/schemes.h"
#include "wattle/commands.h"

#include <wattle/threads.h>

/* Separate programs, so that signing never loads what they need. */
static const app_command bench_command = {
    .name = "bench", .summary = "measure the schemes on this machine", .program = "wattle-bench"};
static const app_command ledger_command = {.name = "ledger",
                                           .summary = "run a chain of accounts on any scheme",
                                           .program = "wattle-ledger"};
static const app_command compare_command = {.name = "compare",
                                            .summary =
                                                "report on the schemes, and advise which to use",
                                            .program = "wattle-compare"};
static const app_command study_command = {.name = "study",
                                          .summary = "run a published study, beside its figures",
                                          .program = "wattle-study"};

static const app_command *const commands[] = {&list_command,        &keygen_command,
                                              &sign_command,        &verify_command,
                                              &mu_command,          &encap_command,
                                              &decap_command,       &encrypt_command,
                                              &decrypt_command,     &key_show_command,
                                              &key_public_command,  &key_convert_command,
                                              &key_split_command,   &key_adopt_command,
                                              &key_log_command,     &key_bind_command,
                                              &key_advance_command, &bench_command,
                                              &compare_command,     &study_command,
                                              &ledger_command,      NULL};

static const app_program program = {
    .usage = "COMMAND [OPTIONS]",
    .about = "Post-quantum signatures, key exchange and file encryption.\n",
    .notes = "Examples:\n"
             "  wattle keygen -s ML-DSA-65 -o release\n"
             "  wattle sign -k release.key app.tar\n"
             "  wattle verify -p release.pub app.tar\n"
             "  wattle sign -k release.key --manifest dist/MANIFEST dist\n"
             "  wattle verify -p release.pub --manifest dist/MANIFEST\n\n"
             "'wattle help COMMAND' tells more. A file named - is standard input or output.\n"
             "Exit status: 0 done or valid, 1 an invalid signature, file or chain, 2 the rest.\n"
             "'wattle --version' shows the release, and the back end in use.\n"
             "WATTLE_BACKEND=portable|avx2|avx512|neon forces a back end.\n"
             "Wattle is neither independently audited nor FIPS-validated.\n",
    .commands = commands,
    .options = request_options,
    .option_count = OPTION_COUNT,
    .run = request_serve,
};

int main(int argc, char **argv) {
    hybrid_register();
    wattle_use_threads(0);
    return app_main(&program, argc, argv);
}
