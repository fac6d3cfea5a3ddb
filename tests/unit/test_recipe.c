/* Recipe text: what it accepts, and what it says about the rest. */
#include "fixtures.h"
#include "pairs.h"

static void check_same(const char *clean, const char *typed) {
    trn_recipe *a = recipe_of("generate", clean), *b = recipe_of("generate", typed);
    char *first = trn_recipe_text(a), *second = trn_recipe_text(b);
    about("%s", typed);
    CHECK(strcmp(first, second) == 0);
    free(first);
    free(second);
    trn_recipe_free(a);
    trn_recipe_free(b);
}

TEST(text_as_people_type_it_means_the_same) {
    const char *clean = "method=fbm,seed=7,noise=simplex,size=100x50,relief=1200";
    check_same(clean, "METHOD=FBM;Seed=7;NOISE=Simplex;SIZE=100X50;relief=1.2e3");
    check_same(clean, "  method = fbm , seed =7 ;\tnoise= simplex,size=100 x 50,relief=+1200.0,");
    check_same(clean, "\xEF\xBB\xBF# a hill\r\nmethod=fbm\r\n\r\nseed=7 # lucky, too\r\nnoise=\"simplex\"\r"
                      "size=100\xC3\x97"
                      "50\nrelief\xC2\xA0=\xC2\xA0"
                      "1200\xC2\xA0\n");
    check_same("seed=18446744073709551615,size=9x9,west=0", "seed=-1,size=9,west=-0");
}

TEST(errors_name_the_cause_and_the_nearest_valid_thing) {
    static const char *const cases[][2] = {
        {"method=fbm,ocatves=3", "did you mean 'octaves'"},
        {"octaves=3", "belongs to the method fbm"},
        {"resolution=3", "did you mean 'res'"},
        {"method=fmb", "did you mean 'fbm'"},
        {"method=fbm,noise=simplx", "did you mean 'simplex'"},
        {"seed=1,SEED=2", "'seed' is given twice"},
        {"method=fbm,octaves=99", "nearest valid value is 32"},
        {"method=fbm,octaves=2.5", "whole number"},
        {"relief=1,5", "decimals with a point"},
        {"relief=nan", "must be a number"},
        {"relief=0x10", "must be a number"},
        {"relief=1e999", "out of range"},
        {"seed=18446744073709551616", "64 bits"},
        {"seed=1 size=5", "comma between keys"},
        {"size=2147483648x1", "out of range"},
        {"size=0x10", "out of range"},
        {"seed=", "no value"},
        {"seed", "key=value"},
        {"crs=\"EPSG:4326", "no closing quote"},
        {"crs=GEOGCS[", "no closing bracket"},
        {"like=a.tif,res=5", "res cannot be given with it"},
    };
    for (int i = 0; i < TRN_COUNT(cases); i++) {
        trn_context context = {0};
        trn_recipe *recipe;
        CHECK(trn_recipe_parse("generate", cases[i][0], &recipe, &context) == TRN_BAD_REQUEST);
        about("%s: %s", cases[i][0], context.message);
        CHECK(strstr(context.message, cases[i][1]));
    }
}

TEST(any_value_survives_writing_and_reading) {
    static const char *const values[] = {"+proj=tmerc +towgs84=1,-2,.3 +units=m",
                                         "PROJCS[\"a ]; b\",UNIT[\"m\",1]]",
                                         "my dems, 2020/a#1.tif",
                                         " padded ",
                                         "\"quoted\"",
                                         "a[",
                                         "a #b",
                                         "#a",
                                         "a,",
                                         "x\ny"};
    for (int i = 0; i < TRN_COUNT(values); i++) {
        trn_text text = {0};
        trn_pairs pairs = {0};
        trn_context context = {0};
        trn_pair_write(&text, "a", values[i]);
        trn_pair_write(&text, "b", "1");
        about("%s", text.chars);
        CHECK(i > 1 || text.chars[2] != '"');
        if (CHECK(trn_pairs_parse(&pairs, text.chars, &context) == TRN_OK && pairs.count == 2))
            CHECK(strcmp(pairs.items[0].value, values[i]) == 0);
        free(text.chars);
    }
}

TEST(text_past_the_limit_is_refused) {
    char *text = calloc(TRN_MAX_TEXT + 2, 1);
    trn_context context = {0};
    trn_recipe *recipe;
    memset(text, ' ', TRN_MAX_TEXT + 1);
    CHECK(trn_recipe_parse("generate", text, &recipe, &context) == TRN_BAD_REQUEST && strstr(context.message, "limit"));
    free(text);
}
