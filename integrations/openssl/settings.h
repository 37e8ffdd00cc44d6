/* The provider's section of openssl.cnf, and what `-provparam` adds to it later. */
#ifndef OPENSSL_WATTLE_SETTINGS_H
#define OPENSSL_WATTLE_SETTINGS_H

#include "instance.h"

/* NULL if it is not set. */
const char *setting_text(const provider *owner, const char *name);

/* Leaves `value` as it is if it is not set. Anything but a yes or a no is an error. */
bool setting_flag(bool *value, const provider *owner, const char *name);

/* The setting "only" lists how the names of the wanted algorithms begin. Without it, all are. */
bool setting_wants(const provider *owner, const char *name);
/* That each of its words found some algorithm. */
bool setting_check_only(const provider *owner);

/* OpenSSL's settings for the seeds of ML-DSA and ML-KEM, such as "ml-dsa.retain_seed". For other
 * families they give the defaults. */
bool setting_keeps_seed(bool *keeps, const algorithm *of, wattle_keyfile_form source);
bool setting_allows_input(const algorithm *of, wattle_keyfile_form form);
bool setting_output_form(wattle_keyfile_form *form, const algorithm *of, bool has_seed);

#endif
