/* A joint-sequence model of spelling and sound: an n-gram model of graphones. It reads a word from its last letter to
 * its first. It never changes, and threads may share it. */
#pragma once

#include "core/base/binary.h"
#include "core/lex/graphones.h"

typedef struct {
    eg_symbols *letters, *phones;
    eg_graphone *graphones;
    int32_t *first_word; /* the trie's words for a letter are first_word[letter] up to first_word[letter + 1] */
    eg_trie *trie;
    size_t example_count; /* the pronunciations that it was trained on; 0 if each letter is its own phone */
} eg_joint_model;

void eg_joint_model_write(eg_writer *writer, const eg_graphone_text *text, const eg_symbols *phones,
                          const eg_trie *trie);
eg_joint_model *eg_joint_model_read(eg_reader *reader, GError **err);

enum { EG_MOST_GUESSES = 32 };

typedef struct {
    double probability; /* given the spelling */
    size_t count;
    int16_t phones[EG_LONGEST_PRONUNCIATION];
} eg_guess;

/* Finds up to `most` different pronunciations, the likeliest first, and returns how many. There are none for a word
 * that eg_letters_find refuses. */
size_t eg_joint_model_guess(const eg_joint_model *model, const char *word, eg_guess *guesses, size_t most);
