/* Names as people type them. */
#ifndef WT_BASE_NAME_H
#define WT_BASE_NAME_H

#include "base/compiler.h"

/* Equal but for ASCII letter case and the separators - _ / . and space. */
bool wt_same_name(const char *a, const char *b);

/* If *name begins with `word` in that sense, moves it past the word. */
bool wt_take_name(const char **name, const char *word);

#endif
