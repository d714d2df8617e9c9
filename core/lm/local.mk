libegret_la_SOURCES += core/lm/arpa_read.c core/lm/arpa_write.c core/lm/dfa.c core/lm/grammar.c core/lm/jsgf.c \
    core/lm/jsgf_tokens.c core/lm/kneser_ney.c core/lm/mix.c core/lm/nfa.c core/lm/ngram.c core/lm/phrases.c \
    core/lm/prune.c core/lm/query.c core/lm/rules.c core/lm/sentences.c core/lm/sphinx_lm.c core/lm/trie.c \
    core/lm/trie_file.c core/lm/trie_packed.c core/lm/vocabulary.c
nobase_pkginclude_HEADERS += core/lm/dfa.h core/lm/estimate.h core/lm/formats.h core/lm/grammar.h \
    core/lm/jsgf_tokens.h core/lm/nfa.h core/lm/ngram.h core/lm/phrases.h core/lm/query.h core/lm/rules.h \
    core/lm/sentences.h core/lm/sphinx_lm.h core/lm/trie.h core/lm/trie_packed.h core/lm/vocabulary.h
