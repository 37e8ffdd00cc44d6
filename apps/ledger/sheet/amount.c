#include "ledger/sheet/amount.h"

#include "ledger/chain/format.h"

static const char digits[] = "0123456789";

/* Runs of digits, with one mark between each two. */
enum { MOST_RUNS = 12 };

typedef struct run {
    char mark; /* before it; all kinds of space are ' ', and of apostrophe '\'' */
    const char *start;
    size_t len;
} run;

static char take_mark(const char **text) {
    static const struct {
        const char *spelling;
        char mark;
    } marks[] = {{".", '.'},      {",", ','},       {" ", ' '},  {"\u00a0", ' '}, {"\u202f", ' '},
                 {"\u2009", ' '}, {"\u2019", '\''}, {"'", '\''}, {"_", '_'}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (strncmp(*text, marks[i].spelling, strlen(marks[i].spelling)) == 0) {
            *text += strlen(marks[i].spelling);
            return marks[i].mark;
        }
    }
    return 0;
}

static const char *split(run *runs, size_t *count, const char *text) {
    char mark = 0;
    for (*count = 0; *count < MOST_RUNS;) {
        const size_t len = strspn(text, digits);
        if (len == 0) {
            break;
        }
        runs[(*count)++] = (run){mark, text, len};
        text += len;
        if (*text == '\0') {
            return NULL;
        }
        if ((*text == 'e' || *text == 'E') && text[1] != '\0' && strchr("+-0123456789", text[1])) {
            return "is in scientific notation, which may have lost digits; write it out in full";
        }
        if ((mark = take_mark(&text)) == 0) {
            break;
        }
    }
    return "is not a whole number; write only its digits, with no unit or currency";
}

static bool could_lead_groups(const run *first) {
    return first->len <= 3 && first->start[0] != '0';
}

/* In threes, or as in India in twos before the last three. */
static bool is_grouped(const run *runs, size_t count) {
    bool grouped = could_lead_groups(&runs[0]) && runs[count - 1].len == 3;
    for (size_t i = 1; i < count; i++) {
        grouped &= runs[i].mark == runs[1].mark;
        grouped &= i == count - 1 || (runs[i].len == runs[1].len && runs[i].len >= 2 &&
                                      runs[i].len <= 3 && runs[0].len <= runs[i].len);
    }
    return grouped;
}

/* Takes a fraction of zeros off the end. */
static const char *drop_fraction(const run *runs, size_t *count) {
    const run *last = &runs[*count - 1];
    if ((last->mark != '.' && last->mark != ',') || (*count > 2 && last->mark == last[-1].mark)) {
        return NULL;
    }
    if (*count == 2 && last->len == 3 && could_lead_groups(&runs[0])) {
        return "is ambiguous, as its mark may set off thousands or decimals; write only its digits "
               "(in a spreadsheet, a number format without separators)";
    }
    (*count)--;
    return strspn(last->start, "0") == last->len ? NULL
                                                 : "has a fraction, and amounts are whole numbers";
}

const char *amount_parse(uint64_t *amount, const char *text) {
    if (*text == '\0') {
        return "is empty";
    }
    if (*text == '-' || *text == '(' || strncmp(text, "\u2212", strlen("\u2212")) == 0) {
        return "is negative, or no number";
    }
    run runs[MOST_RUNS];
    size_t count = 0;
    const char *fault = split(runs, &count, text + (*text == '+'));
    if (fault != NULL || (fault = drop_fraction(runs, &count)) != NULL) {
        return fault;
    }
    if (count > 1 && !is_grouped(runs, count)) {
        return "has its digits in uneven groups; write only its digits";
    }
    *amount = 0;
    for (const run *each = runs; each < runs + count; each++) {
        for (size_t i = 0; i < each->len; i++) {
            const unsigned digit = (unsigned)(each->start[i] - '0');
            if (*amount > (LEDGER_MOST_MONEY - digit) / 10) {
                return "would overflow: the most is 9223372036854775807";
            }
            *amount = *amount * 10 + digit;
        }
    }
    return NULL;
}

bool amount_may_continue(const char *text, const char *next) {
    const run first = {0, text, strspn(text, digits)};
    if (first.len == 0 || text[first.len] != '\0' || !could_lead_groups(&first) ||
        strspn(next, digits) != 3) {
        return false;
    }
    return next[3] == '\0' || (next[3] == '.' && next[4 + strspn(next + 4, digits)] == '\0');
}
