#include "tcl/bind/alignment.h"

#include "core/graph/times.h"

Tcl_Obj *eg_tcl_word(const eg_symbols *strings, const eg_graph_word *word) {
    static const char *const kinds[] = {[EG_WORD] = "word",
                                        [EG_UNKNOWN] = "unknown",
                                        [EG_FILLER] = "filler",
                                        [EG_PAUSE] = "pause",
                                        [EG_UNMATCHED] = "unmatched"};
    Tcl_Obj *dict = Tcl_NewDictObj();
    eg_tcl_put(dict, "word", eg_tcl_text(eg_symbols_name(strings, word->written)));
    eg_tcl_put(dict, "variant", eg_tcl_text(eg_symbols_name(strings, word->variant)));
    eg_tcl_put(dict, "kind", eg_tcl_text(kinds[word->kind]));
    return dict;
}

void eg_tcl_put_span(Tcl_Obj *dict, size_t first, size_t end, double shift, double offset) {
    eg_tcl_put(dict, "from", eg_tcl_size(first));
    eg_tcl_put(dict, "to", eg_tcl_size(end - 1));
    eg_tcl_put(dict, "start", Tcl_NewDoubleObj(eg_boundary_time(first, shift, offset)));
    eg_tcl_put(dict, "end", Tcl_NewDoubleObj(eg_boundary_time(end, shift, offset)));
}

static eg_timed_alignment alignment_of(const eg_call *c) {
    return ((const eg_alignment_access *)c->method->data)->get(c);
}

bool eg_bind_words(eg_call *c) {
    const eg_timed_alignment timed = alignment_of(c);
    const eg_alignment *alignment = timed.alignment;
    if (!alignment) return false;
    Tcl_Obj *words = eg_tcl_list();
    for (size_t i = 0; i < alignment->word_count; i++) {
        Tcl_Obj *word = eg_tcl_word(alignment->strings, &alignment->words[i].word);
        eg_tcl_put_span(word, eg_aligned_word_start(alignment, i), eg_aligned_word_start(alignment, i + 1), timed.shift,
                        timed.offset);
        if (alignment->confidences) eg_tcl_put(word, "confidence", Tcl_NewDoubleObj(alignment->weights[i]));
        eg_tcl_append(words, word);
    }
    return eg_return(c, words);
}

bool eg_bind_phones(eg_call *c) {
    const eg_timed_alignment timed = alignment_of(c);
    const eg_alignment *alignment = timed.alignment;
    if (!alignment) return false;
    Tcl_Obj *phones = eg_tcl_list();
    for (size_t i = 0, word = 0; i < alignment->phone_count; i++) {
        word += i == alignment->words[word + 1].first_phone;
        Tcl_Obj *phone = Tcl_NewDictObj();
        const eg_graph_word *in = &alignment->words[word].word;
        eg_tcl_put(phone, "phone",
                   eg_tcl_text(in->kind == EG_UNMATCHED
                                   ? eg_symbols_name(alignment->strings, in->variant)
                                   : eg_symbols_name(alignment->phone_names, alignment->units[i].phone)));
        eg_tcl_put(phone, "wordX", eg_tcl_size(word));
        eg_tcl_put_span(phone, alignment->starts[i], alignment->starts[i + 1], timed.shift, timed.offset);
        if (alignment->confidences) eg_tcl_put(phone, "confidence", Tcl_NewDoubleObj(alignment->confidences[i]));
        eg_tcl_append(phones, phone);
    }
    return eg_return(c, phones);
}

typedef struct {
    const eg_hmm_table *table;
    Tcl_Obj *names;
} namer;

static bool name_stay(void *context, const eg_stay *stay, [[maybe_unused]] GError **err) {
    const namer *work = context;
    g_autofree char *text = eg_senone_name(work->table, stay->model.senone);
    Tcl_Obj *name = eg_tcl_text(text);
    for (size_t i = 0; i < stay->count; i++) eg_tcl_append(work->names, name);
    return true;
}

bool eg_bind_states(eg_call *c) {
    const eg_alignment *alignment = alignment_of(c).alignment;
    eg_auto eg_hmm_table *table = alignment ? eg_hmm_table_new(c->arg[0].object, c->err) : nullptr;
    if (!table) return false;
    namer work = {table, eg_tcl_list()};
    return eg_return(c, work.names) && eg_alignment_stays(alignment, table, name_stay, &work, c->err);
}

Tcl_Obj *eg_tcl_problems(const eg_corpus *corpus, char *const *problems) {
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < corpus->count; i++)
        if (problems[i]) eg_tcl_put(dict, corpus->utterances[i].id, eg_tcl_text(problems[i]));
    return dict;
}

eg_pass eg_pass_along(const eg_system *system, const eg_value *alignment) {
    const bool is_path = alignment->target.type == &eg_path_type;
    return (eg_pass){system, is_path ? alignment->object : nullptr, is_path ? nullptr : alignment->object,
                     .filler_weight = 1};
}
