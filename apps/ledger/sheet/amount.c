#include "ledger/sheet/amount.h"

#include "ledger/chain/format.h"

#include <ctype.h>
#include <stdio.h>

static const char digits[] = "0123456789";
static const char ambiguous[] = "is ambiguous";

/* Runs of digits, with one mark between each two. */
enum { MOST_RUNS = 12 };

typedef struct run {
    char mark; /* before it; all kinds of space are ' ', and of apostrophe '\'' */
    const char *start;
    size_t len;
} run;

/* The last two are the no-break space and the apostrophe of Windows-1252. */
static char take_mark(const char **text) {
    static const struct {
        const char *spelling;
        char mark;
    } marks[] = {{".", '.'},      {",", ','},      {" ", ' '},       {"\u00a0", ' '},
                 {"\u202f", ' '}, {"\u2009", ' '}, {"\u2019", '\''}, {"'", '\''},
                 {"_", '_'},      {"\xa0", ' '},   {"\x92", '\''}};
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
        return ambiguous;
    }
    (*count)--;
    return strspn(last->start, "0") == last->len ? NULL
                                                 : "has a fraction, and amounts are whole numbers";
}

static const char *parse(uint64_t *amount, const char *text) {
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

bool amount_parse(uint64_t *amount, amount_fault *fault, const char *text) {
    const char *wrong = parse(amount, text);
    if (wrong == ambiguous && fault != NULL) {
        const char *whole = text + (*text == '+');
        const int len = (int)strspn(whole, digits);
        (void)snprintf(fault->text, sizeof fault->text,
                       "the amount '%s' %s: it may be %.*s%s, or %.*s and a fraction; write only "
                       "its digits (in a spreadsheet, a number format without separators)",
                       text, wrong, len, whole, whole + len + 1, len, whole);
    } else if (wrong != NULL && fault != NULL) {
        (void)snprintf(fault->text, sizeof fault->text, "the amount '%.80s' %s", text, wrong);
    }
    return wrong == NULL;
}

bool amount_is_resembled_by(const char *text) {
    enum { MOST_LETTERS = 3 }; /* a currency's code */
    size_t letters = 0;
    for (const char *at = text; *at != '\0'; at++) {
        letters += isalpha((unsigned char)*at) != 0;
    }
    const char *number = strpbrk(text, digits);
    return number != NULL && letters <= MOST_LETTERS && strpbrk(number, "/:-") == NULL;
}

/* Nothing, a fraction or a currency: "", ".00", "$", " EUR". */
static bool may_end_amount(const char *rest) {
    enum { MOST_CURRENCY_BYTES = 3 };
    rest += *rest == '.' ? 1 + strspn(rest + 1, digits) : 0;
    rest += *rest == ' ';
    return strlen(rest) <= MOST_CURRENCY_BYTES && strpbrk(rest, digits) == NULL;
}

amount_comma amount_comma_between(const char *text, const char *next) {
    run runs[MOST_RUNS];
    size_t count = 0;
    const size_t len = strspn(next, digits);
    if (len == 0 || !may_end_amount(next + len) ||
        split(runs, &count, text + (*text == '+')) != NULL ||
        (count > 1 && !is_grouped(runs, count))) {
        return COMMA_SEPARATES;
    }
    if (len == 3 && count == 1 && runs[0].len <= 3) {
        return could_lead_groups(&runs[0]) ? COMMA_MAY_GROUP : COMMA_MAY_BE_DECIMAL;
    }
    return len < 3 ? COMMA_MAY_BE_DECIMAL : COMMA_SEPARATES;
}
