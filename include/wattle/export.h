/* Compiler spellings shared by the public headers. */
#ifndef WATTLE_EXPORT_H
#define WATTLE_EXPORT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WATTLE_LINKAGE extern "C"
#else
#define WATTLE_LINKAGE extern
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define WATTLE_API WATTLE_LINKAGE __attribute__((visibility("default")))
#else
#define WATTLE_API WATTLE_LINKAGE
#endif

#ifdef __GNUC__
#define WATTLE_CHECKED WATTLE_API __attribute__((warn_unused_result))
#else
#define WATTLE_CHECKED WATTLE_API
#endif

#endif
