/* Quantities as people read them. */
#ifndef MEASURE_COMPARE_WORDS_H
#define MEASURE_COMPARE_WORDS_H

/* Returned by value, so that several can be arguments of one call. Zero reads "-". */
typedef struct compare_words {
    char text[40];
} compare_words;

compare_words compare_time(double ns);      /* "12.3 us" */
compare_words compare_count(double number); /* "12,345" */

#endif
