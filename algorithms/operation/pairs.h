/* The syntax of recipe text: `key=value` pairs. */
#ifndef TRN_PAIRS_H
#define TRN_PAIRS_H

#include "text.h"

enum { TRN_MAX_PAIRS = 256, TRN_MAX_TEXT = 65536 };

typedef struct {
    const char *key, *value;
} trn_pair;

typedef struct {
    trn_pair items[TRN_MAX_PAIRS];
    int count;
} trn_pairs;

/* Borrows both strings. */
trn_status trn_pairs_add(trn_pairs *pairs, const char *key, const char *value, trn_context *context);

/* Cuts `text` up in place, and adds pairs that point into it. */
trn_status trn_pairs_parse(trn_pairs *pairs, char *text, trn_context *context);

/* The value of the first pair with this key, or NULL. */
const char *trn_pairs_find(const trn_pairs *pairs, const char *key);

/* Appends a pair, quoting the value if it would not read back as it is. */
void trn_pair_write(trn_text *text, const char *key, const char *value);

/* Skips a byte-order mark, blank lines, separators and comments. */
const char *trn_skip_blanks(const char *text);

#endif
