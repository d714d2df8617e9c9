libegret_la_SOURCES += core/am/bbi.c core/am/bbi_buckets.c core/am/bbi_build.h core/am/bbi_forest.c \
    core/am/bbi_planes.c core/am/clustering.c core/am/clustering.h core/am/codebooks.c core/am/distribs.c \
    core/am/fit.c core/am/forest.c core/am/forest.h core/am/frame_scorer.c core/am/grow.c core/am/hmm_table.c \
    core/am/initialise.c core/am/map.c core/am/mixtures.c core/am/phone_clusters.c core/am/polyphones.c \
    core/am/polyphones_file.c core/am/posteriors.c core/am/questions.c core/am/samples.c core/am/scorers.c \
    core/am/senones.c core/am/split.c core/am/splitter.c core/am/splitter.h core/am/statistics.c core/am/system.c \
    core/am/system_folder.c core/am/tied_scorer.c core/am/topologies.c core/am/tree.c core/am/update.c
nobase_pkginclude_HEADERS += core/am/bbi.h core/am/bbi_forest.h core/am/codebooks.h core/am/distribs.h core/am/fit.h \
    core/am/frame_scorer.h core/am/grow.h core/am/hmm_table.h core/am/initialise.h core/am/map.h core/am/mixtures.h \
    core/am/polyphones.h core/am/posteriors.h core/am/questions.h core/am/samples.h core/am/scorers.h \
    core/am/senones.h core/am/statistics.h core/am/system.h core/am/tied_scorer.h core/am/topologies.h core/am/tree.h \
    core/am/update.h
