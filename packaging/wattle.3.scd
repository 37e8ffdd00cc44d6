wattle(3)

# NAME

wattle - a C library for post-quantum signatures and key exchange

# SYNOPSIS

```
#include <wattle.h>

wattle_key *key = NULL;
uint8_t signature[3309];
size_t len = 0;
int failed = wattle_key_generate(&key, WATTLE_ML_DSA_65, NULL) ||
    wattle_sign(signature, sizeof signature, &len, key, "hello", 5, NULL) ||
    wattle_verify(key, signature, len, "hello", 5, NULL);
wattle_key_free(key);
```

Compile and link with *pkg-config --cflags --libs wattle*, or in CMake with
*find_package(wattle)* and the target *wattle::wattle*.

# DESCRIPTION

There is no set-up call. Arguments come in one order: outputs, the key or scheme,
inputs, options. An output buffer is followed by its size, and NULL options are
the defaults. Threads may share a key. The library never prints, aborts or exits.

Each call is described in its header:

_wattle/scheme.h_, _wattle/key.h_, _wattle/keyfile.h_
	Parameter sets, keys, and their PEM and DER files.

_wattle/sign.h_, _wattle/stream.h_, _wattle/options.h_
	Signing and verifying: whole messages, batches and pieces.

_wattle/kem.h_, _wattle/exchange.h_
	Key encapsulation, and authenticated key exchange.

_wattle/state.h_, _wattle/file_store.h_
	LMS and XMSS keys, which sign only through a store.

_wattle/pool.h_
	Signatures in microseconds, from work done ahead.

_wattle/boot.h_
	Verifiers that link alone and need a few kilobytes.

_wattle/hash.h_, _wattle/encoding.h_, _wattle/backend.h_
	SHA-2 and SHA-3; hex, base64 and PEM; the choice of instruction set.

# RETURN VALUE

A call that can fail returns a *wattle_status*, which is zero for success and
must be checked. *wattle_status_message*() puts it into words. After a failure the
outputs hold nothing usable. *WATTLE_ERR_SIGNATURE* is the one verdict against a
signature; any other failure means that no verdict was reached.

# NOTES

Wattle is neither independently audited nor FIPS-validated.

# SEE ALSO

*wattle*(1), and _share/doc/wattle/docs/library.md_ under the prefix of the
installation.
