#include "keys/encrypted.h"

#include "encrypted/encrypted.h"
#include "kit/report.h"

typedef bool decrypt_fn(encrypted_job *job, wattle_bytes der, wattle_bytes passphrase);

static wattle_bytes bytes_of(const buffer *held) {
    return (wattle_bytes){held->data, held->len};
}

static bool open_with(decrypt_fn *decrypt, buffer *plain, const buffer *der, passphrase *phrase,
                      const char *name) {
    encrypted_job job = {0};
    const bool ok =
        (encrypted_check(&job, bytes_of(der)) || app_fail("%s: %s", name, job.reason)) &&
        passphrase_get(phrase, name, false) &&
        (decrypt(&job, bytes_of(der), bytes_of(&phrase->text)) ||
         app_fail("%s: %s", name, job.reason)) &&
        buffer_copy(plain, job.result, job.result_len);
    encrypted_end(&job);
    return ok;
}

bool encrypted_open(buffer *plain, const buffer *der, passphrase *phrase, const char *name) {
    return open_with(encrypted_decrypt_key, plain, der, phrase, name);
}

bool encrypted_open_bytes(buffer *plain, const buffer *der, passphrase *phrase, const char *name) {
    return open_with(encrypted_decrypt, plain, der, phrase, name);
}

bool encrypted_make(buffer *file, const buffer *plain, const buffer *phrase, bool as_pem) {
    encrypted_job job = {0};
    const bool ok = (encrypted_encrypt(&job, bytes_of(plain), bytes_of(phrase), NULL, as_pem) ||
                     app_fail("%s", job.reason)) &&
                    buffer_copy(file, job.result, job.result_len);
    encrypted_end(&job);
    return ok;
}
