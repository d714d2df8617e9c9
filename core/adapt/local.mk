libegret_la_SOURCES += core/adapt/acoustic_map.c core/adapt/book_classes.c core/adapt/bottleneck.c core/adapt/fsa.c \
    core/adapt/fsa_stats.c core/adapt/lda.c core/adapt/mllr.c core/adapt/mllr_steps.c core/adapt/outer_sums.c \
    core/adapt/regression.c core/adapt/regression_tree.c core/adapt/row_update.c core/adapt/semi_tied.c \
    core/adapt/semi_tied_stats.c core/adapt/tally.c
nobase_pkginclude_HEADERS += core/adapt/acoustic_map.h core/adapt/book_classes.h core/adapt/bottleneck.h \
    core/adapt/fsa.h core/adapt/lda.h core/adapt/mllr.h core/adapt/outer_sums.h core/adapt/regression.h \
    core/adapt/regression_tree.h core/adapt/row_update.h core/adapt/semi_tied.h core/adapt/tally.h
