#include "ledger/sheet/columns.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Whole titles, in small letters and without separators. */
static const char account_titles[] =
    " to recipient payee address account wallet key toaddress recipientaddress ";
static const char sender_titles[] = " from sender payer fromaddress senderaddress ";
static const char balance_titles[] = " balance openingbalance ";
static const char total_titles[] = " total totals subtotal grandtotal totalamount sum summe gesamt "
                                   "gesamtsumme somme suma totaal totale ";

/* Words within a title. */
static const char money_words[] = " amount amounts amt balance value payment payments pay payout "
                                  "paid payable total sum net due owed transfer send salary wage "
                                  "wages credit debit ";
static const char label_words[] =
    " id no nr num number ref reference index row line nonce date day "
    "month year time period code method type status terms name note "
    "notes memo comment description currency invoice ";
static const char scale_words[] = " k m mn bn 000 000s 1000 1000s thousand thousands million "
                                  "millions cent cents pence percent % ";

/* Its letters stand between two spaces, so that strstr() finds it in a list. */
typedef struct word {
    char letters[32];
} word;

static bool is_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '%';
}

/* Before any remark in brackets. A full stop counts, or the file "to.pub" could be a title. */
static word whole_title(const char *title) {
    word found = {" "};
    size_t len = 1;
    for (; *title != '\0' && *title != '(' && *title != '[' && len + 2 < sizeof found; title++) {
        if (isalnum((unsigned char)*title) || *title == '.') {
            found.letters[len++] = (char)tolower((unsigned char)*title);
        }
    }
    found.letters[len] = ' ';
    return found;
}

/* A capital after a small letter begins a word too, as in "NetPay". */
static bool has_word(const char *title, const char *list) {
    while (*title != '\0') {
        word found = {" "};
        size_t len = 1;
        for (bool ended = false; !ended && *title != '\0' && len + 2 < sizeof found; title++) {
            ended = !is_letter(*title) ||
                    (islower((unsigned char)title[0]) && isupper((unsigned char)title[1]));
            if (is_letter(*title)) {
                found.letters[len++] = (char)tolower((unsigned char)*title);
            }
        }
        found.letters[len] = ' ';
        if (strstr(list, found.letters) != NULL) {
            return true;
        }
    }
    return false;
}

static column_kind kind_by_title(const char *title, bool has_balances) {
    const word whole = whole_title(title);
    if (strstr(account_titles, whole.letters) != NULL) {
        return COLUMN_ACCOUNT;
    }
    if (strstr(sender_titles, whole.letters) != NULL) {
        return COLUMN_SENDER;
    }
    if (strstr(balance_titles, whole.letters) != NULL) {
        return has_balances ? COLUMN_AMOUNT : COLUMN_VAGUE_AMOUNT;
    }
    if (strstr(has_balances ? " amount " : " amount payment ", whole.letters) != NULL) {
        return COLUMN_AMOUNT;
    }
    if (strcmp(" value ", whole.letters) == 0) {
        return COLUMN_VAGUE_AMOUNT;
    }
    if (*title == '\0' || *title == '#' || has_word(title, label_words)) {
        return COLUMN_LABEL;
    }
    return has_word(title, money_words) ? COLUMN_MONEY : COLUMN_UNKNOWN;
}

/* Once the user has named a column, no other title competes with it. */
static column_kind kind_of(const char *title, const sheet_options *options) {
    const char *to = options->to_column;
    const char *amount = options->amount_column;
    if (to != NULL && strcasecmp(title, to) == 0) {
        return COLUMN_ACCOUNT;
    }
    if (amount != NULL && strcasecmp(title, amount) == 0) {
        return COLUMN_AMOUNT;
    }
    const column_kind kind = kind_by_title(title, options->has_balances);
    return (kind == COLUMN_ACCOUNT && to != NULL) || (kind >= COLUMN_MONEY && amount != NULL)
               ? COLUMN_LABEL
               : kind;
}

bool columns_find(sheet_columns *found, const csv_row *row, const sheet_options *options) {
    bool has_who = false;
    column_kind best = COLUMN_MONEY;
    for (size_t i = 0; i < row->count; i++) {
        const column_kind kind = kind_of(row_cell(row, i), options);
        if (kind == COLUMN_ACCOUNT && !has_who) {
            found->who = i;
            has_who = true;
        } else if (kind > best) {
            found->amount = i;
            best = kind;
        }
        found->width = *row_cell(row, i) != '\0' ? i + 1 : found->width;
    }
    return has_who && best > COLUMN_MONEY;
}

bool columns_keep(sheet_columns *found, const csv_row *header, const sheet_options *options) {
    (void)columns_find(found, header, options);
    column *all = ledger_list_add(&found->all, found->width, sizeof *all);
    for (size_t i = 0; all != NULL && i < found->width; i++) {
        all[i].kind = kind_of(row_cell(header, i), options);
        (void)snprintf(all[i].title, sizeof all[i].title, "%s", row_cell(header, i));
    }
    return all != NULL;
}

bool columns_are_repeated_in(const sheet_columns *found, const csv_row *row) {
    bool same = row->count >= found->width;
    for (size_t i = 0; same && i < row->count; i++) {
        const column *titled = columns_at(found, i);
        same = strncasecmp(row_cell(row, i), titled->title, sizeof titled->title - 1) == 0;
    }
    return same;
}

bool title_states_a_scale(const char *title) {
    return has_word(title, scale_words);
}

bool cell_says_total(const char *text) {
    const word whole = whole_title(text);
    return strchr(text, '/') == NULL && strstr(total_titles, whole.letters) != NULL;
}
