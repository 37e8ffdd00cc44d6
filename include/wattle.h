/* Wattle: post-quantum signatures and key exchange.
 *
 * Conventions that hold for every call:
 * - Arguments come in one order: outputs, the key or scheme, inputs, options. A stream is an
 *   output, so it comes first.
 * - A buffer is followed by its _size, the room in it, or its _len, the bytes that count. A pointer
 *   may be NULL when that is zero.
 * - A call that can fail returns a wattle_status. After a failure its outputs hold nothing usable.
 * - Outputs must not overlap inputs.
 * - A call ending in _in builds its object in the caller's memory, which needs no alignment. One
 *   ending in _memory_size says how much.
 *
 * These have headers of their own in <wattle/...>: LMS and XMSS secret keys (file_store.h,
 * state.h), bootloaders (boot.h), hex and base64 (encoding.h), threads (threads.h), added schemes
 * (extension.h) and benchmarks (parts.h).
 */
#ifndef WATTLE_H
#define WATTLE_H

#include <wattle/backend.h>
#include <wattle/exchange.h>
#include <wattle/kem.h>
#include <wattle/key.h>
#include <wattle/keyfile.h>
#include <wattle/options.h>
#include <wattle/pool.h>
#include <wattle/scheme.h>
#include <wattle/sign.h>
#include <wattle/slhdsa.h>
#include <wattle/status.h>
#include <wattle/stream.h>
#include <wattle/version.h>

#endif
