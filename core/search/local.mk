libegret_la_SOURCES += core/search/background.c core/search/confidence.c core/search/consensus.c core/search/dtw.c \
    core/search/hmms.c core/search/hypothesis.c core/search/inspect.c core/search/lattice.c core/search/linker.c \
    core/search/lookahead.c core/search/network.c core/search/paths.c core/search/phone_lookahead.c \
    core/search/phone_models.c core/search/reference.c core/search/rescore.c core/search/search.c \
    core/search/search_state.h core/search/slf_read.c core/search/slf_write.c core/search/tolerant.c \
    core/search/trellis.c core/search/word_ends.c
nobase_pkginclude_HEADERS += core/search/background.h core/search/confidence.h core/search/consensus.h \
    core/search/dtw.h core/search/hypothesis.h core/search/inspect.h core/search/lattice.h core/search/linker.h \
    core/search/lookahead.h core/search/network.h core/search/paths.h core/search/phone_lookahead.h \
    core/search/phone_models.h core/search/reference.h core/search/rescore.h core/search/search.h core/search/slf.h \
    core/search/tolerant.h core/search/trellis.h
