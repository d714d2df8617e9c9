/* The binary form: the number of examples, the letters, the phones, the graphones, and the packed trie. */
#include "core/lex/joint_model.h"

#include "core/lm/trie_packed.h"

void eg_joint_model_write(eg_writer *writer, const eg_graphone_text *text, const eg_symbols *phones,
                          const eg_trie *trie) {
    eg_write_size(writer, text->row_count);
    eg_write_symbols(writer, text->letters);
    eg_write_symbols(writer, phones);
    eg_write_size(writer, text->graphones->len);
    eg_write_array(writer, text->graphones->data, text->graphones->len, sizeof(eg_graphone));
    eg_trie_pack(trie, writer);
}

static void clear_model(void *object) {
    eg_joint_model *model = object;
    eg_unref(model->letters);
    eg_unref(model->phones);
    eg_unref(model->trie);
    g_free(model->graphones);
    g_free(model->first_word);
}

/* False unless the graphones are in order of letter, and name only what there is. */
static bool index_graphones(eg_joint_model *model, size_t count) {
    const size_t letter_count = eg_symbols_count(model->letters);
    model->first_word = g_new0(int32_t, letter_count + 1);
    model->first_word[0] = EG_FIRST_GRAPHONE;
    for (const eg_graphone *g = model->graphones; g < model->graphones + count; g++) {
        if (g->letter >= letter_count || g->count > EG_MOST_GRAPHONE_PHONES) return false;
        if (g > model->graphones && g->letter < g[-1].letter) return false;
        for (size_t i = 0; i < g->count; i++)
            if ((size_t)g->phones[i] >= eg_symbols_count(model->phones)) return false;
        model->first_word[g->letter + 1]++;
    }
    for (size_t letter = 0; letter < letter_count; letter++) model->first_word[letter + 1] += model->first_word[letter];
    return model->trie->levels[2] - 1 == EG_FIRST_GRAPHONE + count;
}

eg_joint_model *eg_joint_model_read(eg_reader *reader, GError **err) {
    eg_auto eg_joint_model *model = eg_object_new(sizeof *model, clear_model);
    model->example_count = eg_read_size(reader);
    model->letters = eg_read_symbols(reader);
    model->phones = eg_read_symbols(reader);
    const size_t count = eg_read_size(reader);
    const eg_graphone *graphones = eg_read_array(reader, count, sizeof *graphones);
    if (!eg_reader_check(reader, count > 0, err) || !(model->trie = eg_trie_unpack(reader, err))) return nullptr;
    model->graphones = g_memdup2(graphones, count * sizeof *graphones);
    return eg_reader_check(reader, index_graphones(model, count), err) ? eg_ref(model) : nullptr;
}
