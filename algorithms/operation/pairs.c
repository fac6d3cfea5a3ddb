/* Pairs end at a comma, a semicolon or a line's end, and `#` after a blank starts a comment. A value in
 * double quotes may hold anything, with "" for a quote. WKT and PROJ strings need no quotes: nothing ends
 * inside square brackets, nor at a comma that runs on into a number. */
#include "pairs.h"

#include "support.h"

#include <string.h>

/* The length of the blank at `text`, or 0. Text pasted from a page brings no-break spaces. */
static int blank_length(const char *text) {
    if (*text == ' ' || *text == '\t')
        return 1;
    return strncmp(text, "\xC2\xA0", 2) == 0 ? 2 : 0;
}

static char *after_spaces(const char *text) {
    while (blank_length(text))
        text += blank_length(text);
    return (char *)text;
}

static bool is_one_of(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

const char *trn_skip_blanks(const char *text) {
    for (;;) {
        text = after_spaces(text);
        if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
            text += 3;
        else if (is_one_of(*text, ",;\r\n"))
            text++;
        else if (*text == '#')
            text += strcspn(text, "\r\n");
        else
            return text;
    }
}

static bool ends_pair(const char *text) {
    if (*text == ',')
        return !is_one_of(text[1], "0123456789+-.");
    return !*text || is_one_of(*text, ";\r\n");
}

/* The end of a bare value, before any trailing blanks. NULL if a bracket stays open. */
static char *end_of_bare_value(const char *text) {
    int depth = 0;
    for (bool in_name = false; *text; text++) {
        if (depth == 0) {
            const char *next = after_spaces(text);
            if (ends_pair(next) || (next > text && *next == '#'))
                break;
            text = next;
        }
        in_name ^= depth > 0 && *text == '"';
        if (!in_name)
            depth += (*text == '[') - (*text == ']' && depth > 0);
    }
    return depth == 0 ? (char *)text : NULL;
}

/* Moves a quoted value to `text` without its quotes. Returns what follows it, or NULL if it never ends. */
static char *unquote(char *text) {
    char *written = text;
    for (char *read = text + 1; *read; read++) {
        if (*read == '"' && *++read != '"') {
            *written = '\0';
            return read;
        }
        *written++ = *read;
    }
    return NULL;
}

/* Terminates the value that starts at `value`, and sets `rest` to the text after it. */
static trn_status cut_value(const char *key, char *value, char **rest, trn_context *context) {
    const bool quoted = *value == '"';
    char *end = quoted ? unquote(value) : end_of_bare_value(value);
    if (!end)
        return trn_fail(context, TRN_BAD_REQUEST, "the value of '%.60s' has no closing %s", key,
                        quoted ? "quote" : "bracket");
    const char *next = after_spaces(end);
    if (*next && !is_one_of(*next, ",;\r\n#"))
        return trn_fail(context, TRN_BAD_REQUEST, "text follows the quoted value of '%.60s'", key);
    *rest = (char *)trn_skip_blanks(end);
    *end = '\0';
    return TRN_OK;
}

trn_status trn_pairs_parse(trn_pairs *pairs, char *text, trn_context *context) {
    if (strnlen(text, TRN_MAX_TEXT + 1) > TRN_MAX_TEXT)
        return trn_fail(context, TRN_BAD_REQUEST, "the text is longer than the limit of %d bytes", TRN_MAX_TEXT);
    for (char *key = (char *)trn_skip_blanks(text); *key;) {
        char *key_end = key;
        while (*key_end && !blank_length(key_end) && !is_one_of(*key_end, "=,;\r\n"))
            key_end++;
        const char *equals = after_spaces(key_end);
        if (*equals != '=' || key_end == key)
            return trn_fail(context, TRN_BAD_REQUEST,
                            "'%.*s' is not of the form key=value (put a value that holds a comma in double quotes)",
                            (int)TRN_MIN(strcspn(key, ",;\r\n"), 60), key);
        char *value = after_spaces(equals + 1);
        *key_end = '\0';
        TRN_TRY(trn_pairs_add(pairs, key, value, context));
        TRN_TRY(cut_value(key, value, &key, context));
    }
    return TRN_OK;
}

trn_status trn_pairs_add(trn_pairs *pairs, const char *key, const char *value, trn_context *context) {
    if (pairs->count == TRN_MAX_PAIRS)
        return trn_fail(context, TRN_BAD_REQUEST, "more keys than the limit of %d", TRN_MAX_PAIRS);
    pairs->items[pairs->count++] = (trn_pair){key, value};
    return TRN_OK;
}

const char *trn_pairs_find(const trn_pairs *pairs, const char *key) {
    for (int i = 0; i < pairs->count; i++)
        if (trn_same_name(pairs->items[i].key, key))
            return pairs->items[i].value;
    return NULL;
}

void trn_pair_write(trn_text *text, const char *key, const char *value) {
    if (text->length > 0)
        trn_text_add(text, ",");
    trn_text_add(text, key);
    trn_text_add(text, "=");
    const char *end = end_of_bare_value(value);
    if (end && !*end && *value != '"' && !blank_length(value)) {
        trn_text_add(text, value);
        return;
    }
    trn_text_add(text, "\"");
    for (; *value; value++)
        trn_text_append(text, *value == '"' ? "\"\"" : value, *value == '"' ? 2 : 1);
    trn_text_add(text, "\"");
}
